// Package registry says what is particular to each kind, as one row of data.
// It never uses the network: package kube finds out what a cluster serves.
package registry

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
)

// A Stage is a kind's place in the order of writing. Deletion runs backwards.
type Stage int

// The stages. Workloads is the zero value, and so holds every custom kind.
const (
	// Foundations are Namespaces and CRDs, which other objects cannot exist without.
	Foundations Stage = iota - 3
	// Policies are what admission looks up: accounts, roles, classes and quotas.
	Policies
	// Configuration is what Pods consume, and the bindings that empower them.
	Configuration
	// Workloads run.
	Workloads
	// Interceptors route API requests to workloads, which must be there first.
	Interceptors
)

// A Row describes one kind.
type Row struct {
	Group, Version, Kind string
	// Name is the kind in Salt's function names and resource IDs, if it has any.
	Name string
	// Short is kubectl's abbreviation.
	Short string
	// Sample names an object in the help, if "web" cannot.
	Sample string
	// Type is the API's Go type, which a kind with a Name has.
	Type          reflect.Type
	ClusterScoped bool
	Stage         Stage
	// Discovered kinds become Salt resources unless pillar lists others.
	Discovered bool
	// Admission marks the kinds that configure admission control.
	Admission bool
	// Text fields can hold nothing else, so an unquoted 1.10 means "1.10".
	Text []object.Path
	// Secret fields are never shown.
	Secret []object.Path
	// CABundles are fields that a certificate injector may fill in.
	CABundles []object.Path
	// UsedAt is where a Pod's spec names one, in order to give it to containers.
	UsedAt []object.Path
	// PodTemplate is where a kind that makes Pods describes them.
	PodTemplate object.Path
	// Strategy is the key in spec under which only one type may have a rollingUpdate.
	Strategy string
	// HoldsData marks the kinds whose deletion destroys more than their manifest can make again.
	HoldsData bool

	// Stringified fields take any value in a typed call, as Python's str() spells it.
	Stringified []object.Path
	// Defaults are filled in by typed calls.
	Defaults []Default
	// Hints are added to the server's reasons for refusing a typed call.
	Hints []Hint
	// Unawaited kinds pass a typed call's wait at once, since many of their controllers write no status.
	Unawaited bool
}

// A Default is a field that an object needs, and that callers may leave out.
type Default struct {
	Field object.Path
	// Given, unless empty, is the field without which there is nothing to complete.
	Given object.Path
	// Value makes the default from what is at Given.
	Value func(given any) any
}

// A Hint explains one of the server's validation errors. Many are in the words
// that callers of saltext-kubernetes match on.
type Hint struct {
	Field string
	Cause metav1.CauseType
	Text  string
}

// A Shape says where a kind keeps its content.
type Shape int

// The shapes.
const (
	// Flat kinds, such as Role, have their fields at the top level.
	Flat Shape = iota
	WithSpec
	WithData
)

// Shape returns the shape of a kind that has a Type.
func (r Row) Shape() Shape {
	if _, found := r.Type.FieldByName("Spec"); found {
		return WithSpec
	}
	if _, found := r.Type.FieldByName("Data"); found {
		return WithData
	}
	return Flat
}

// Plural is Name in the plural, as in "network_policies".
func (r Row) Plural() string { return plural(r.Name) }

// Resource is the kind in URLs, as in "networkpolicies".
func (r Row) Resource() string { return plural(strings.ToLower(r.Kind)) }

func plural(word string) string {
	if stem, found := strings.CutSuffix(word, "cy"); found {
		return stem + "cies"
	}
	if strings.HasSuffix(word, "s") {
		return word + "es"
	}
	return word + "s"
}

// IsOptional reports whether a CRD defines the kind, so that a cluster may not have it.
func (r Row) IsOptional() bool { return r.Group == gateway }

// GroupKind returns the row's kind, whatever its version.
func (r Row) GroupKind() schema.GroupKind { return schema.GroupKind{Group: r.Group, Kind: r.Kind} }

// APIVersion returns the apiVersion that Salt's own functions use for the kind.
func (r Row) APIVersion() string {
	return schema.GroupVersion{Group: r.Group, Version: r.Version}.String()
}

// For returns the row of a kind. A kind without one gets the zero Row.
func For(kind schema.GroupKind) Row { return first(func(r *Row) bool { return r.GroupKind() == kind }) }

// ForKind returns the row of a kind, in any letter case and whatever its group, or the zero Row.
func ForKind(kind string) Row {
	return first(func(r *Row) bool { return strings.EqualFold(r.Kind, kind) })
}

func first(matches func(*Row) bool) Row {
	for i := range rows {
		if matches(&rows[i]) {
			return rows[i]
		}
	}
	return Row{}
}

// Find returns the row of a kind as Salt's functions or kubectl spell it, as in
// "cron_job", "CronJob", "cronjobs" or "cj", or the zero Row.
func Find(word string) Row {
	word = strings.ToLower(strings.ReplaceAll(word, "_", ""))
	return first(func(r *Row) bool {
		return word != "" && slices.Contains([]string{strings.ToLower(r.Kind), r.Resource(), r.Short}, word)
	})
}

// NamesKind reports whether a user's word stands for a kind: as Find takes it or, since a custom kind has no row,
// as its name in any letter case.
func NamesKind(word string, kind schema.GroupKind) bool {
	return strings.EqualFold(word, kind.Kind) || Find(word).GroupKind() == kind
}

// Typed returns the rows that have functions and states of their own. Nodes register themselves, and so have none.
func Typed() []Row {
	return slices.DeleteFunc(Named(), func(r Row) bool { return r.GroupKind() == Node })
}

// Named returns the rows that have a Name.
func Named() []Row {
	return slices.DeleteFunc(slices.Clone(rows), func(r Row) bool { return r.Name == "" })
}

// NameList names kinds in a message: "deployment, statefulset".
func NameList(kinds []schema.GroupKind) string {
	names := make([]string, len(kinds))
	for i, kind := range kinds {
		names[i] = For(kind).Name
	}
	return strings.Join(names, ", ")
}

// IsCustom reports whether a kind is none of Kubernetes's own. Its group's name
// does not tell: the Gateway API and volume snapshots are CRDs under k8s.io.
func IsCustom(kind schema.GroupKind) bool {
	return kind.Group != extensions && kind.Group != aggregation && !scheme.Scheme.IsGroupRegistered(kind.Group)
}

// InNamespace returns the address that a manifest's object gets in a namespace, without asking the server.
// A kind that has no row is taken to be namespaced.
func InNamespace(ref object.Ref, namespace string) object.Ref {
	if ref.Namespace = cmp.Or(ref.Namespace, namespace); For(ref.GroupKind()).ClusterScoped {
		ref.Namespace = ""
	}
	return ref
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
