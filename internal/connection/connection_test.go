package connection

import (
	"testing"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/cluster"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/testkit"
)

func pairs(items ...any) (m salt.Map) {
	for i := 0; i < len(items); i += 2 {
		m = append(m, salt.Entry{Key: items[i], Value: items[i+1]})
	}
	return m
}

var configured = pairs("kubernetes.kubeconfig", "/top", "kubernetes.context", "top", "kubernetes.clusters", pairs(
	"own", pairs("kubeconfig", "/own"),
	"sibling", pairs("kubernetes.context", "sibling"),
	"by-host", pairs("host", "https://elsewhere"),
	"empty", nil,
))

func chosen(t *testing.T, given salt.Map, environment map[string]string) (cluster.Settings, error) {
	args, err := salt.Bind(Keywords, given)
	testkit.Must(t, err)
	return choose(args, configured, func(name string) string { return environment[name] })
}

func TestEachSettingComesFromTheFirstPlaceThatHasIt(t *testing.T) {
	environment := map[string]string{"KUBECONFIG": "/env", "K8S_AUTH_KUBECONFIG": "/later", "KUBE_CTX": "env"}
	for _, c := range []struct {
		given               salt.Map
		environment         map[string]string
		kubeconfig, context string
	}{
		{nil, nil, "/top", "top"},
		{pairs("cluster", "default"), nil, "/top", "top"},
		{nil, environment, "/env", "env"},
		{pairs("context", "given"), environment, "/env", "given"},
		{pairs("cluster", "own"), environment, "/own", ""},
		{pairs("cluster", "sibling"), environment, "/env", "sibling"},
	} {
		got, err := chosen(t, c.given, c.environment)
		if err != nil || got != (cluster.Settings{Kubeconfig: c.kubeconfig, Context: c.context}) {
			t.Errorf("%v in %v gave %+v, %v", c.given, c.environment, got, err)
		}
	}
}

func TestUnusableAliasNeverFallsBackToTheTopLevel(t *testing.T) {
	for alias, want := range map[string]string{
		"by-host": "no cluster is configured",
		"empty":   "has no settings",
		"nope":    "known are: default, own, sibling",
	} {
		_, err := chosen(t, pairs("cluster", alias), nil)
		testkit.WantError(t, err, want)
	}
}
