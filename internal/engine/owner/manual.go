package owner

import (
	"reflect"
	"slices"

	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
)

// A ManualField is one that a person has added with a command, and that neither the manifest nor anybody else has.
type ManualField struct {
	Conflict
	// Value may be a secret.
	Value any
	path  fieldpath.Path
}

// neverManual are what a command sets on a controller's behalf, or for its own bookkeeping. Without restartedAt the
// Pods would restart once more, and without replicas there would be one.
var neverManual = []object.Path{
	{"status"},
	{"metadata", "finalizers"},
	{"metadata", "ownerReferences"},
	{"metadata", "annotations", object.LastApplied},
	{"metadata", "annotations", "kubernetes.io/change-cause"},
	{"metadata", "annotations", "deployment.kubernetes.io/revision"},
	{"spec", "replicas"},
	{"spec", "template", "metadata", "annotations", object.RestartedAt},
}

// sharedMaps hold keys of many writers, also of webhooks, which own nothing. So they never count as one field.
var sharedMaps = []string{"labels", "annotations", "data", "binaryData"}

// ManualFields returns those of the object, except the ignored ones.
func (r ManagedFields) ManualFields(declared object.Object, ignore []object.Path) (found []ManualField) {
	byHand, byOthers := fieldpath.NewSet(), fieldpath.NewSet()
	for _, e := range r.others {
		// Many operators are written with the same client as saltext-kubernetes.
		if e.isByHand() && e.manager() != oldExtension && e.Text("subresource") == "" {
			byHand = byHand.Union(e.fields)
		} else {
			byOthers = byOthers.Union(e.fields)
		}
	}
	if byHand.Empty() {
		return nil
	}
	removable := r.object.Copy()
	removable.Overlay(nil, slices.Concat(ignore, neverManual))
	var visit func(at fieldpath.Path, hand, others *fieldpath.Set)
	visit = func(at fieldpath.Path, hand, others *fieldpath.Set) {
		for _, step := range steps(hand) {
			path := append(at.Copy(), step)
			value, exists := lookup(removable, path)
			whole, _ := lookup(r.object, path)
			below, theirs := hand.WithPrefix(step), others.WithPrefix(step)
			isAdded := hand.Members.Has(step) && !has(declared, path)
			isShared := others.Members.Has(step) || !theirs.Empty() || !equal(value, whole)
			switch {
			case !exists:
			case isAdded && !isShared && (below.Empty() || isOneField(step, value)):
				found = append(found, ManualField{conflictWith(path.String(), r.ownersOf(path)), value, path})
			case !isAdded || step.FieldName != nil: // an item cannot lose just its key
				visit(path, below, theirs)
			}
		}
	}
	visit(nil, byHand, byOthers)
	return found
}

func isOneField(step fieldpath.PathElement, value any) bool {
	_, isList := value.([]any)
	return step.FieldName == nil || !isList && !slices.Contains(sharedMaps, *step.FieldName)
}

// MayBeDefault reports a field of the command that created the object, which also owns what the server filled in.
func (f ManualField) MayBeDefault() bool {
	return slices.ContainsFunc(f.Owners, func(name string) bool {
		return name == "kubectl-create" || name == "kubectl-run" || name == "kubectl-expose"
	})
}

// IsAlikeIn reports whether two versions of the object have the same value for the field.
func (f ManualField) IsAlikeIn(one, other object.Object) bool { return isAlikeAt(f.path, one, other) }

func isAlikeAt(path fieldpath.Path, one, other object.Object) bool {
	a, _ := lookup(one, path)
	b, _ := lookup(other, path)
	return reflect.DeepEqual(a, b)
}

// WithoutManual returns a copy of an object without some fields, and without the undeclared maps and lists that
// this leaves empty.
func WithoutManual(o, declared object.Object, fields []ManualField) object.Object {
	o = o.Copy()
	for _, field := range fields {
		without(map[string]any(o), map[string]any(declared), field.path)
	}
	return o
}

// without returns v less what is at a path.
func without(v, declared any, path fieldpath.Path) any {
	step := path[0]
	child, exists := childOf(v, step)
	wanted, isDeclared := childOf(declared, step)
	stays := len(path) > 1
	if exists && stays {
		child = without(child, wanted, path[1:])
		stays = isDeclared || !object.IsEmpty(child)
	}
	switch parent := v.(type) {
	case map[string]any:
		if exists && stays {
			parent[*step.FieldName] = child
		} else if exists {
			delete(parent, *step.FieldName)
		}
	case []any:
		if !stays {
			return slices.DeleteFunc(parent, func(item any) bool { return identifies(step, item) })
		}
	}
	return v
}

// Changers names the other managers that own a field which is different in result.
func (r ManagedFields) Changers(result object.Object) (names []string) {
	for _, e := range r.others {
		differs := func(path fieldpath.Path) bool { return !isAlikeAt(path, r.object, result) }
		if e.manager() != string(r.self) && e.Text("subresource") != "status" && !filter(e.fields.Leaves(), differs).Empty() {
			names = append(names, e.manager())
		}
	}
	return names
}
