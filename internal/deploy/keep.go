package deploy

import (
	"fmt"
	"slices"
	"strings"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
)

// A Selection names objects, each as KIND/NAME, as KIND/NAMESPACE/NAME, or by its key in a state's changes.
type Selection []string

// Has reports whether the selection names an object.
func (s Selection) Has(ref object.Ref) bool {
	return slices.ContainsFunc(s, func(text string) bool {
		kind, name, _ := strings.Cut(text, "/")
		isKind := strings.EqualFold(kind, ref.Kind) || registry.Find(kind).GroupKind() == ref.GroupKind()
		return text == ref.Key() || isKind && (name == ref.Name || name == ref.QualifiedName())
	})
}

// WithKept returns the objects of a rollback's new revision. Those in Keep have the manifests that they have now, or
// healing would roll them back after all. current has the objects of the revisions in force, the newest first.
func (o Options) WithKept(target, current []engine.Object) ([]engine.Object, error) {
	refOf := func(each engine.Object) object.Ref { return registry.InNamespace(each.Desired.Ref(), o.Namespace) }
	all := slices.Concat(target, current)
	for _, text := range o.Keep {
		if !slices.ContainsFunc(all, func(each engine.Object) bool { return Selection{text}.Has(refOf(each)) }) {
			return nil, fmt.Errorf("'keep' has '%s', which is in neither revision; write KIND/NAME, as in Secret/db", text)
		}
	}
	objects := slices.DeleteFunc(slices.Clone(target), func(each engine.Object) bool { return o.Keep.Has(refOf(each)) })
	isAdded := map[object.Ref]bool{}
	for _, each := range current {
		if ref := refOf(each); o.Keep.Has(ref) && !isAdded[ref.Identity()] {
			objects, isAdded[ref.Identity()] = append(objects, each), true
		}
	}
	return objects, nil
}

// oldSecretValues has a remark for each Secret that a rollback gives other values. They may have been revoked.
func (r *run) oldSecretValues() (remarks []string) {
	for _, change := range r.writes.Changes {
		if r.goal.Restores == 0 || change.Ref.GroupKind() != registry.Secret || change.Action == engine.Unchanged {
			continue
		}
		var keys []string
		for key, value := range change.Desired.Map("data") {
			if _, after := change.Sides(); after.Get("data", key) == value && change.Live.Get("data", key) != value {
				keys = append(keys, key)
			}
		}
		if slices.Sort(keys); keys != nil {
			remarks = append(remarks, fmt.Sprintf("Warning: %s would get back the old value of %s, "+
				"which may no longer be valid; keep=Secret/%s leaves it as it is",
				change.Ref, strings.Join(keys, ", "), change.Ref.Name))
		}
	}
	return remarks
}
