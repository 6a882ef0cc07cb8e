package resource

import (
	"slices"
	"testing"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/modules"
)

func TestEveryBindingHasItsFunction(t *testing.T) {
	for name, b := range boundFunctions(modules.Functions()) {
		if b.function.Run == nil {
			t.Errorf("there is no kubernetes.%s", name)
		}
	}
}

func TestNoArgumentNamesAnotherObjectOrCluster(t *testing.T) {
	for _, f := range Functions(modules.Functions()) {
		if f.Loader != salt.Resources {
			continue
		}
		for _, p := range salt.List(f.Params, f.AllKeywords()) {
			isAddress := slices.Contains([]string{"name", "node_name", "namespace", "kind", "cluster", "context", "kubeconfig", "host", "exec"}, p.Name)
			if isAddress && (f.Name != "kuberesource_state.apply" || p.Name != "namespace") {
				t.Errorf("%s takes %s", f.Name, p.Name)
			}
		}
	}
}
