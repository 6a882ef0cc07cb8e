package node

import (
	"slices"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
)

// Effects are those that a taint can have.
var Effects = []string{"NoSchedule", "PreferNoSchedule", "NoExecute"}

// A Taint keeps off the Pods that do not tolerate it.
type Taint struct{ Key, Value, Effect string }

// In returns a Node's taints that have t's key and, unless that is empty, its effect.
func (t Taint) In(node object.Object) []object.Object {
	return slices.DeleteFunc(node.Items("spec", "taints"), func(other object.Object) bool { return !t.selects(other) })
}

func (t Taint) selects(other object.Object) bool {
	return other.Text("key") == t.Key && (t.Effect == "" || other.Text("effect") == t.Effect)
}

// Add is the Edit that adds t, in place of a taint with the same key and effect.
func (t Taint) Add(node object.Object) object.Object {
	if found := t.In(node); len(found) > 0 && found[0].Text("value") == t.Value {
		return nil
	}
	added := object.Object{"key": t.Key, "value": t.Value, "effect": t.Effect}
	return patchOf(append(slices.DeleteFunc(node.Items("spec", "taints"), t.selects), added), "spec", "taints")
}

// Remove is the Edit that removes the taints that In finds.
func (t Taint) Remove(node object.Object) object.Object {
	if len(t.In(node)) == 0 {
		return nil
	}
	return patchOf(slices.DeleteFunc(node.Items("spec", "taints"), t.selects), "spec", "taints")
}
