// Package kapp reads what kapp's users put in their manifests: annotations, and
// Config documents. It knows nothing of Salt, and never uses the network.
package kapp

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry/annotation"
)

// The annotations' values.
const (
	FallbackOnReplace = "fallback-on-replace"
	AlwaysReplace     = "always-replace"
	Skip              = "skip"
	Orphan            = "orphan"
	ForNew            = "for-new"
	ForExisting       = "for-existing"
	ForNewOrExisting  = "for-new-or-existing"
)

const prefix = annotation.KappPrefix

// OrphanedLabel marks an object that its delete-strategy has kept from being deleted.
const OrphanedLabel = prefix + "orphaned"

// Check refuses an unknown value, since an object with a misspelt "orphan" would be deleted.
func Check(o object.Object) error {
	for _, key := range []annotation.Key{
		annotation.KappCreateStrategy, annotation.KappUpdateStrategy, annotation.KappDeleteStrategy,
		annotation.KappDeployLogs,
	} {
		if value := key.Of(o); value != "" && !slices.Contains(key.Values(), value) {
			return fmt.Errorf("the annotation %s must be empty or one of %s", key, strings.Join(key.Values(), ", "))
		}
	}
	if n, err := strconv.Atoi(annotation.KappNumVersions.Of(o)); annotation.KappNumVersions.In(o) && (err != nil || n < 1) {
		return fmt.Errorf("the annotation %s must be a whole number, 1 or more", annotation.KappNumVersions)
	}
	if _, err := time.ParseDuration(annotation.KappRenewDuration.Of(o)); annotation.KappRenewDuration.In(o) && err != nil {
		return fmt.Errorf("the annotation %s must be a duration, such as 12h", annotation.KappRenewDuration)
	}
	return nil
}

// Stamp gives o the annotations that force an update: a new nonce each time, and a new time of renewal once that of
// live, which may be nil, is too old.
func Stamp(o, live object.Object, now time.Time) {
	if annotation.KappNonce.In(o) {
		annotation.KappNonce.Set(o, strconv.FormatInt(now.UnixNano(), 10))
	}
	if period, err := time.ParseDuration(annotation.KappRenewDuration.Of(o)); err == nil {
		if last, _ := time.Parse(time.RFC3339, annotation.KappLastRenewed.Of(live)); now.Sub(last) < period {
			now = last
		}
		annotation.KappLastRenewed.Set(o, now.UTC().Format(time.RFC3339))
	}
}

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
	groups := valuesOf(annotation.KappChangeGroup, o)
	if !annotation.KappNoBuiltInGroups.In(o) && !registry.IsCustom(o.Ref().GroupKind()) {
		for name := range strings.FieldsSeq(groupsByKind[o.Ref().Kind]) {
			groups = append(groups, fillIn(BuiltInGroups+name, o))
		}
	}
	if IsInstaller(o) {
		groups = append(groups, BuiltInGroups+installerGroups[o.Ref().GroupKind()])
	}
	return groups
}

// Rules returns an object's change rules.
func Rules(o object.Object) []string { return valuesOf(annotation.KappChangeRule, o) }

func valuesOf(a annotation.Key, o object.Object) (values []string) {
	for _, each := range a.Family(o) {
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
