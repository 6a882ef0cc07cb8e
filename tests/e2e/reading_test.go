package e2e

import (
	"encoding/base64"
	"slices"
	"strings"
	"testing"
)

func TestKindsAreNamedAsForKubectl(t *testing.T) {
	e := setup(t)
	short, group := "w"+e.ns, e.ns+".example.com"
	e.changed(e.present(L{deployment("web", 0), crd(e.ns).With("spec.names.shortNames", L{short}), crd(e.ns + "b"),
		widget(e.ns)}))
	oneJob := e.inOneJob()
	for _, kind := range []string{"deploy", "Deployment", "deployments.apps", "deployment.v1.apps"} {
		listed := oneJob.callList("list_objects", kind)
		e.equal(pluck(listed, "kind"), L{"Deployment"})
		e.differs(at(listed, "0.status"), nil)
	}
	e.length(oneJob.callList("list_objects", short), 1)
	e.length(oneJob.callList("list_objects", widgets(e.ns)), 1)
	e.length(oneJob.callList("list_objects", "widgets", kw{"api_version": group + "/v1"}), 1)
	e.create(object("v1", "Event", "one", y("involvedObject: {namespace: %s}", e.ns)))
	ours := kw{"all_namespaces": true, "field_selector": "metadata.namespace=" + e.ns}
	e.equal(slices.Compact(pluck(oneJob.callList("list_objects", "events", ours), "apiVersion")), L{"v1"})
	e.contains(oneJob.refused("list_objects", "Widget"), "ambiguous; set api_version")

	found := e.callList("api_resources", group)
	e.equal(L{pluck(found, "name"), pluck(found, "short_names")}, L{L{"widgets"}, L{L{short}}})
	e.contains(pluck(e.callList("api_resources", "", false), "name"), `"nodes"`)
}

func TestListTakesSelectors(t *testing.T) {
	e := setup(t)
	e.present(L{configMap("a").With("metadata.labels.x", e.ns), configMap("b")})
	name, none := kw{"jsonpath": ".metadata.name"}, kw{"label_selector": "x=none"}
	e.equal(e.call("list_objects", "cm", kw{"label_selector": M{"x": e.ns}}, name), L{"a"})
	e.equal(e.call("list_objects", "cm", kw{"field_selector": "metadata.name=b"}, name), L{"b"})
	everywhere := kw{"all_namespaces": true, "namespace": "default", "label_selector": "x=" + e.ns}
	e.equal(e.call("list_objects", "cm", everywhere, kw{"jsonpath": "{.items[0].metadata.name}"}), "a")
	e.equal(e.call("list_objects", "cm", everywhere, kw{"jsonpath": "{$.items[0].metadata.name}"}), "a")
	e.equal(e.call("list_objects", "cm", none), L{})
	e.contains(e.refused("list_objects", "cm", none, name), "matches nothing in the 0 configmaps")
	e.equal(e.call("list_objects", "cm", none, name, kw{"default": L{}}), L{})
}

func TestJSONPathGivesOneValueOrAnError(t *testing.T) {
	e := setup(t)
	web := object("v1", "Service", "web", y("spec: {ports: [{name: http, port: 80}, {name: admin, port: 81}]}"))
	e.present(L{web, secret("one", "key", "pässword")})
	e.equal(e.call("get_object", "v1", "Secret", "one", kw{"jsonpath": ".data.key", "decode": true}), "pässword")

	e = e.with(kw{"api_version": "v1", "kind": "Service", "name": "web"})
	pick, missing := func(path string) kw { return kw{"jsonpath": path} }, kw{"name": "missing"}
	e.equal(e.call("get_object", pick(".spec.ports[?(@.name=='admin')].port")), 81)
	e.equal(e.call("get_object", pick("{.spec.ports[*].port}")), L{80, 81})
	e.equal(e.call("get_object", pick("http://{.metadata.name}:{.spec.ports[0].port}")), "http://web:80")
	e.equal(e.call("get_object", pick(".status.loadBalancer.ingress[0].ip"), kw{"default": nil}), nil)
	e.equal(e.call("get_object", pick(".spec.type"), missing, kw{"default": "none"}), "none")
	e.contains(e.refused("get_object", pick("{.metadata.name}:{.spec.nothing}")),
		"matches nothing in Service "+e.ns+"/web")
	e.contains(e.refused("get_object", pick(".spec.type"), missing), "not found")
	e.contains(e.invalid("get_object", pick("{.spec[")), "malformed")
	e.contains(e.invalid("get_object", pick(".spec.ports[?(@.port=='80')].name"), kw{"default": ""}),
		"none around a number")
}

