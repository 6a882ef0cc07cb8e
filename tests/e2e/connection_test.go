package e2e

import (
	"net/http"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/testkit"
)

const defaultAccount = "system:serviceaccount:default:default"

// byHost returns the arguments for the cluster's server, without any credentials.
func byHost() kw {
	return kw{"host": "https://" + cluster().address, "ca_cert": filepath.Join(cluster().home, "ca.pem")}
}

// tokenOfDefaultAccount returns the argument "api_key".
func (e *env) tokenOfDefaultAccount() kw {
	return kw{"api_key": e.api("POST", e.in("default").pathOf("sa", "default")+"/token", M{}).Text("status.token")}
}

// caller returns whom the server takes a caller without rights for.
func (e *env) caller(settings ...kw) string {
	e.Helper()
	message := e.refused("nodes", merged(settings...))
	e.contains(message, "Forbidden")
	return regexp.MustCompile(`User "(.*?)"`).FindStringSubmatch(message)[1]
}

// withoutCluster returns an env whose minion has no settings for one.
func (e *env) withoutCluster() *env {
	e.set("kubernetes.kubeconfig", omit)
	e.set("kubernetes.context", omit)
	return e
}

// refusingServer refuses everyone. It returns the argument "host", and the credentials that it gets.
func (e *env) refusingServer() (kw, *record[string]) {
	seen := &record[string]{}
	return kw{"host": e.serveTLS("127.0.0.1", func(w http.ResponseWriter, r *http.Request) {
		seen.add(r.Header.Get("Authorization"))
		page(http.StatusUnauthorized)(w, r)
	})}, seen
}

func (e *env) unreachableKubeconfig() string {
	return e.writeKubeconfig(M{"server": "https://" + e.closedPort()}, M{})
}

func TestTokenIdentifiesTheCaller(t *testing.T) {
	e := setup(t).with(byHost())
	e.equal(e.caller(), "system:anonymous")
	e.equal(e.caller(e.tokenOfDefaultAccount()), defaultAccount)
	message := e.refused("ping", kw{"api_key": "a-wrong-token"})
	e.contains(message, "Unauthorized")
	e.lacks(message, "a-wrong-token")
}

func TestEnvironmentGivesServerAndToken(t *testing.T) {
	e := setupAlone(t).withoutCluster()
	t.Setenv("K8S_AUTH_HOST", textOf(byHost()["host"]))
	t.Setenv("K8S_AUTH_SSL_CA_CERT", textOf(byHost()["ca_cert"]))
	t.Setenv("K8S_AUTH_API_KEY", textOf(e.tokenOfDefaultAccount()["api_key"]))
	e.equal(e.caller(), defaultAccount)
}

func TestCredentialsThatKubernetesItselfLacksAreSent(t *testing.T) {
	e := setup(t)
	for header, credentials := range map[string]kw{
		"Basic bWU6czNjcjp0": {"username": "me", "password": "s3cr:t"},
		"Token abcd1234":     {"api_key": "abcd1234", "api_key_prefix": "Token"},
	} {
		server, seen := e.refusingServer()
		e.refused("ping", byHost(), server, credentials)
		e.equal(seen.all(), L{header})
	}
}

func TestCredentialsGoOnlyToTheirOwnServer(t *testing.T) {
	e := setup(t).withoutCluster()
	for name, value := range merged(byHost(), e.tokenOfDefaultAccount()) {
		e.set("kubernetes."+name, value)
	}
	e.equal(L{e.caller(), e.caller(byHost())}, L{defaultAccount, defaultAccount})
	server, seen := e.refusingServer()
	e.refused("ping", byHost(), server)
	e.equal(seen.all(), L{""})
}

func TestServersCertificateIsVerifiedUnlessThatIsTurnedOff(t *testing.T) {
	e := setup(t).with(kw{"host": byHost()["host"]})
	e.contains(e.refused("ping", e.tokenOfDefaultAccount()), "unknown authority")
	e.equal(e.caller(e.tokenOfDefaultAccount(), kw{"verify_ssl": "No"}), defaultAccount)
}

func TestCallerCanImpersonateAUserAndGroups(t *testing.T) {
	e := setup(t).with(kw{"impersonate": "someone"})
	e.equal(e.caller(), "someone")
	e.contains(e.call("namespaces", kw{"impersonate_groups": L{"system:masters"}}), `"default"`)
}

