// Package node changes, drains and inspects Nodes. It knows nothing of Salt.
package node

import (
	"context"
	"slices"
	"strings"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/owner"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
)

// An Edit returns the merge patch that a Node needs, or nil if it needs none.
type Edit func(node object.Object) object.Object

// Change makes an edit, and returns the Node before and after. If it needs no change, nothing is written.
func Change(ctx context.Context, c *kube.Client, name string, edit Edit) (before, after object.Object, err error) {
	ref := kube.Nodes.Ref("", name)
	err = kube.RetryOnConflict(ctx, func() error {
		if before, err = c.Require(ctx, kube.Nodes, ref); err != nil {
			return err
		}
		patch := edit(before)
		after = before
		if patch == nil {
			return nil
		}
		patch.Set(before.Version(), "metadata", "resourceVersion")
		after, err = c.Merge(ctx, kube.Nodes, ref, patch, owner.Update)
		return kube.Explain(ref, "patch", err)
	})
	return before, after, err
}

func patchOf(value any, keys ...string) object.Object {
	patch := object.Object{}
	patch.Set(value, keys...)
	return patch
}

// IsCordoned reports whether new Pods are kept off a Node.
func IsCordoned(node object.Object) bool { return node.Get("spec", "unschedulable") == true }

// SetCordoned cordons a Node, or uncordons it.
func SetCordoned(cordoned bool) Edit {
	return func(node object.Object) object.Object {
		if IsCordoned(node) == cordoned {
			return nil
		}
		return patchOf(cordoned, "spec", "unschedulable")
	}
}

// CordonAs cordons a Node under a field manager, unless it is cordoned already, and returns it. It is an apply,
// since the server records the manager of no other write to an object that has no managed fields.
func CordonAs(ctx context.Context, c *kube.Client, name, manager string) (live object.Object, err error) {
	ref := kube.Nodes.Ref("", name)
	err = kube.RetryOnConflict(ctx, func() error {
		if live, err = c.Require(ctx, kube.Nodes, ref); err != nil || IsCordoned(live) {
			return err
		}
		body := ref.Object()
		body.Set(live.Version(), "metadata", "resourceVersion")
		body.Set(true, "spec", "unschedulable")
		live, err = c.Apply(ctx, kube.Nodes, body, kube.ApplyOptions{Manager: manager, Force: true})
		return kube.Explain(ref, "cordon", err)
	})
	return live, err
}

// UncordonOwn undoes CordonAs, and no other cordon.
func UncordonOwn(manager string) Edit {
	return func(node object.Object) object.Object {
		if !slices.ContainsFunc(node.Items("metadata", "managedFields"), func(entry object.Object) bool {
			return entry.Text("manager") == manager && entry.Get("fieldsV1", "f:spec", "f:unschedulable") != nil
		}) {
			return nil
		}
		return SetCordoned(false)(node)
	}
}

// SetKey sets a key of the metadata's "labels" or "annotations".
func SetKey(field, key, value string) Edit {
	return func(node object.Object) object.Object {
		if node.Get("metadata", field, key) == value {
			return nil
		}
		return patchOf(value, "metadata", field, key)
	}
}

// RemoveKey undoes SetKey.
func RemoveKey(field, key string) Edit {
	return removeKeys(field, func(candidate string) bool { return candidate == key })
}

// RemoveFolder removes the keys that have a prefix, as example.com/zone has example.com.
func RemoveFolder(field, folder string) Edit {
	prefix := strings.Trim(folder, "/") + "/"
	return removeKeys(field, func(key string) bool { return strings.HasPrefix(key, prefix) })
}

func removeKeys(field string, matches func(key string) bool) Edit {
	return func(node object.Object) object.Object {
		nulls := map[string]any{}
		for key := range node.Map("metadata", field) {
			if matches(key) {
				nulls[key] = nil
			}
		}
		if len(nulls) == 0 {
			return nil
		}
		return patchOf(nulls, "metadata", field)
	}
}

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
