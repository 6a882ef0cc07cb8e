package deploy

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry/annotation"
)

// A Selection names objects, each as KIND/NAME, as KIND/NAMESPACE/NAME, or by its key in a state's changes.
type Selection []string

// Has reports whether the selection names an object.
func (s Selection) Has(ref object.Ref) bool {
	return slices.ContainsFunc(s, func(text string) bool {
		kind, name, _ := strings.Cut(text, "/")
		isKind := registry.NamesKind(kind, ref.GroupKind())
		return text == ref.Key() || isKind && (name == ref.Name || name == ref.QualifiedName())
	})
}

// WithKept returns the objects of a rollback's new revision. Those in Keep have their live values, or healing would
// change them after all. current has the objects of the revisions in force, the newest first.
func (o Options) WithKept(ctx context.Context, target, current []engine.Object) ([]engine.Object, error) {
	isIn := func(s Selection) func(engine.Object) bool {
		return func(each engine.Object) bool { return s.Has(registry.InNamespace(each.Desired.Ref(), o.Namespace)) }
	}
	all := slices.Concat(current, target)
	for _, text := range o.Keep {
		if !slices.ContainsFunc(all, isIn(Selection{text})) {
			return nil, fmt.Errorf("'keep' has '%s', which is in neither revision; write KIND/NAME, as in Secret/db", text)
		}
	}
	objects := slices.DeleteFunc(slices.Clone(target), isIn(o.Keep))
	kept, err := o.Find(ctx, slices.DeleteFunc(all, func(each engine.Object) bool { return !isIn(o.Keep)(each) }), o.Namespace)
	for _, each := range kept { // of which Find has the first for each object
		if each.Ref.GroupKind() == registry.Secret {
			each.Desired.FoldStringData()
		}
		switch {
		case annotation.KappVersioned.In(each.Desired): // whose versions have other names, and are never changed
		case each.Live == nil:
			continue
		default:
			each.Desired = each.Live.Declared(each.Desired)
		}
		objects = append(objects, each)
	}
	return objects, err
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
