package owner

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
)

// An entry is an item of managedFields.
type entry struct {
	object.Object
	fields *fieldpath.Set
}

func (e entry) manager() string { return e.Text("manager") }

func (e entry) operation() metav1.ManagedFieldsOperationType {
	return metav1.ManagedFieldsOperationType(e.Text("operation"))
}

// with returns the entry as JSON, owning other fields.
func (e entry) with(fields *fieldpath.Set) (map[string]any, error) {
	data, err := fields.ToJSON()
	item := maps.Clone(e.Object)
	item["fieldsV1"] = json.RawMessage(data)
	return item, err
}

// itemsOf returns entries as managedFields has them.
func itemsOf(entries []entry) (items []any, err error) {
	items = make([]any, len(entries))
	for i, e := range entries {
		if items[i], err = e.with(e.fields); err != nil {
			return nil, err
		}
	}
	return items, nil
}

// A ManagedFields says who owns what in one object, from one manager's point of view.
type ManagedFields struct {
	object object.Object
	self   Manager
	// mine has a nil Object if the manager owns nothing.
	mine   entry
	others []entry
	// defaulted, if known, is what the manager declares plus the server's defaults.
	defaulted object.Object
	// shared are the maps that their owners keep too, when the manager takes them.
	shared *fieldpath.Set
	// claimed are the fields that the manager takes whoever owns them.
	claimed *fieldpath.Set
	// part is nil for a manager of whole objects.
	part *Part
}

// Read parses an object's managedFields. The object may be nil.
func (m Manager) Read(o object.Object) (ManagedFields, error) {
	owners := ManagedFields{object: o, self: m, shared: fieldpath.NewSet(), claimed: fieldpath.NewSet()}
	owners.mine.fields = fieldpath.NewSet()
	for _, item := range o.Items("metadata", "managedFields") {
		e := entry{item, fieldpath.NewSet()}
		data, err := json.Marshal(item["fieldsV1"])
		if err == nil {
			err = e.fields.FromJSON(bytes.NewReader(data))
		}
		if err != nil {
			return owners, fmt.Errorf("read the managedFields of %q: %w", e.manager(), err)
		}
		if m.wrote(e) {
			owners.mine = e
		} else {
			owners.others = append(owners.others, e)
		}
	}
	return owners, nil
}

func (r ManagedFields) isFirstApply() bool { return r.mine.Object == nil }

// OwnsSameAs reports whether the manager owns the same fields in both.
func (r ManagedFields) OwnsSameAs(other ManagedFields) bool {
	return r.mine.fields.Equals(other.mine.fields)
}

func (r ManagedFields) ownersOf(path fieldpath.Path) []entry {
	var owners []entry
	for _, e := range r.others {
		if e.fields.Has(path) {
			owners = append(owners, e)
		}
	}
	return owners
}

var replicas = fieldpath.MakePathOrDie("spec", "replicas")

// WasScaledByController reports that the replicas were last set through the scale subresource, and not by a person.
// An autoscaler's manager has another name in each distribution.
func (r ManagedFields) WasScaledByController() bool {
	return slices.ContainsFunc(r.ownersOf(replicas), func(e entry) bool {
		return e.Text("subresource") == "scale" && !e.isByHand()
	})
}

// AreReplicasUnowned reports whether nobody owns the object's replicas. The server then records no scaling either.
func (r ManagedFields) AreReplicasUnowned() bool {
	return r.ownersOf(replicas) == nil && !r.mine.fields.Has(replicas)
}
