package kapp

import (
	"strings"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
)

// BuiltInGroups starts the names of the change groups that go by kind.
const BuiltInGroups = "change-groups.kapp.k14s.io/"

var groupsByKind = map[string]string{
	"CustomResourceDefinition": "crds crds-{crd-group}-{crd-kind}",
	"Namespace":                "namespaces namespaces-{name}",
	"StorageClass":             "storage-class",
	"PersistentVolume":         "storage",
	"PersistentVolumeClaim":    "storage",
	"Role":                     "rbac rbac-roles",
	"ClusterRole":              "rbac rbac-roles",
	"RoleBinding":              "rbac rbac-role-bindings",
	"ClusterRoleBinding":       "rbac rbac-role-bindings",
	"ServiceAccount":           "pod-related serviceaccount",
	"ConfigMap":                "pod-related",
	"Secret":                   "pod-related",
	"LimitRange":               "pod-related",
	"NetworkPolicy":            "pod-related",
	"PodDisruptionBudget":      "pod-related",
	"PriorityClass":            "pod-related",
	"ResourceQuota":            "pod-related",
	"RuntimeClass":             "pod-related",
}

// Groups returns the change groups that an object is in.
func Groups(o object.Object) []string {
	groups := valuesOf(changeGroup, o)
	if !noBuiltIns.In(o) && !registry.IsCustom(o.Ref().GroupKind()) {
		for name := range strings.FieldsSeq(groupsByKind[o.Ref().Kind]) {
			groups = append(groups, fillIn(BuiltInGroups+name, o))
		}
	}
	return groups
}

// Rules returns an object's change rules.
func Rules(o object.Object) []string { return valuesOf(changeRule, o) }

func valuesOf(a Annotation, o object.Object) (values []string) {
	for _, each := range a.family(o) {
		values = append(values, fillIn(each.Of(o), o))
	}
	return values
}

func fillIn(text string, o object.Object) string {
	if !strings.Contains(text, "{") {
		return text
	}
	ref, defined := o.Ref(), registry.DefinedBy(o)
	return strings.NewReplacer(
		"{api-group}", ref.GroupKind().Group, "{kind}", ref.Kind, "{name}", ref.Name, "{namespace}", ref.Namespace,
		"{crd-kind}", defined.Kind, "{crd-group}", defined.Group,
	).Replace(text)
}
