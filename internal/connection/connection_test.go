package connection

import (
	"reflect"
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

var configured = pairs("kubernetes.kubeconfig", "/top", "kubernetes.context", "top", "kubernetes.api_key", "top-key",
	"kubernetes.clusters", pairs(
		"own", pairs("kubeconfig", "/own"),
		"sibling", pairs("kubernetes.context", "sibling"),
		"by-host", pairs("host", "https://elsewhere"),
		"empty", nil,
		"unrendered", pairs("kubeconfig", nil),
		"misspelt", pairs("server", "https://elsewhere"),
	))

type variableSet map[string]string

var inPod = variableSet{"KUBERNETES_SERVICE_HOST": "10.0.0.1", "KUBERNETES_SERVICE_PORT": "443"}

func chosen(t *testing.T, given, configured salt.Map, environment variableSet) (cluster.Settings, error) {
	args, err := salt.Bind(Keywords, given)
	testkit.Must(t, err)
	found, err := gather(args, configured, func(name string) string { return environment[name] })
	if err != nil {
		return cluster.Settings{}, err
	}
	return found.settings()
}

func TestEachSettingComesFromTheFirstPlaceThatHasIt(t *testing.T) {
	type want = cluster.Settings
	sending := func(header string) cluster.Credentials { return cluster.Credentials{Authorization: header} }
	files := variableSet{"KUBECONFIG": "/env", "K8S_AUTH_KUBECONFIG": "/later", "KUBE_CTX": "env"}
	hostile := variableSet{"KUBECONFIG": "/env", "K8S_AUTH_API_KEY": "env-key", "K8S_AUTH_VERIFY_SSL": "OFF"}
	for _, c := range []struct {
		given       salt.Map
		environment variableSet
		want        want
	}{
		{nil, nil, want{Kubeconfig: "/top", Context: "top"}},
		{nil, inPod, want{Kubeconfig: "/top", Context: "top"}},
		{pairs("cluster", "default"), nil, want{Kubeconfig: "/top", Context: "top"}},
		{nil, files, want{Kubeconfig: "/env", Context: "env"}},
		{pairs("context", "given"), files, want{Kubeconfig: "/env", Context: "given"}},
		{pairs("cluster", "own"), files, want{Kubeconfig: "/own"}},
		{pairs("cluster", "sibling"), files, want{Kubeconfig: "/env", Context: "sibling"}},
		{pairs("cluster", "by-host"), hostile, want{Host: "https://elsewhere"}},
		{pairs("kubeconfig_data", "e30="), files, want{KubeconfigData: []byte("{}"), Context: "env"}},
		{pairs("in_cluster", "Yes"), files, want{}},
		{pairs("kubeconfig", ""), inPod, want{}},
		{pairs("host", "h"), nil, want{Host: "h", Credentials: sending("Bearer top-key")}},
		{pairs("host", "h", "api_key", "k\n", "api_key_prefix", "Token"), nil, want{Host: "h", Credentials: sending("Token k")}},
		{pairs("host", "h", "username", "u", "password", "p"), nil, want{Host: "h", Credentials: cluster.Credentials{Username: "u", Password: "p"}}},
		{pairs("host", "h"), hostile, want{Host: "h", Credentials: sending("Bearer env-key"), VerifySSL: new(false)}},
	} {
		c.want.PersistConfig = true
		if got, err := chosen(t, c.given, configured, c.environment); err != nil || !reflect.DeepEqual(got, c.want) {
			t.Errorf("%v in %v gave %+v, %v", c.given, c.environment, got, err)
		}
	}
}

func TestUnusableAliasNeverFallsBackToAnotherCluster(t *testing.T) {
	for alias, want := range map[string]string{
		"unrendered": "no cluster is configured",
		"empty":      "has no settings",
		"":           "Unknown kubernetes cluster alias ''",
		"misspelt":   "unknown setting 'server'",
		"nope":       "known are: by-host, default, empty, misspelt, own, sibling, unrendered",
	} {
		_, err := chosen(t, pairs("cluster", alias), configured, inPod)
		testkit.WantError(t, err, want)
	}
}

func TestSettingsThatCannotBeMeant(t *testing.T) {
	for want, c := range map[string]struct{ given, configured salt.Map }{
		"kubernetes.kubeconfig: /path": {pairs("in_cluster", false), nil},
		"does not come from a kube":    {pairs("host", "h", "context", "c"), configured},
		"kubernetes.strict forbids":    {pairs("kubeconfig", "/k"), pairs("kubernetes.strict", true)},
		"'context' is empty":           {pairs("context", ""), configured},
		"needs a user":                 {pairs("impersonate_groups", []any{"ops"}), configured},
		"must be true or false":        {nil, pairs("kubernetes.verify_ssl", "perhaps")},
	} {
		_, err := chosen(t, c.given, c.configured, inPod)
		testkit.WantError(t, err, want)
	}
}
