// Package object holds a Kubernetes object, its identity, and paths to its
// fields. It knows nothing of where objects come from or go.
package object

import (
	"encoding/base64"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// LastApplied is the annotation in which a client-side `kubectl apply` keeps a
// copy of the whole object, a Secret's values included.
const LastApplied = "kubectl.kubernetes.io/last-applied-configuration"

// RestartedAt is the annotation of a Pod template by which `kubectl rollout restart` starts a rollout.
const RestartedAt = "kubectl.kubernetes.io/restartedAt"

// An Object is any Kubernetes object, as JSON with int64 for whole numbers.
type Object map[string]any

// Get returns the value under a chain of keys, or nil.
func (o Object) Get(keys ...string) any {
	var value any = map[string]any(o)
	for _, key := range keys {
		parent, _ := value.(map[string]any)
		value = parent[key]
	}
	return value
}

// Text returns the text under a chain of keys, or "".
func (o Object) Text(keys ...string) string {
	text, _ := o.Get(keys...).(string)
	return text
}

// Map returns the map under a chain of keys, not a copy of it, or nil.
func (o Object) Map(keys ...string) map[string]any {
	m, _ := o.Get(keys...).(map[string]any)
	return m
}

// Items returns the maps in the list under a chain of keys.
func (o Object) Items(keys ...string) []Object {
	list, _ := o.Get(keys...).([]any)
	var items []Object
	for _, item := range list {
		if m, ok := item.(map[string]any); ok {
			items = append(items, m)
		}
	}
	return items
}

// Copy returns an object that shares nothing with o.
func (o Object) Copy() Object { return runtime.DeepCopyJSON(o) }

// Ref returns the object's address.
func (o Object) Ref() Ref {
	return Ref{o.Text("apiVersion"), o.Text("kind"), o.Text("metadata", "namespace"), o.Text("metadata", "name")}
}

// IsAnnotated reports whether an annotation has a value, in any case and with any space around it.
func (o Object) IsAnnotated(key, value string) bool {
	return strings.EqualFold(strings.TrimSpace(o.Text("metadata", "annotations", key)), value)
}

// Version returns the object's resourceVersion.
func (o Object) Version() string { return o.Text("metadata", "resourceVersion") }

// UID tells the object from an earlier or later one of the same name.
func (o Object) UID() string { return o.Text("metadata", "uid") }

// Created is when the object was made, by the server's clock.
func (o Object) Created() time.Time {
	made, _ := time.Parse(time.RFC3339, o.Text("metadata", "creationTimestamp"))
	return made
}

// Controller returns the reference to the owner that manages the object, or nil.
func (o Object) Controller() Object {
	for _, reference := range o.Items("metadata", "ownerReferences") {
		if reference["controller"] == true {
			return reference
		}
	}
	return nil
}

// Set puts a value under a chain of keys, and makes the maps on the way.
func (o Object) Set(value any, keys ...string) {
	if len(keys) == 1 {
		o[keys[0]] = value
		return
	}
	if o.Map(keys[0]) == nil {
		o[keys[0]] = map[string]any{}
	}
	Object(o.Map(keys[0])).Set(value, keys[1:]...)
}

// Terminating reports whether the object has been deleted, but is not gone yet.
func (o Object) Terminating() bool { return o.Get("metadata", "deletionTimestamp") != nil }

// DropServerFields removes the metadata that only the API server writes.
func (o Object) DropServerFields() {
	for _, key := range []string{
		"creationTimestamp", "deletionGracePeriodSeconds", "deletionTimestamp", "generation",
		"managedFields", "resourceVersion", "selfLink", "uid",
	} {
		delete(o.Map("metadata"), key)
	}
}

// A Ref addresses an object. Namespace is empty for a cluster-scoped one.
type Ref struct{ APIVersion, Kind, Namespace, Name string }

// GroupKind returns the object's kind, whatever its version.
func (r Ref) GroupKind() schema.GroupKind {
	return schema.FromAPIVersionAndKind(r.APIVersion, r.Kind).GroupKind()
}

// Identity is equal for two Refs to one object, even through different versions.
func (r Ref) Identity() Ref {
	r.APIVersion = r.GroupKind().Group
	return r
}

// Object returns an object that has nothing but this address.
func (r Ref) Object() Object {
	o := Object{"apiVersion": r.APIVersion, "kind": r.Kind}
	o.Set(r.Name, "metadata", "name")
	if r.Namespace != "" {
		o.Set(r.Namespace, "metadata", "namespace")
	}
	return o
}

// String names the object in a message: "Deployment shop/web".
func (r Ref) String() string { return r.Kind + " " + r.QualifiedName() }

// Key names the object in a state's changes: "apps/v1/Deployment/shop/web".
func (r Ref) Key() string { return r.APIVersion + "/" + r.Kind + "/" + r.QualifiedName() }

// QualifiedName is "shop/web", or just the name if there is no namespace.
func (r Ref) QualifiedName() string { return strings.TrimPrefix(r.Namespace+"/"+r.Name, "/") }

// FoldStringData moves a Secret's stringData into its data. The server would do the same, but without recording a field
// owner, so a key that is later removed from the manifest would stay for ever. A null stays null.
func (o Object) FoldStringData() {
	for key, value := range o.Map("stringData") {
		if text, isText := value.(string); isText {
			value = base64.StdEncoding.EncodeToString([]byte(text))
		}
		o.Set(value, "data", key)
	}
	delete(o, "stringData")
}

// ControlledBy returns those of the objects whose controller is one of the owners.
func ControlledBy(objects []Object, owners ...Object) (controlled []Object) {
	for _, o := range objects {
		uid := o.Controller().Text("uid")
		if slices.ContainsFunc(owners, func(owner Object) bool { return owner.UID() == uid }) {
			controlled = append(controlled, o)
		}
	}
	return controlled
}
