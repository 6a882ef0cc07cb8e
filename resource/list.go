package resource

import (
	"context"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/python"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
)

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
