// Package e2e tests the functions and states on a real API server, without Salt.
//
// A test calls them as the shim does, in this process. The files named harness_*
// stand in for the minion, and give access to the cluster. What needs Salt itself,
// such as templates, requisites and pillar, is tested with pytest.
package e2e

import (
	"flag"
	"io"
	"log"
	"os"
	"strings"
	"testing"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/chart"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/plugin"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/plugin/helm"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/plugin/kustomize"
)

// parallel is the default of -parallel. It exceeds the number of cores, since tests mostly wait.
const parallel = "10"

func TestMain(m *testing.M) {
	log.SetOutput(io.Discard)
	// The bridge runs its own executable as each built-in plugin.
	if len(os.Args) == 3 && os.Args[1] == "plugin" {
		plugin.Serve(map[string]plugin.Renderer{
			source.Helm: helm.Render, source.Kustomize: kustomize.Render, source.HelmRelease: chart.RenderRelease,
		}[os.Args[2]])
		return
	}
	// These beat the minion's settings, and would lead to somebody's own cluster.
	for _, variable := range os.Environ() {
		if strings.HasPrefix(variable, "KUBE") || strings.HasPrefix(variable, "K8S_AUTH_") {
			name, _, _ := strings.Cut(variable, "=")
			check(os.Unsetenv(name))
		}
	}
	check(flag.Set("test.parallel", parallel))
	os.Exit(m.Run())
}

// check is for errors that only a mistake in the test's own code can cause.
func check(err error) {
	if err != nil {
		panic(err)
	}
}
