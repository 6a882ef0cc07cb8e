package owner

import (
	"maps"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"
	"sigs.k8s.io/structured-merge-diff/v6/value"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
)

// A Migration says which entries of managedFields are to be rewritten before an apply. An apply removes only what
// its own entry has, and fails on an entry that the server can no longer convert.
type Migration struct {
	// FromHelm gives the manager the fields of Helm, by whatever name and operation that has written them.
	FromHelm bool
	// FromOwnUpdates gives it those that it has written by other means than an apply.
	FromOwnUpdates bool
	// Previous are the manifests that earlier revisions had for the object.
	Previous []object.Object
	// Desired, if set, limits the fields that pass to those which it or Previous has. An update
	// also owns the server's defaults, and those then lose their owner.
	Desired object.Object
	// Versions gives every entry the version in which the object was read.
	Versions bool
}

var releaseAnnotation = fieldpath.MakePathOrDie("metadata", "annotations", ReleaseName)

// Migrated returns the owners as a migration would leave them, and whether it changes any.
func (r ManagedFields) Migrated(m Migration) (_ ManagedFields, isChanged bool) {
	all, version := r.others, r.object.Ref().APIVersion
	isDeclared := func(path fieldpath.Path) bool {
		if last := path[len(path)-1].FieldName; last != nil && *last == "serviceAccount" { // it goes with its newer name
			path = append(path[:len(path)-1].Copy(), fieldpath.PathElement{FieldName: new("serviceAccountName")})
		}
		hasIt := func(o object.Object) bool { return has(o, path) }
		return m.Desired == nil || hasIt(m.Desired) || slices.ContainsFunc(m.Previous, hasIt)
	}
	r.others = nil
	for _, e := range all {
		isOwn := m.FromOwnUpdates && e.manager() == string(r.self)
		switch {
		case e.Text("subresource") == "" && (isOwn || m.FromHelm && r.isOfHelm(e, m.Previous)):
			if r.isFirstApply() {
				r.mine.Object = maps.Clone(e.Object)
				r.mine.Object["manager"], r.mine.Object["operation"] = string(r.self), string(metav1.ManagedFieldsOperationApply)
			}
			r.mine.fields, isChanged = r.mine.fields.Union(filter(e.fields, isDeclared)), true
		case m.Versions:
			r.others, isChanged = addEntry(r.others, e.in(version)), isChanged || e.Text("apiVersion") != version
		default:
			r.others = append(r.others, e)
		}
	}
	if m.Versions && !r.isFirstApply() && r.mine.Text("apiVersion") != version {
		r.mine, isChanged = r.mine.in(version), true
	}
	return r, isChanged
}

func (e entry) in(apiVersion string) entry {
	e.Object = maps.Clone(e.Object)
	e.Object["apiVersion"] = apiVersion
	return e
}

// isOfHelm also knows the programs that are built on Helm's SDK, each of which writes under its own name. One that
// has installed the object owns the release's annotation. One that has only upgraded it owns values of the manifest.
func (r ManagedFields) isOfHelm(e entry, manifests []object.Object) bool {
	switch {
	case e.manager() == string(Helm):
		return true
	case e.isByHand() || isSalts(e.manager()):
		return false
	case e.fields.Has(releaseAnnotation):
		return true
	case e.operation() != metav1.ManagedFieldsOperationUpdate:
		return false
	}
	var hasWrittenManifest, hasFilledIn bool
	for path := range e.fields.Leaves().All() { // which cannot be left early
		actual, _ := lookup(r.object, path)
		for _, manifest := range manifests {
			switch declared, isDeclared := lookup(manifest, path); {
			case !isDeclared || object.IsEmpty(actual):
			case object.IsEmpty(declared): // as a controller does
				hasFilledIn = true
			case value.Equals(value.NewValueInterface(declared), value.NewValueInterface(actual)):
				hasWrittenManifest = true
			}
		}
	}
	return hasWrittenManifest && !hasFilledIn
}

// Patch returns the merge patch that stores the owners. It fails if the object has changed.
func (r ManagedFields) Patch() (object.Object, error) {
	entries := r.others
	if !r.isFirstApply() {
		entries = slices.Concat([]entry{r.mine}, entries)
	}
	items, err := itemsOf(entries)
	return r.patchOf(items), err
}
