package engine

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/redact"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/status/ready"
)

// fewNames is how many objects a remark names before it counts the rest.
const fewNames = 3

// An Action is what happens to an object, as its user sees it.
type Action int

// The actions.
const (
	Unchanged Action = iota
	Create
	Update
	Delete
	Replace
)

// A Change is what a run did to one object, or would do.
type Change struct {
	Ref    object.Ref
	Origin string
	// Resource is empty if the kind is not served.
	Resource kube.Resource
	Action   Action
	// Done says that it was written.
	Done bool
	// Diff describes an Update or a Replace, with secrets hidden.
	Diff string
	// Desired is the object as the manifest asks for it, secrets included.
	Desired object.Object
	// Live is the object as it was found, secrets included, or nil.
	Live object.Object
	// Result is the server's answer, secrets included. It is nil for an object
	// that is absent, or could not be validated.
	Result object.Object
	// Awaits names the pending changes without which a dry run could not
	// validate the object.
	Awaits []object.Ref
	// Autoscaler names the one that the replicas are left to, if any.
	Autoscaler string
	// Readiness, if set, takes the place of the kind's rule.
	Readiness ready.Rule
	// Err is why the object failed. The run's own error words it for people.
	Err error

	secrets *redact.Secrets
}

// A Report has a Change for each object, in the order of the documents.
type Report []Change

func (s *set) changesOf(items []*item, forOthers bool) Report {
	report := make(Report, len(items))
	for i, it := range items {
		report[i] = it.Change
		report[i].Resource, report[i].Live, report[i].Awaits = it.resource, it.live, refsOf(it.awaits)
		if it.hasFailed() {
			report[i].Err = it.err
		}
		if s.Readiness != nil {
			report[i].Readiness = s.Readiness(it.Desired, forOthers)
		}
	}
	return report
}

// report sums a run up. verb is what was to be done to the objects.
func (s *set) report(verb string, outage error) (Report, error) {
	report := s.changesOf(s.items, false)
	started := slices.ContainsFunc(s.items, func(it *item) bool { return it.attempted || it.isAwaited })
	switch {
	case outage != nil && !started:
		return report, outage
	case outage != nil || s.failed():
		return report, s.failure(verb, outage)
	default:
		return report, nil
	}
}

func (s *set) failure(verb string, outage error) error {
	var lines []string
	if outage != nil {
		lines = append(lines, outage.Error())
	}
	for _, it := range s.filter(func(it *item) bool { return it.hasFailed() && !kube.IsOutage(it.err) }) {
		lines = append(lines, it.describeError())
	}
	done := s.filter(func(it *item) bool { return it.Done && it.Action != Unchanged })
	unknown := s.filter(func(it *item) bool { return !it.Done && errors.Is(it.err, kube.ErrOutcomeUnknown) })
	left := s.filter(func(it *item) bool { return !it.Done && it.Action != Unchanged && !slices.Contains(unknown, it) })
	halfway := filter(done, func(it *item) bool { return it.Action == Delete && it.err != nil })
	if done == nil && unknown == nil {
		return errors.New(strings.Join(append(lines, "Nothing was "+verb+"."), "\n"))
	}
	for _, part := range []struct {
		heading string
		items   []*item
	}{
		{"Already " + verb, filter(done, func(it *item) bool { return !slices.Contains(halfway, it) })},
		{"Deleted, to be replaced", halfway}, {"Perhaps " + verb + " (no reply)", unknown}, {"Not " + verb, left},
	} {
		if part.items != nil {
			lines = append(lines, part.heading+": "+names(part.items))
		}
	}
	return errors.New(strings.Join(lines, "\n"))
}

// goValue is how the server prints a value of the wrong type.
var goValue = regexp.MustCompile(`expected string, got &value\.valueUnstructured\{Value:([^{}]*)\}`)

// Cause words Err.
func (c Change) Cause() string { return c.word(c.Err) }