func TestProxyIsTakenUnlessTheServerIsExcepted(t *testing.T) {
	e := setup(t)
	url, seen := e.tunnel(time.Minute)
	ip, _, _ := strings.Cut(cluster().address, ":")
	e.equal(e.call("ping", kw{"proxy": url, "no_proxy": "a," + ip}), true)
	e.empty(seen.all())
	e.equal(e.call("ping", kw{"proxy": url, "proxy_headers": M{"X-Team": "ops"}}), true)
	e.length(seen.all(), 1)
	e.equal(seen.all()[0].Get("X-Team"), "ops")
}

func TestStreamsTakeTheProxyToo(t *testing.T) {
	e := setup(t).withPodX()
	url, seen := e.tunnel(time.Minute)
	const login = "Basic bWU6c2VjcmV0"
	proxied := kw{"proxy": url, "proxy_headers": M{"Proxy-Authorization": login}}
	ran := e.callMap("exec", "x", "hostname", proxied, kw{"container": "main"}) // so that the Pod is not read
	e.equal(ran["stdout"], "x\n")
	streams := 1
	if !e.serverHas(execsOverWebSocket) {
		streams = 2
	}
	e.length(seen.all(), streams)
	for _, header := range seen.all() {
		e.equal(header.Get("Proxy-Authorization"), login)
	}
}

func TestRequestTimeoutEndsARequest(t *testing.T) {
	e := setup(t)
	url := e.silentServer()
	e.contains(e.refused("ping", kw{"host": url, "request_timeout": 0.2}), url+" has not answered after 0.2s")
}

func TestQPSSpacesAJobsRequestsAfterTheBurst(t *testing.T) {
	e, p := setup(t).inOneJob().with(kw{"qps": 1, "burst": 2}).proxied()
	start := time.Now()
	for _, name := range []string{"a", "b", "c", "d"} {
		e.unchanged(e.state("configmap_absent", kw{"name": name}))
	}
	e.that(time.Since(start) >= time.Duration(len(p.seen())-2)*time.Second && len(p.seen()) >= 4, p.seen())
}

func TestStrictWantsAContext(t *testing.T) {
	e := setup(t)
	e.set("kubernetes.context", omit)
	e.set("kubernetes.strict", true)
	e.contains(e.refused("ping"), "kubernetes.strict forbids")
	e.equal(e.call("ping", kw{"context": "test"}), true)
}

func TestOutageIsOneErrorAndNeverAbsence(t *testing.T) {
	e := setup(t)
	e = e.with(kw{"kubeconfig": e.unreachableKubeconfig()})
	for _, r := range []result{
		e.present(configMaps("c", 9)), e.absent(configMaps("c", 9)),
		e.state("configmap_present"), e.state("configmap_present", preview),
		e.state("configmap_absent"), e.state("configmap_absent", preview),
	} {
		e.empty(e.failed(r).Changes)
		e.equal(strings.Count(r.Comment, "connection refused"), 1)
	}
}

func TestArgumentSettlesAClashOfEnvironmentAndSetting(t *testing.T) {
	e := setupAlone(t)
	e.equal(e.call("ping"), true)
	t.Setenv("KUBECONFIG", e.unreachableKubeconfig())
	e.contains(e.refused("ping"), "lead to different servers")
	e.equal(e.call("ping", kw{"kubeconfig": cluster().admin}), true)
}

func TestCallNeverFallsBackToTheConfiguredCluster(t *testing.T) {
	e := setup(t)
	for fragment, arguments := range map[string]kw{
		"kubernetes.kubeconfig: /path":        {"kubeconfig": "", "host": "", "in_cluster": false},
		"no such file":                        {"kubeconfig": "/no/such/file"},
		"must be a kubeconfig file in base64": {"kubeconfig_data": "not base64!"},
		"nope":                                {"context": "nope"},
		"Unknown kubernetes cluster alias":    {"cluster": "nope"},
		"not found on PATH\nask us":           {"exec": M{"command": "nope", "install_hint": "ask us"}},
	} {
		_, err := e.try("ping", arguments)
		testkit.WantError(t, err, fragment)
	}
}

func TestKubeconfigWithSeveralContextsNeedsOneNamed(t *testing.T) {
	e := setup(t).withoutCluster()
	config := y(e.readFile(e.kubeconfigFor("someone")))
	config["contexts"] = append(config.List("contexts"), config.Map("contexts.0").With("name", "other"))
	e.set("kubernetes.kubeconfig", e.path(e.write("two.kubeconfig", config)))
	e.contains(e.refused("namespaces"), "set 'context' to one of: other, test")
	e.equal(e.caller(kw{"context": "other"}), "someone")
}
