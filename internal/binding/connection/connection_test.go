package connection

import (
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/tools/clientcmd/api"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/python"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/testkit"
)

func pairs(items ...any) (m python.Map) {
	for i := 0; i < len(items); i += 2 {
		m = append(m, python.Entry{Key: items[i], Value: items[i+1]})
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

func chosen(t *testing.T, given, configured python.Map, environment variableSet) (kube.Settings, error) {
	args, err := salt.Bind(Keywords, given)
	testkit.Must(t, err)
	found, err := gather(args, configured, func(name string) string { return environment[name] })
	if err != nil {
		return kube.Settings{}, err
	}
	return found.settings()
}

// kubeconfigWith writes one whose contexts lead to the hosts that are paired with them.
func kubeconfigWith(t *testing.T, contextsAndHosts ...string) string {
	file := api.NewConfig()
	for pair := range slices.Chunk(contextsAndHosts, 2) {
		file.Contexts[pair[0]], file.Clusters[pair[0]] = &api.Context{Cluster: pair[0]}, &api.Cluster{Server: "https://" + pair[1]}
		file.CurrentContext = pair[0]
	}
	path := filepath.Join(t.TempDir(), "config")
	testkit.Must(t, clientcmd.WriteToFile(*file, path))
	return path
}

func sending(header string) kube.Credentials { return kube.Credentials{Authorization: header} }

func TestEachSettingComesFromTheFirstPlaceThatHasIt(t *testing.T) {
	type want = kube.Settings
	top, env := kubeconfigWith(t, "top", "a", "given", "b", "sibling", "c"), kubeconfigWith(t, "env", "A:443/", "given", "b", "sibling", "c")
	configured := slices.Concat(pairs("kubernetes.kubeconfig", top), configured[1:])
	files := variableSet{"KUBECONFIG": env, "K8S_AUTH_KUBECONFIG": "/later", "KUBE_CTX": "env"}
	hostile := variableSet{"KUBECONFIG": "/env", "K8S_AUTH_API_KEY": "env-key", "K8S_AUTH_VERIFY_SSL": "OFF"}
	for _, c := range []struct {
		given       python.Map
		environment variableSet
		want        want
	}{
		{nil, nil, want{Kubeconfig: top, Context: "top"}},
		{nil, inPod, want{Kubeconfig: top, Context: "top"}},
		{pairs("cluster", "default"), nil, want{Kubeconfig: top, Context: "top"}},
		{nil, files, want{Kubeconfig: env, Context: "env"}},
		{pairs("context", "given"), files, want{Kubeconfig: env, Context: "given"}},
		{pairs("cluster", "own"), files, want{Kubeconfig: "/own"}},
		{pairs("cluster", "sibling"), files, want{Kubeconfig: env, Context: "sibling"}},
		{pairs("cluster", "by-host"), hostile, want{Host: "https://elsewhere"}},
		{pairs("kubeconfig_data", "e30="), files, want{KubeconfigData: []byte("{}"), Context: "env"}},
		{pairs("in_cluster", "Yes"), files, want{}},
		{pairs("kubeconfig", ""), inPod, want{}},
		{pairs("host", "h", "api_key", "k\n", "api_key_prefix", "Token"), nil, want{Host: "h", Credentials: sending("Token k")}},
		{pairs("host", "h", "username", "u", "password", "p"), nil, want{Host: "h", Credentials: kube.Credentials{Username: "u", Password: "p"}}},
		{pairs("host", "h"), hostile, want{Host: "h", VerifySSL: new(false), HasWithheldCredentials: true}},
	} {
		c.want.PersistConfig = true
		if got, err := chosen(t, c.given, configured, c.environment); err != nil || !reflect.DeepEqual(got, c.want) {
			t.Errorf("%v in %v gave %+v, %v", c.given, c.environment, got, err)
		}
	}
}

func TestEnvironmentThatLeadsToAnotherServerIsRefused(t *testing.T) {
	top, other := kubeconfigWith(t, "prod", "prod", "dev", "dev"), kubeconfigWith(t, "prod", "laptop")
	byFile := pairs("kubernetes.kubeconfig", top, "kubernetes.context", "prod")
	for _, c := range []struct {
		configured  python.Map
		environment variableSet
		want        []string
	}{
		{byFile, variableSet{"KUBECONFIG": other}, []string{"KUBECONFIG: https://laptop", other, "the settings: https://prod", top}},
		{byFile, variableSet{"KUBE_CTX": "dev"}, []string{"KUBE_CTX: https://dev", "the settings: https://prod"}},
		{byFile, variableSet{"K8S_AUTH_HOST": "laptop"}, []string{"K8S_AUTH_HOST: https://laptop", "the settings: https://prod"}},
		{byFile, variableSet{"KUBECONFIG": kubeconfigWith(t, "mine", "laptop")}, []string{`context "prod" does not exist`, "the settings: https://prod"}},
		{pairs("kubernetes.host", "prod"), variableSet{"KUBECONFIG": other}, []string{"KUBECONFIG: https://laptop", "the settings: https://prod (host)"}},
	} {
		_, err := chosen(t, nil, c.configured, c.environment)
		testkit.WantError(t, err, c.want...)
	}
	for _, c := range []struct {
		given, configured python.Map
		environment       variableSet
	}{
		{nil, nil, variableSet{"KUBECONFIG": other}},
		{nil, byFile[:1], variableSet{"KUBE_CTX": "dev"}},
		{nil, byFile[1:], variableSet{"KUBECONFIG": other}},
		{pairs("kubeconfig", top), byFile, variableSet{"KUBECONFIG": other}},
	} {
		_, err := chosen(t, c.given, c.configured, c.environment)
		testkit.Must(t, err)
	}
}

func TestCredentialsGoOnlyToTheServerThatTheyWereSetFor(t *testing.T) {
	file := kubeconfigWith(t, "eu", "eu", "us", "us")
	configured := pairs("kubernetes.host", "top", "kubernetes.api_key", "top-key",
		"kubernetes.proxy", "http://proxy", "kubernetes.proxy_headers", pairs("Proxy-Authorization", "Basic x"),
		"kubernetes.clusters", pairs("eu", pairs("kubeconfig", file, "context", "eu", "api_key", "eu-key"), "us", pairs("host", "us", "api_key", "us-key")))
	for _, c := range []struct {
		given python.Map
		want  kube.Credentials
	}{
		{nil, sending("Bearer top-key")},
		{pairs("host", "https://TOP:443/"), sending("Bearer top-key")},
		{pairs("host", "other"), sending("")},
		{pairs("host", "http://top"), sending("")},
		{pairs("host", "other", "api_key", "mine"), sending("Bearer mine")},
		{pairs("cluster", "eu", "context", "eu"), sending("Bearer eu-key")},
		{pairs("cluster", "eu", "context", "us"), sending("")},
		{pairs("cluster", "us", "host", "other"), sending("")},
	} {
		if got, err := chosen(t, c.given, configured, nil); err != nil || got.Credentials != c.want {
			t.Errorf("%v gave %+v, %v", c.given, got.Credentials, err)
		}
	}
	inShell := variableSet{"K8S_AUTH_HOST": "other"}
	for host, want := range map[string]kube.Credentials{"top": sending("Bearer top-key"), "other": sending("")} {
		if got, err := chosen(t, pairs("host", host), configured, inShell); err != nil || got.Credentials != want {
			t.Errorf("%s, beside another in the environment, gets %+v, %v", host, got.Credentials, err)
		}
	}
	for proxy, count := range map[string]int{"http://proxy": 1, "http://other": 0} {
		if got, _ := chosen(t, pairs("proxy", proxy), configured, nil); len(got.Proxy.Headers) != count {
			t.Errorf("%s gets the headers %v", proxy, got.Proxy.Headers)
		}
	}
}

func TestUnusableAliasNeverFallsBackToAnotherCluster(t *testing.T) {
	for alias, want := range map[string]string{
		"unrendered": "'kubeconfig' must not be None",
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
	for want, c := range map[string]struct{ given, configured python.Map }{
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
