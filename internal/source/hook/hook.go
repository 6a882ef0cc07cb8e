// Package hook reads Helm's annotations: which objects are hooks, when they run and when they are deleted. It knows
// nothing of Salt or the network.
package hook

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
)

const (
	eventsKey = "helm.sh/hook"
	weightKey = "helm.sh/hook-weight"
	// PolicyKey lists the occasions on which a hook is deleted.
	PolicyKey = "helm.sh/hook-delete-policy"
)

// An Operation has hooks that run before it, and hooks that run after.
type Operation string

// The operations.
const (
	Install  Operation = "install"
	Upgrade  Operation = "upgrade"
	Rollback Operation = "rollback"
	Delete   Operation = "delete"
)

// An Event is when a hook runs, as in "pre-install".
type Event string

// Pre is the event before the operation.
func (o Operation) Pre() Event { return Event("pre-" + o) }

// Post is the event after it.
func (o Operation) Post() Event { return Event("post-" + o) }

// A Set is the hooks of a source. Apps store it.
type Set struct {
	Hooks []object.Object `json:"hooks,omitempty"`
	// Stable has the hooks that can run, without the fields that differ in each rendering. Comparing it shows whether
	// the hooks have really changed.
	Stable []object.Object `json:"steadyHooks,omitempty"`
}

// Is reports whether an object is a hook.
func Is(o object.Object) bool { return o.Get("metadata", "annotations", eventsKey) != nil }

// Unmarked returns a copy that is no hook.
func Unmarked(o object.Object) object.Object {
	o = o.Copy()
	for _, key := range []string{eventsKey, weightKey, PolicyKey} {
		delete(o.Map("metadata", "annotations"), key)
	}
	return o
}

// WithEventsOf gives o the events of another object, if that is a hook, and returns it.
func WithEventsOf(hook, o object.Object) object.Object {
	if Is(hook) {
		o.Set(hook.Get("metadata", "annotations", eventsKey), "metadata", "annotations", eventsKey)
	}
	return o
}

// IsTest reports a hook of `helm test`.
func IsTest(o object.Object) bool {
	return slices.ContainsFunc(words(o, eventsKey), func(event string) bool { return strings.HasPrefix(event, "test") })
}

// Runs reports whether any operation would run a hook.
func Runs(o object.Object) bool {
	return slices.ContainsFunc([]Operation{Install, Upgrade, Rollback, Delete}, func(each Operation) bool {
		return runsOn(o, each.Pre()) || runsOn(o, each.Post())
	})
}

func runsOn(o object.Object, event Event) bool {
	return slices.Contains(words(o, eventsKey), string(event))
}

func words(o object.Object, key string) []string {
	return strings.Fields(strings.ReplaceAll(strings.ToLower(o.Text("metadata", "annotations", key)), ",", " "))
}

// Of returns the hooks of an event, in Helm's order: by weight, then by name, then as they are given.
func Of(hooks []object.Object, event Event) []object.Object {
	weight := func(o object.Object) int {
		weight, _ := strconv.Atoi(o.Text("metadata", "annotations", weightKey)) // Helm takes any other text for 0
		return weight
	}
	due := slices.DeleteFunc(slices.Clone(hooks), func(o object.Object) bool { return !runsOn(o, event) })
	slices.SortStableFunc(due, func(a, b object.Object) int {
		return cmp.Or(cmp.Compare(weight(a), weight(b)), cmp.Compare(a.Ref().Name, b.Ref().Name))
	})
	return due
}

// Resuming returns the hooks of an install that has already got as far as its objects. Those that are for
// before an install alone do not run again: one may have made a password that the objects now depend on.
func Resuming(hooks []object.Object) []object.Object {
	return slices.DeleteFunc(slices.Clone(hooks), func(o object.Object) bool {
		return runsOn(o, Install.Pre()) && !runsOn(o, Upgrade.Pre()) && !runsOn(o, Install.Post())
	})
}

// Name names a hook in a message. It may have no name but a generateName.
func Name(o object.Object) string {
	return o.Ref().Kind + " " + cmp.Or(o.Ref().Name, o.Text("metadata", "generateName"))
}

// Describe names a hook and its event.
func Describe(o object.Object, event Event) string { return string(event) + ": " + Name(o) }

// The occasions on which a hook's object is deleted.
const (
	BeforeCreation = "before-hook-creation"
	OnSuccess      = "hook-succeeded"
	OnFailure      = "hook-failed"
)

// IsDeletedOn reports whether a hook's policy names an occasion.
func IsDeletedOn(o object.Object, occasion string) bool {
	policies := words(o, PolicyKey)
	return slices.Contains(policies, occasion) || len(policies) == 0 && occasion == BeforeCreation
}
