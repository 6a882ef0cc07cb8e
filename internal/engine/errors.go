package engine

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/owner"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/status/ready"
)

// failure returns the error of a run, or nil: what has failed, and then what has been written and what has not.
// verb is what was to be done to the objects. outage is an error that is about none of them.
func (s *set) failure(verb string, outage error) error {
	hasStarted := slices.ContainsFunc(s.items, func(it *item) bool { return it.attempted || it.isAwaited })
	if outage != nil && !hasStarted || outage == nil && !s.failed() {
		return outage
	}
	var lines []string
	if outage != nil {
		lines = append(lines, outage.Error())
	}
	for _, it := range s.filter(func(it *item) bool { return it.hasFailed() && !kube.IsOutage(it.Err) }) {
		if it.Ref.Kind == "" || it.Ref.Name == "" {
			lines = append(lines, fmt.Sprintf("%s: %s", it.Origin, it.Cause()))
		} else {
			lines = append(lines, fmt.Sprintf("%s (%s): %s", it.Ref, it.Origin, it.Cause()))
		}
	}
	return ready.Reword(outage, strings.Join(append(lines, s.summary(verb)...), "\n"))
}

func (s *set) summary(verb string) (lines []string) {
	var done, partly, halfReplaced, unknown, left []*item
	for _, it := range s.items {
		switch {
		case !it.Done && errors.Is(it.Err, kube.ErrOutcomeUnknown):
			unknown = append(unknown, it)
		case it.Action == Unchanged:
		case !it.Done:
			left = append(left, it)
		case it.Action == Delete && it.Err != nil:
			halfReplaced = append(halfReplaced, it)
		case it.Recreates && it.Err != nil:
			partly = append(partly, it)
		default:
			done = append(done, it)
		}
	}
	if done == nil && partly == nil && halfReplaced == nil && unknown == nil {
		return []string{"Nothing was " + verb + "."}
	}
	headings := []string{
		"Already " + verb, "Partly " + verb, "Deleted, to be replaced", "Perhaps " + verb + " (no reply)", "Not " + verb,
	}
	for i, items := range [][]*item{done, partly, halfReplaced, unknown, left} {
		if items != nil {
			lines = append(lines, headings[i]+": "+Enumerate(refsOf(items), len(items)))
		}
	}
	return lines
}

// Cause words Err.
func (c Change) Cause() string { return c.describeError(c.Err) }

// Explain words Err for a call that is about this object alone.
// A refusal by the server then reads as that of any single request.
func (c Change) Explain(step string) error {
	if _, isRefusal := kube.Status(c.Err); isRefusal {
		return errors.New(c.describeError(kube.Explain(c.Ref, step, c.Err)))
	}
	return fmt.Errorf("%s: %s", c.Ref, c.Cause())
}

// goValue is how the server prints a value of the wrong type.
var goValue = regexp.MustCompile(`expected string, got &value\.valueUnstructured\{Value:([^{}]*)\}`)

// typedPatch is how the server starts each complaint about an object's schema.
var typedPatch = regexp.MustCompile(`failed to create typed patch object \(.*?Kind=\w+\): `)

func (c Change) describeError(err error) string {
	text := typedPatch.ReplaceAllString(err.Error(), "")
	if status, _ := kube.Status(err); status.Message == fmt.Sprintf("namespaces %q not found", c.Ref.Namespace) {
		text += "; create the Namespace first, or declare it with the other objects"
	}
	return c.secrets.ShortValues(c.Desired, goValue.ReplaceAllString(text, "must be text; put $1 in quotes"))
}

// ConflictError names the owners of fields, and what can be done.
func (o Options) ConflictError(conflicts []owner.Conflict) error {
	fields := make([]string, len(conflicts))
	for i, conflict := range conflicts {
		fields[i] = conflict.String()
	}
	text := fmt.Sprintf("conflict: %s; set force_conflicts: true to take it", strings.Join(fields, ", "))
	if o.Part == nil {
		text += ", or list it in ignore_fields"
	}
	return errors.New(text)
}
