// Package registry says what is particular to each kind, as one row of data.
// It never uses the network: what a cluster serves is for package cluster.
package registry

import (
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/object"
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
	Name          string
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
}

// GroupKind returns the row's kind, whatever its version.
func (r Row) GroupKind() schema.GroupKind { return schema.GroupKind{Group: r.Group, Kind: r.Kind} }

// APIVersion returns the apiVersion that Salt's own functions use for the kind.
func (r Row) APIVersion() string {
	return schema.GroupVersion{Group: r.Group, Version: r.Version}.String()
}

// For returns the row of a kind. A kind without one gets the zero Row.
func For(kind schema.GroupKind) Row {
	for i := range rows {
		if rows[i].GroupKind() == kind {
			return rows[i]
		}
	}
	return Row{}
}

// ForKind returns the row of a kind, in any letter case and whatever its group, or the zero Row.
func ForKind(kind string) Row {
	for i := range rows {
		if strings.EqualFold(rows[i].Kind, kind) {
			return rows[i]
		}
	}
	return Row{}
}

// Named returns the rows that have a Name.
func Named() []Row {
	var named []Row
	for _, row := range rows {
		if row.Name != "" {
			named = append(named, row)
		}
	}
	return named
}
