// Package resource makes Kubernetes objects into Salt resources, which a job
// can target like minions: their IDs, their discovery, their grains and the
// functions that act on them. It knows nothing of the wire.
package resource

import (
	"context"
	"slices"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/python"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
)

// Functions returns the hooks, and the functions of resources. Those are made
// from ofMinions, the execution functions.
func Functions(ofMinions []salt.Function) []salt.Function {
	bound := boundFunctions(ofMinions)
	return slices.Concat([]salt.Function{discoverHook, watchHook, listFunction}, resourceForms(bound),
		kuberesourceFunctions(bound))
}

var withGrains = salt.Flag("grains", "Return a map from each ID to its grains.")

var listFunction = salt.Function{
	Loader: salt.Modules,
	Name:   "kubernetes.resources",
	Doc: `Return the IDs of the resources that this minion has registered.

If it has none because discovery failed, the call fails with the reason.`,
	Example:   "salt '*' kubernetes.resources",
	Params:    salt.List(withGrains),
	Strict:    true,
	Effect:    salt.ReadOnly,
	Redaction: salt.ByField,
	Run: func(_ context.Context, call *salt.Call) (any, error) {
		registered, err := call.Ask("resources")
		if err != nil || withGrains.Of(call) {
			return registered, err
		}
		ids := []string{}
		for id := range registered.(python.Map).All() {
			ids = append(ids, id)
		}
		return ids, nil
	},
}
