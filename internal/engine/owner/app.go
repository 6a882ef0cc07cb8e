package owner

import (
	"strings"

	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
)

// PartOf is the label by which an object says which ApplySet it is in.
const PartOf = "applyset.kubernetes.io/part-of"

const (
	appPrefix = saltPrefix + "app/"
	// kapp is kapp's field manager.
	kapp = "kapp"
)

var partOfLabel = fieldpath.MakePathOrDie("metadata", "labels", PartOf)

// OfApp returns the manager of an app.
func OfApp(namespace, name string) Manager { return Named(appPrefix + namespace + "/" + name) }

func (m Manager) isApp() bool { return strings.HasPrefix(string(m), appPrefix) }

// OfLabel returns the manager of the app that has labelled an object, or "". The
// label alone would not tell, as controllers and exports copy it.
func OfLabel(o object.Object) Manager {
	if o.Get("metadata", "labels", PartOf) == nil {
		return ""
	}
	owners, _ := Manager("").Read(o) // as far as it can be read
	for _, e := range owners.ownersOf(partOfLabel) {
		if m := Manager(e.manager()); m.isApp() {
			return m
		}
	}
	return ""
}

// AppOf names that app in a message, as "namespace/name", or is empty.
func AppOf(o object.Object) string { return strings.TrimPrefix(string(OfLabel(o)), appPrefix) }

// TransferTo returns a merge patch that gives target all of an app's fields, and the PartOf label whoever owns that
// now. The patch fails if the object has changed. It is nil if the app owns nothing.
func (r ManagedFields) TransferTo(target Manager) (object.Object, error) {
	if r.isFirstApply() {
		return nil, nil
	}
	label := fieldpath.NewSet(partOfLabel)
	mine, err := r.mine.with(r.mine.fields.Union(label))
	if err != nil {
		return nil, err
	}
	mine["manager"] = string(target)
	entries := []any{mine}
	for _, e := range r.others {
		if left := e.fields.Difference(label); !left.Empty() && !target.wrote(e) {
			item, err := e.with(left)
			if err != nil {
				return nil, err
			}
			entries = append(entries, item)
		}
	}
	return r.patchOf(entries), nil
}

// IsRecord reports a Secret in which an app or a release keeps what it must remember.
func IsRecord(o object.Object) bool {
	return o.Ref().GroupKind() == registry.Secret && strings.HasPrefix(o.Text("type"), "salt-k8s-bridge/")
}
