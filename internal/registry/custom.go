package registry

import (
	"cmp"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
)

// IsCustom reports whether a kind is none of Kubernetes's own. Its group's name
// does not tell: the Gateway API and volume snapshots are CRDs under k8s.io.
func IsCustom(kind schema.GroupKind) bool {
	return kind.Group != extensions && kind.Group != aggregation && !scheme.Scheme.IsGroupRegistered(kind.Group)
}

// DefinedBy returns the kind of a CRD's objects.
func DefinedBy(crd object.Object) schema.GroupKind {
	return schema.GroupKind{Group: crd.Text("spec", "group"), Kind: crd.Text("spec", "names", "kind")}
}

// A Version is one in which a CRD serves its kind.
type Version struct {
	APIVersion, Kind, Plural string
	Namespaced, HasStatus    bool
}

// VersionsOf returns the versions that a CRD serves. The CRD may be incomplete.
func VersionsOf(crd object.Object) (versions []Version) {
	kind := DefinedBy(crd)
	plural, _, _ := strings.Cut(crd.Ref().Name, ".")
	for _, version := range crd.Items("spec", "versions") {
		if version.Get("served") != false {
			versions = append(versions, Version{
				APIVersion: kind.Group + "/" + version.Text("name"),
				Kind:       kind.Kind,
				Plural:     cmp.Or(crd.Text("spec", "names", "plural"), plural),
				Namespaced: crd.Text("spec", "scope") == "Namespaced",
				HasStatus:  version.Get("subresources", "status") != nil,
			})
		}
	}
	return versions
}