func TestExistsNeverTakesTroubleForAbsence(t *testing.T) {
	e := setup(t)
	e.equal(e.call("exists", "gadgets.example.com", "one"), false)
	e.contains(e.refused("exists", "secert", "one"), "did you mean Secret")
	e.contains(e.refused("exists", "depoy", "one"), "did you mean Deployment")
	e.contains(e.refused("exists", "secret", "one", kw{"kubeconfig": e.kubeconfigFor(e.ns)}), "forbidden")
}

func TestTokenIsAskedForAndWorks(t *testing.T) {
	e := setup(t)
	e.present(object("v1", "ServiceAccount", "ci"))
	token := textOf(e.call("create_token", "ci", kw{"audiences": L{"vault"}, "lifetime": "2h"}))
	payload, err := base64.RawURLEncoding.DecodeString(strings.Split(token, ".")[1])
	e.must(err)
	claims := fromJSON(payload).(M)
	e.equal(L{claims["aud"], as[int](e, claims["exp"]) - as[int](e, claims["iat"])}, L{L{"vault"}, 7200})
	review := e.create(object("authentication.k8s.io/v1", "TokenReview", "it").
		With("spec.token", e.call("create_token", "ci")))
	e.equal(review.At("status.user.username"), "system:serviceaccount:"+e.ns+":ci")
	e.contains(e.refused("create_token", "ci", kw{"lifetime": 60}), "10 minutes")
	e.contains(e.refused("create_token", "missing"), "ServiceAccount "+e.ns+"/missing not found")
}

func TestCanIAsksTheAuthorizer(t *testing.T) {
	e := setup(t)
	e.create(
		object(rbac, "Role", "it", y(`
			rules:
			- {apiGroups: [""], verbs: [get], resources: [pods/log]}
			- {apiGroups: [apps], verbs: [get], resources: [deployments]}`)),
		object(rbac, "RoleBinding", "it", y(`
			roleRef: {kind: Role, name: it}
			subjects: [{kind: User, name: %s}, {kind: Group, name: "system:serviceaccounts:%[1]s"}]`, e.ns)))
	e.waitForRight(e.ns, "get", "pods/log")
	own := kw{"kubeconfig": e.kubeconfigFor(e.ns)}
	for asked, isAllowed := range map[[2]string]bool{
		{"get", "pods/log"}: true, {"get", "deploy"}: true, {"get", "/healthz"}: true,
		{"get", "pods"}: false, {"delete", "deploy"}: false, {"*", "*"}: false,
	} {
		e.equal(L{asked, e.call("can_i", asked[0], asked[1], own)}, L{asked, isAllowed})
	}
	e.equal(e.call("can_i", "get", "deploy", own, kw{"all_namespaces": true}), false)
	e.equal(e.call("can_i", "get", "deploy", kw{"service_account": "any"}), true)
	e.equal(e.call("can_i", "impersonate", "users"), true)
	e.equal(e.call("can_i", "get", "deploy", kw{"as_user": "nobody"}), false)
	e.contains(e.invalid("can_i", "get", "deploy", kw{"whom": "nobody"}), "no argument 'whom'")
}

func TestEventsHideWhatAProbePrintsOfASecret(t *testing.T) {
	e := setup(t).needsNode()
	sick := pod("one").With("spec.containers.0.envFrom", L{y("secretRef: {name: one}")}).
		With("spec.containers.0.readinessProbe",
			y(`{exec: {command: [sh, -c, "echo no $key; false"]}, periodSeconds: 1}`))
	e.present(L{secret("one", "key", "probed-4711"), sick, deployment("web", 0)})
	warnings := func(user kw) L { return e.callList("events", "pod", "one", kw{"type": "warning"}, user) }
	e.eventually("the probe", func() bool { return len(warnings(nil)) > 0 })
	seen := warnings(nil)
	e.equal(L{pluck(seen, "object"), pluck(seen, "reason")}, L{L{"Pod " + e.ns + "/one"}, L{"Unhealthy"}})
	e.contains(at(seen, "0.message"), "no <hidden>")
	for rights, unread := range map[string]string{"events": "its Pod", "events,pods": "the Secret one"} {
		e.equal(pluck(warnings(e.userWhoMay("get,list "+rights)), "message"),
			L{"<hidden>, as it may quote a Secret and " + unread + " cannot be read"})
	}
	e.matches(toJSON(pluck(e.callList("events"), "reason")), `"Scheduled".*"Unhealthy"`)
	e.equal(e.call("events", "deploy", "one"), L{})
	e.that(len(e.callList("events", "node")) > 0)
}
