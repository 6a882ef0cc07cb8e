// Package resource makes Kubernetes objects into Salt resources, which a job
// can target like minions: their IDs, their discovery, their grains and the
// functions that act on them. It knows nothing of the wire.
package resource

import (
	"slices"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
)

// Functions returns the hooks, and the functions of resources. Those are made
// from ofMinions, the execution functions.
func Functions(ofMinions []salt.Function) []salt.Function {
	bound := boundFunctions(ofMinions)
	return slices.Concat([]salt.Function{discoverHook, watchHook, listFunction}, resourceForms(bound),
		kuberesourceFunctions(bound))
}
