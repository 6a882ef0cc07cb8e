// Package hook reads the annotations of Helm and Argo CD that say which objects are hooks, when they run and when they
// are deleted. It knows nothing of Salt or the network.
package hook

import (
	"cmp"
	"slices"
	"strings"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry/annotation"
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

// An Event is when a hook runs, in Helm's words, as in "pre-install".
type Event string

// The events that only Argo CD has: among the writes of any operation but Delete, and after its failure.
const (
	Sync     Event = "Sync"
	SyncFail Event = "SyncFail"
)

// Test is the event of a chart's tests.
const Test Event = "test"

// Pre is the event before the operation.
func (o Operation) Pre() Event { return Event("pre-" + o) }

// Post is the event after it.
func (o Operation) Post() Event { return Event("post-" + o) }

// Events returns those of the operation if it succeeds, in order.
func (o Operation) Events() []Event {
	if o == Delete {
		return []Event{o.Pre(), o.Post()}
	}
	return []Event{o.Pre(), Sync, o.Post()}
}

// A Set is the hooks of a source. Apps store it.
type Set struct {
	Hooks []object.Object `json:"hooks,omitempty"`
	// Stable has the hooks that can run, without the fields that differ in each rendering. Comparing it shows whether
	// the hooks have really changed.
	Stable []object.Object `json:"steadyHooks,omitempty"`
	Tool   Tool            `json:"hookTool,omitempty"`
}

// Settle chooses the tool whose annotations count, and leaves in Stable only the hooks that can run. Argo CD's take
// the place of Helm's, if mayBeArgoCD. It returns Helm's hooks that thus do not run.
func (s *Set) Settle(mayBeArgoCD bool) (replaced []object.Object) {
	if mayBeArgoCD && slices.ContainsFunc(s.Hooks, ArgoCD.runs) {
		s.Tool = ArgoCD
	}
	isSkipped := func(o object.Object) bool { return mayBeArgoCD && annotation.ArgoHook.Has(o, skip) }
	for _, o := range s.Hooks {
		if isSkipped(o) {
			annotation.HelmHook.Delete(o)
		} else if Helm.runs(o) && !s.Tool.runs(o) {
			replaced = append(replaced, o)
		}
	}
	s.Stable = slices.DeleteFunc(s.Stable, func(o object.Object) bool { return isSkipped(o) || !s.Tool.runs(o) })
	if len(s.Stable) == 0 {
		s.Stable = nil
	}
	return replaced
}

// Unmarked returns a copy that is no hook.
func Unmarked(o object.Object) object.Object {
	o = o.Copy()
	for _, key := range []annotation.Key{
		annotation.HelmHook, annotation.HelmHookWeight, annotation.HelmHookDeletion,
		annotation.ArgoHook, annotation.ArgoHookDeletion,
	} {
		key.Delete(o)
	}
	return o
}

// WithEventsOf gives o the events of another object, if that is a hook, and returns it.
func WithEventsOf(hook, o object.Object) object.Object {
	for _, key := range []annotation.Key{annotation.HelmHook, annotation.ArgoHook} {
		if key.In(hook) {
			key.Set(o, key.Of(hook))
		}
	}
	return o
}

// IsTest reports a hook of `helm test`.
func IsTest(o object.Object) bool {
	isTest := func(event string) bool { return strings.HasPrefix(strings.ToLower(event), "test") }
	return slices.ContainsFunc(annotation.HelmHook.Items(o), isTest)
}

// Name names a hook in a message. It may have no name but a generateName.
func Name(o object.Object) string {
	return o.Ref().Kind + " " + cmp.Or(o.Ref().Name, o.Text("metadata", "generateName"))
}

// Names names several.
func Names(hooks []object.Object) string {
	names := make([]string, len(hooks))
	for i, o := range hooks {
		names[i] = Name(o)
	}
	return strings.Join(names, ", ")
}
