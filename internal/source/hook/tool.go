package hook

import (
	"cmp"
	"slices"
	"strings"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry/annotation"
)

// A Tool is the one by whose annotations and rules a set of hooks runs. Apps store it.
type Tool string

// The tools.
const (
	Helm   Tool = ""
	ArgoCD Tool = "argocd"
)

// skip is Argo CD's event for an object that is not to be deployed at all.
const skip = "Skip"

// Marks reports whether an object is a hook of the tool. For Argo CD, one that it skips is too.
func (t Tool) Marks(o object.Object) bool {
	if t == ArgoCD {
		return annotation.ArgoHook.Of(o) != ""
	}
	return annotation.HelmHook.In(o)
}

// Word returns the tool's own name for an event.
func (t Tool) Word(event Event) string {
	when, operation, isHelms := strings.Cut(string(event), "-")
	switch {
	case t == Helm || !isHelms:
		return string(event)
	case Operation(operation) == Delete:
		return map[string]string{"pre": "PreDelete", "post": "PostDelete"}[when]
	default:
		return map[string]string{"pre": "PreSync", "post": "PostSync"}[when]
	}
}

func (t Tool) runsOn(o object.Object, event Event) bool {
	if t == ArgoCD {
		return annotation.ArgoHook.Has(o, t.Word(event)) && !annotation.ArgoHook.Has(o, skip)
	}
	if event == Test && annotation.HelmHook.Has(o, "test-success") { // its name in Helm 2, which Helm still reads
		return true
	}
	return event != Sync && event != SyncFail && annotation.HelmHook.Has(o, string(event))
}

// runs reports whether any operation would run a hook.
func (t Tool) runs(o object.Object) bool {
	events := slices.Concat(Install.Events(), Upgrade.Events(), Rollback.Events(), Delete.Events(), []Event{SyncFail})
	return slices.ContainsFunc(events, func(event Event) bool { return t.runsOn(o, event) })
}

// Wave returns a hook's wave or weight.
func (t Tool) Wave(o object.Object) int {
	if t == ArgoCD {
		return annotation.Number(o, annotation.ArgoWave, annotation.HelmHookWeight)
	}
	return annotation.Number(o, annotation.HelmHookWeight)
}

// Of returns the hooks of an event, in order: by wave, for Argo CD then by kind, then by name, then as they are given.
func (t Tool) Of(hooks []object.Object, event Event) []object.Object {
	stage := func(o object.Object) registry.Stage {
		if t == Helm {
			return 0
		}
		return registry.For(o.Ref().GroupKind()).Stage
	}
	due := slices.DeleteFunc(slices.Clone(hooks), func(o object.Object) bool { return !t.runsOn(o, event) })
	slices.SortStableFunc(due, func(a, b object.Object) int {
		return cmp.Or(cmp.Compare(t.Wave(a), t.Wave(b)), cmp.Compare(stage(a), stage(b)),
			cmp.Compare(a.Ref().Name, b.Ref().Name))
	})
	return due
}

// Batches cuts what Of returns into the hooks that run at one time: a wave for Argo CD, and one hook for Helm.
func (t Tool) Batches(due []object.Object) (batches [][]object.Object) {
	for i, o := range due {
		if t == Helm || i == 0 || t.Wave(o) != t.Wave(due[i-1]) {
			batches = append(batches, nil)
		}
		batches[len(batches)-1] = append(batches[len(batches)-1], o)
	}
	return batches
}

// Resuming returns the hooks of an install that has already got as far as its objects. Those that are for
// before an install alone do not run again: one may have made a password that the objects now depend on.
func (t Tool) Resuming(hooks []object.Object) []object.Object {
	return slices.DeleteFunc(slices.Clone(hooks), func(o object.Object) bool {
		return t.runsOn(o, Install.Pre()) && !t.runsOn(o, Upgrade.Pre()) && !t.runsOn(o, Install.Post())
	})
}

// Describe names a hook and its event.
func (t Tool) Describe(o object.Object, event Event) string { return t.Word(event) + ": " + Name(o) }

// An Occasion is one on which a hook's object may be deleted, in each tool's word.
type Occasion struct{ helm, argoCD string }

// The occasions.
var (
	BeforeCreation = Occasion{"before-hook-creation", "BeforeHookCreation"}
	OnSuccess      = Occasion{"hook-succeeded", "HookSucceeded"}
	OnFailure      = Occasion{"hook-failed", "HookFailed"}
)

// IsDeletedOn reports whether a hook's policy names an occasion. Argo CD follows Helm's annotation too.
func (t Tool) IsDeletedOn(o object.Object, occasion Occasion) bool {
	policies := annotation.HelmHookDeletion.Items(o)
	if t == ArgoCD {
		policies = append(policies, annotation.ArgoHookDeletion.Items(o)...)
	}
	return len(policies) == 0 && occasion == BeforeCreation || annotation.HelmHookDeletion.Has(o, occasion.helm) ||
		t == ArgoCD && annotation.ArgoHookDeletion.Has(o, occasion.argoCD)
}
