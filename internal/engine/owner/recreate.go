package owner

import (
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
)

// BeforeRecreation returns the managedFields that live would have if the manager Recreate had not written it. The
// server gives all fields of a new object to its creator, so their earlier owners are taken from saved, which may be
// nil. A field that another has written since then stays that writer's.
func BeforeRecreation(live, saved object.Object) ([]any, error) {
	now, err := Recreate.Read(live)
	if err != nil {
		return nil, err
	}
	earlier, err := Recreate.Read(saved)
	if err != nil {
		return nil, err
	}
	var entries []entry
	taken := fieldpath.NewSet()
	for _, e := range now.others {
		if e.manager() == string(Recreate) {
			taken = taken.Union(e.fields)
		} else {
			entries = append(entries, e)
		}
	}
	for _, e := range earlier.others {
		// An apply also owns maps that it has declared empty, and that the creation may not have recorded.
		e.fields = filter(e.fields, func(path fieldpath.Path) bool {
			return taken.Has(path) || live.UID() != saved.UID() && now.ownersOf(path) == nil
		})
		if e.manager() != string(Recreate) && e.Text("subresource") != "status" && !e.fields.Empty() {
			entries = addEntry(entries, e)
		}
	}
	return itemsOf(entries)
}

// addEntry merges those of one writer, since the server would keep only the last.
func addEntry(entries []entry, added entry) []entry {
	for i, e := range entries {
		if e.manager() == added.manager() && e.operation() == added.operation() &&
			e.Text("subresource") == added.Text("subresource") {
			entries[i].fields = e.fields.Union(added.fields)
			return entries
		}
	}
	return append(entries, added)
}

// IsRecreating reports whether the manager Recreate owns a field of live.
func IsRecreating(live object.Object, keys ...string) bool {
	fields, _ := Recreate.Read(live) // what is malformed is owned by nobody
	var path fieldpath.Path
	for _, key := range keys {
		path = append(path, fieldpath.PathElement{FieldName: &key})
	}
	for _, e := range fields.ownersOf(path) {
		if e.manager() == string(Recreate) {
			return true
		}
	}
	return false
}