// Explain words Err for a call that is about this object alone. A refusal by the server reads as that of any single request.
func (c Change) Explain(step string) error {
	if _, isRefusal := kube.Status(c.Err); isRefusal {
		return errors.New(c.word(kube.Explain(c.Ref, step, c.Err)))
	}
	return fmt.Errorf("%s: %s", c.Ref, c.Cause())
}

func (c Change) word(err error) string {
	return cmp.Or(c.secrets, &redact.Secrets{}).ShortValues(c.Desired, goValue.ReplaceAllString(err.Error(), "must be text; put $1 in quotes"))
}

// Sides returns the object before and after a predicted change, secrets included, or nil where there is none.
// Where the server could not predict it, after is only what is declared.
func (c Change) Sides() (before, after object.Object) {
	switch {
	case c.Action == Delete:
		return contentOf(c.Resource, c.Live), nil
	case c.Action == Create:
		return nil, c.Desired
	case c.Result != nil || c.Live == nil:
		return contentOf(c.Resource, c.Live), contentOf(c.Resource, c.Result)
	default:
		return contentOf(c.Resource, c.Live), c.Desired
	}
}

func (it *item) describeError() string {
	cause := it.word(it.err)
	if it.Ref.Kind == "" || it.Ref.Name == "" {
		return fmt.Sprintf("%s: %s", it.Origin, cause)
	}
	return fmt.Sprintf("%s (%s): %s", it.Ref, it.Origin, cause)
}

func names(items []*item) string {
	return enumerate(refsOf(items), len(items))
}

func refsOf(items []*item) (refs []object.Ref) {
	for _, it := range items {
		refs = append(refs, it.Ref)
	}
	return refs
}

// After returns the report with that of an earlier run in front, which has the say on its own objects.
func (r Report) After(earlier Report) Report {
	isEarlier := func(change Change) bool {
		return slices.ContainsFunc(earlier, func(other Change) bool { return other.Ref == change.Ref })
	}
	return slices.Concat(earlier, slices.DeleteFunc(slices.Clone(r), isEarlier))
}

// Remarks returns what is to be said of a run besides its changes, each of one or more lines.
func (r Report) Remarks() []string {
	return slices.DeleteFunc([]string{r.Unvalidated(), r.Autoscaled()}, func(remark string) bool { return remark == "" })
}

// Unvalidated says which objects a dry run could not validate, and why, or is empty.
func (r Report) Unvalidated() string {
	var waiting, awaited []object.Ref
	for _, change := range r {
		if change.Awaits != nil {
			waiting = append(waiting, change.Ref)
		}
		for _, ref := range change.Awaits {
			if !slices.Contains(awaited, ref) {
				awaited = append(awaited, ref)
			}
		}
	}
	if waiting == nil {
		return ""
	}
	return fmt.Sprintf("Not yet validated: %s\nThe server can check that only after the change to: %s", enumerate(waiting, fewNames), enumerate(awaited, fewNames))
}

// Autoscaled has a line for each workload whose declared replicas are passed over, or is empty.
func (r Report) Autoscaled() string {
	var lines []string
	for _, change := range r {
		declared, current := change.Desired.Get("spec", "replicas"), change.Live.Get("spec", "replicas")
		if change.Autoscaler != "" && declared != nil && declared != current {
			lines = append(lines, fmt.Sprintf("%s: its %v replicas are left to %s", change.Ref, current, change.Autoscaler))
		}
	}
	return strings.Join(lines, "\n")
}

// Lingering names the objects that have been deleted but are not gone yet, or is empty.
func (r Report) Lingering() string {
	var refs []object.Ref
	for _, change := range r {
		if change.Result.Terminating() && (change.Done || change.Action == Unchanged) {
			refs = append(refs, change.Ref)
		}
	}
	return enumerate(refs, fewNames)
}

// enumerate names the first few of refs.
func enumerate(refs []object.Ref, limit int) string {
	texts := make([]string, min(len(refs), limit))
	for i := range texts {
		texts[i] = refs[i].String()
	}
	if len(refs) > limit {
		return fmt.Sprintf("%s and %d more", strings.Join(texts, ", "), len(refs)-limit)
	}
	return strings.Join(texts, ", ")
}
