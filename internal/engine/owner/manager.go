// Package owner decides who owns a field or an object. It holds the names of Salt's field managers, and makes every
// edit of managedFields. It knows nothing of Salt's interface, and never uses the network.
package owner

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"unicode"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// These names are stored in clusters, and so can never change.
const (
	// Default is the manager of manifests.
	Default Manager = "salt"
	// saltPrefix starts the manager of a single state or app.
	saltPrefix = "salt/"
	// Update is the manager of Salt's imperative commands.
	Update = "salt-update"
	// Recreate owns the fields of a StatefulSet that is being recreated, until their owners get them back.
	Recreate Manager = "salt-recreate"
	// Helm is the manager of releases, as it is for the helm program.
	Helm Manager = "helm"
	// oldExtension is the field manager of saltext-kubernetes's typed calls.
	oldExtension = "OpenAPI-Generator"
	// kubectlClientSide is a `kubectl apply` without --server-side.
	kubectlClientSide = "kubectl-client-side-apply"
	// unrecorded is the server's name for whoever wrote an object that has no managedFields.
	unrecorded = "before-first-apply"
)

const maxName = 128

// A Manager applies whole objects under its name.
type Manager string

// Named returns the manager of a name, which is shortened with a hash if it is longer than the server allows.
func Named(name string) Manager {
	if len(name) <= maxName {
		return Manager(name)
	}
	sum := sha256.Sum256([]byte(name))
	suffix := fmt.Sprintf("-%x", sum[:8])
	return Manager(strings.ToValidUTF8(name[:maxName-len(suffix)], "") + suffix)
}

// OfState returns the manager of one state, such as "deployment_present" with the ID "web".
func OfState(function, id string) Manager {
	// The server refuses a name that it cannot print.
	printable := strings.Map(func(r rune) rune {
		if unicode.IsPrint(r) {
			return r
		}
		return '_'
	}, id)
	return Named(saltPrefix + function + "/" + printable)
}

func (m Manager) wrote(e entry) bool {
	return e.manager() == string(m) && e.operation() == metav1.ManagedFieldsOperationApply &&
		e.Text("subresource") == ""
}

// overrules reports whether m wins a conflict with e at any time. Salt's own
// commands must never lock out a state, nor kapp the app that has taken its place.
func (m Manager) overrules(e entry) bool {
	return e.manager() == Update || e.manager() == oldExtension || m.isApp() && e.manager() == kapp
}

// adopts reports whether m, on its first apply to an object, takes the fields that it declares from e. A user sets
// field_manager in order to be a different owner, so such a manager takes nothing from Salt's others.
func (m Manager) adopts(e entry) bool {
	predecessors := []string{kubectlClientSide, unrecorded}
	return m.overrules(e) || slices.Contains(predecessors, e.manager()) ||
		isSalts(string(m)) && isSalts(e.manager()) && !m.wrote(e)
}

func isSalts(name string) bool { return name == string(Default) || strings.HasPrefix(name, saltPrefix) }

// isByHand reports the entry of a command that people run.
func (e entry) isByHand() bool {
	return strings.HasPrefix(e.manager(), "kubectl") || e.manager() == Update || e.manager() == oldExtension
}
