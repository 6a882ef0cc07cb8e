package kapp

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"sigs.k8s.io/yaml"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry/annotation"
)

const defaultVersions = 5

var versionedName = regexp.MustCompile(`^(.+)-ver-([1-9]\d{0,8})$`)

// VersionName returns the name of one version of an object.
func VersionName(name string, number int) string { return fmt.Sprintf("%s-ver-%d", name, number) }

// SplitVersion returns the object that ref is a version of, and its number. That is 0 for any other name.
func SplitVersion(ref object.Ref) (base object.Ref, number int) {
	if parts := versionedName.FindStringSubmatch(ref.Name); parts != nil {
		ref.Name = parts[1]
		number, _ = strconv.Atoi(parts[2]) // digits, and few enough
	}
	return ref, number
}

// Unversioned returns an object's address as its manifest has it.
func Unversioned(o object.Object) object.Ref {
	if base, _ := SplitVersion(o.Ref()); annotation.KappVersioned.In(o) {
		return base
	}
	return o.Ref()
}

// VersionsToKeep returns how many versions of an object are kept, including the newest.
func VersionsToKeep(o object.Object) int {
	n, _ := strconv.Atoi(annotation.KappNumVersions.Of(o)) // Check has validated it
	return cmp.Or(n, defaultVersions)
}

// Names hold the current name of each versioned object, by its identity in the manifests.
type Names map[object.Ref]string

// HasExplicitRefs reports whether o names versioned objects in its annotations.
func HasExplicitRefs(o object.Object) bool { return annotation.KappExplicitRef.Family(o) != nil }

// Rewrite makes o refer to the current versions.
func (n Names) Rewrite(o object.Object) error {
	rename := func(target object.Ref, parent map[string]any, key string) {
		parent[key] = cmp.Or(n[target.Identity()], target.Name)
	}
	registry.VisitUses(o, rename)
	visitCarvelUses(o, rename)
	if secrets := registry.For(registry.Secret); len(n) > 0 {
		for _, path := range pullSecretsOf(o) {
			secrets.VisitNamed(o, path, rename)
		}
	}
	for _, a := range annotation.KappExplicitRef.Family(o) {
		var fields object.Object
		if yaml.Unmarshal([]byte(a.Of(o)), &fields) != nil || fields.Text("kind") == "" || fields.Text("name") == "" {
			return fmt.Errorf("the annotation %s must be YAML with an apiVersion, a kind and a name", a)
		}
		target := object.Ref{APIVersion: fields.Text("apiVersion"), Kind: fields.Text("kind")}.Identity()
		target.Name = fields.Text("name")
		unscoped := n[target]
		target.Namespace = cmp.Or(fields.Text("namespace"), o.Ref().Namespace)
		if name := cmp.Or(n[target], unscoped); name != "" {
			fields["name"] = name
			text, _ := object.KubectlYAML(fields) // it came from YAML
			a.Set(o, string(text))
		}
	}
	return nil
}

func pullSecretsOf(o object.Object) []object.Path {
	pull := object.Path{"imagePullSecrets", object.Every, "name"}
	if o.Ref().GroupKind() == registry.ServiceAccount {
		return []object.Path{pull, {"secrets", object.Every, "name"}}
	}
	if at := registry.PodSpecOf(o); at != nil {
		return []object.Path{slices.Concat(at, pull)}
	}
	return nil
}
