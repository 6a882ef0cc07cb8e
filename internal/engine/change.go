package engine

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/owner"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/redact"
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

func (a Action) String() string {
	return [...]string{"keep", "create", "update", "delete", "replace"}[a]
}

// A Change is what a plan would do to one object, or has done.
type Change struct {
	Object
	Action Action
	// Done says that it has been written. WrittenAt is when it was applied.
	Done      bool
	WrittenAt time.Time
	// MayBeOutdated says that the run has waited for something, so the object may have changed since its Result.
	MayBeOutdated bool
	// Diff describes an Update or a Replace, with secrets hidden.
	Diff string
	// Result is the server's answer to the write or to its dry run, secrets included.
	// It is nil for an object that is absent, or could not be validated.
	Result object.Object
	// DependsOn names the pending changes without which a dry run could not validate the object.
	DependsOn []object.Ref
	// Autoscaler names the one that the replicas are left to, if any.
	Autoscaler string
	// Recreates marks the Update of a StatefulSet whose claims are expanded. It gets a new UID, and keeps its Pods.
	Recreates bool
	// KeptSizes has a line for each claim template that stays larger than declared.
	KeptSizes []string
	// FilledIn are the placeholders that are left to others.
	FilledIn []owner.Conflict
	// ManualFields are those that are removed or, in a Drift, that there are.
	ManualFields []owner.ManualField
	// IsUnchecked says that the engine has compared the object by itself, without the server's dry run.
	IsUnchecked bool
	// Err is why the object failed. The error of the whole run words it for people.
	Err error

	secrets *redact.Secrets
}

// Changes has a Change for each object of a set, in the order of the manifests.
type Changes []Change

// AsTheyAre returns the changes that leave objects alone, for a caller that only waits for them.
func AsTheyAre(objects []Object) Changes {
	changes := make(Changes, len(objects))
	for i, o := range objects {
		changes[i] = Change{Object: o, Result: o.Live}
	}
	return changes
}

func (s *set) changesOf(items []*item) Changes {
	changes := make(Changes, len(items))
	for i, it := range items {
		changes[i] = it.Change
		changes[i].MayBeOutdated = s.hasWaited
		if it.isDeferred() {
			changes[i].Err, changes[i].DependsOn = nil, refsOf(it.dependencies)
		}
	}
	return changes
}

func (c Change) equal(other Change) bool {
	return c.Ref == other.Ref && c.Action == other.Action && (c.Action == Unchanged ||
		c.Diff == other.Diff && c.Live.UID() == other.Live.UID() && reflect.DeepEqual(c.Desired, other.Desired))
}

// IsWritten reports that the object is as desired: it has been written, or needed no change.
func (c Change) IsWritten() bool { return c.Result != nil && (c.Done || c.Action == Unchanged) }

// Sides returns the object before and after a predicted change, secrets included, or nil where there is none.
// Where the server could not predict it, after is only what is declared.
func (c Change) Sides() (before, after object.Object) {
	switch {
	case c.Action == Delete:
		return ContentOf(c.Resource, c.Live), nil
	case c.Action == Create:
		return nil, c.Desired
	case c.Result != nil || c.Live == nil:
		return ContentOf(c.Resource, c.Live), ContentOf(c.Resource, c.Result)
	default:
		return ContentOf(c.Resource, c.Live), c.Desired
	}
}

// After returns the changes with those of an earlier run in front, which replace any of the same object.
func (all Changes) After(earlier Changes) Changes {
	isEarlier := func(c Change) bool {
		return slices.ContainsFunc(earlier, func(e Change) bool { return e.Ref == c.Ref })
	}
	return slices.Concat(earlier, slices.DeleteFunc(slices.Clone(all), isEarlier))
}

// Remarks returns what is to be said of a run besides its changes, each of one or more lines.
func (all Changes) Remarks() []string {
	remarks := []string{all.Unvalidated(), all.Unchecked(), all.Autoscaled(), all.KeptSizes(), all.filledIn()}
	return slices.DeleteFunc(remarks, func(s string) bool { return s == "" })
}

// KeptSizes has a line for each claim template that stays larger than declared, or is empty.
func (all Changes) KeptSizes() string {
	var lines []string
	for _, change := range all {
		for _, line := range change.KeptSizes {
			lines = append(lines, fmt.Sprintf("%s: %s", change.Ref, line))
		}
	}
	return strings.Join(lines, "\n")
}

func (all Changes) filledIn() string {
	var lines []string
	for _, change := range all {
		for _, left := range change.FilledIn {
			line := fmt.Sprintf("%s: %s keeps what has been filled in", change.Ref, left.Field)
			if left.Owners != nil {
				line += ` by "` + strings.Join(left.Owners, `" and "`) + `"`
			}
			lines = append(lines, line)
		}
	}
	return strings.Join(slices.Compact(slices.Sorted(slices.Values(lines))), "\n")
}

// Unvalidated says which objects a dry run could not validate, and why, or is empty.
func (all Changes) Unvalidated() string {
	var deferred, dependencies []object.Ref
	for _, change := range all {
		if change.DependsOn != nil {
			deferred = append(deferred, change.Ref)
		}
		for _, ref := range change.DependsOn {
			if !slices.Contains(dependencies, ref) {
				dependencies = append(dependencies, ref)
			}
		}
	}
	if deferred == nil {
		return ""
	}
	return fmt.Sprintf("Not yet validated: %s\nThe server can check that only after the change to: %s",
		Enumerate(deferred, fewNames), Enumerate(dependencies, fewNames))
}

// Unchecked says which objects the caller has no right to have the server check, or is empty.
func (all Changes) Unchecked() string {
	var refs []object.Ref
	for _, change := range all {
		if change.IsUnchecked {
			refs = append(refs, change.Ref)
		}
	}
	if refs == nil {
		return ""
	}
	return "Not checked by the server, since a dry run needs the right to write: " + Enumerate(refs, fewNames)
}

// Autoscaled has a line for each workload whose declared replicas are passed over, or is empty.
func (all Changes) Autoscaled() string {
	var lines []string
	for _, change := range all {
		declared, current := change.Desired.Get("spec", "replicas"), change.Live.Get("spec", "replicas")
		if change.Autoscaler != "" && declared != nil && declared != current {
			lines = append(lines, fmt.Sprintf("%s: its %v replicas are left to %s",
				change.Ref, current, change.Autoscaler))
		}
	}
	return strings.Join(lines, "\n")
}

// Terminating names the objects that have been deleted but are not gone yet, or is empty.
func (all Changes) Terminating() string {
	var refs []object.Ref
	for _, change := range all {
		if change.IsWritten() && change.Result.Terminating() {
			refs = append(refs, change.Ref)
		}
	}
	return Enumerate(refs, fewNames)
}

func refsOf(items []*item) (refs []object.Ref) {
	for _, it := range items {
		refs = append(refs, it.Ref)
	}
	return refs
}

// Enumerate names the first few of refs.
func Enumerate(refs []object.Ref, limit int) string {
	texts := make([]string, min(len(refs), limit))
	for i := range texts {
		texts[i] = refs[i].String()
	}
	if len(refs) > limit {
		return fmt.Sprintf("%s and %d more", strings.Join(texts, ", "), len(refs)-limit)
	}
	return strings.Join(texts, ", ")
}
