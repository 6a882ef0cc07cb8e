// Package kapp reads what kapp's users put in their manifests: annotations, and
// Config documents. It knows nothing of Salt, and never uses the network.
package kapp

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
)

// An Annotation is one of kapp's, without its prefix.
type Annotation string

// The annotations. Those of waiting are in package ready.
const (
	CreateStrategy   Annotation = "create-strategy"
	UpdateStrategy   Annotation = "update-strategy"
	DeleteStrategy   Annotation = "delete-strategy"
	Exists           Annotation = "exists"
	Noop             Annotation = "noop"
	OwnedForDeletion Annotation = "owned-for-deletion"
	DeployLogs       Annotation = "deploy-logs"
	LogContainers    Annotation = "deploy-logs-container-names"
	Versioned        Annotation = "versioned"
	KeepOriginal     Annotation = "versioned-keep-original"

	explicitRef   Annotation = "versioned-explicit-ref"
	numVersions   Annotation = "num-versions"
	nonce         Annotation = "nonce"
	renewDuration Annotation = "renew-duration"
	lastRenewed   Annotation = "last-renewed-time"
	changeGroup   Annotation = "change-group"
	changeRule    Annotation = "change-rule"
	noBuiltIns    Annotation = "disable-default-change-group-and-rules"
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

const prefix = "kapp.k14s.io/"

// OrphanedLabel marks an object that its delete-strategy has kept from being deleted.
const OrphanedLabel = prefix + "orphaned"

// Key is the annotation's whole name.
func (a Annotation) Key() string { return prefix + string(a) }

// In reports whether o has the annotation, whose value is mostly empty.
func (a Annotation) In(o object.Object) bool {
	_, has := o.Map("metadata", "annotations")[a.Key()]
	return has
}

// Of returns the annotation's value in o, or "".
func (a Annotation) Of(o object.Object) string {
	return strings.TrimSpace(o.Text("metadata", "annotations", a.Key()))
}

func (a Annotation) set(o object.Object, value string) {
	o.Set(value, "metadata", "annotations", a.Key())
}

// family returns the annotation itself and its forms with a suffix, as far as o has them.
func (a Annotation) family(o object.Object) (all []Annotation) {
	for _, key := range slices.Sorted(maps.Keys(o.Map("metadata", "annotations"))) {
		if key == a.Key() || strings.HasPrefix(key, a.Key()+".") {
			all = append(all, Annotation(strings.TrimPrefix(key, prefix)))
		}
	}
	return all
}

var choices = []struct {
	Annotation
	values []string
}{
	// An apply creates or updates as needed, which is all that these ask for.
	{CreateStrategy, []string{"fallback-on-update", "fallback-on-update-or-noop"}},
	{UpdateStrategy, []string{FallbackOnReplace, AlwaysReplace, Skip}},
	{DeleteStrategy, []string{Orphan}},
	{DeployLogs, []string{ForNew, ForExisting, ForNewOrExisting}},
}

// Check refuses an unknown value, since an object with a misspelt "orphan" would be deleted.
func Check(o object.Object) error {
	for _, each := range choices {
		if value := each.Of(o); value != "" && !slices.Contains(each.values, value) {
			return fmt.Errorf("the annotation %s must be empty or one of %s",
				each.Key(), strings.Join(each.values, ", "))
		}
	}
	if n, err := strconv.Atoi(numVersions.Of(o)); numVersions.In(o) && (err != nil || n < 1) {
		return fmt.Errorf("the annotation %s must be a whole number, 1 or more", numVersions.Key())
	}
	if _, err := time.ParseDuration(renewDuration.Of(o)); renewDuration.In(o) && err != nil {
		return fmt.Errorf("the annotation %s must be a duration, such as 12h", renewDuration.Key())
	}
	return nil
}

// Stamp gives o the annotations that force an update: a new nonce each time, and a new time of renewal once that of
// live, which may be nil, is too old.
func Stamp(o, live object.Object, now time.Time) {
	if nonce.In(o) {
		nonce.set(o, strconv.FormatInt(now.UnixNano(), 10))
	}
	if period, err := time.ParseDuration(renewDuration.Of(o)); err == nil {
		if last, _ := time.Parse(time.RFC3339, lastRenewed.Of(live)); now.Sub(last) < period {
			now = last
		}
		lastRenewed.set(o, now.UTC().Format(time.RFC3339))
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
