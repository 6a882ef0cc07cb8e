package e2e

import (
	"net/http"
	"slices"
	"strings"
	"testing"
)

// callsAbout returns arguments by function.
func callsAbout(name, namespace string) map[string]kw {
	manifest := configMap(name).With("metadata.namespace", namespace)
	address := func(more string) kw { return merged(kw{"name": name, "namespace": namespace}, kw(y(more))) }
	return map[string]kw{
		"show_configmap":   address("{}"),
		"delete_configmap": address("{}"),
		"create_configmap": address("data: {a: b}"),
		"patch_configmap":  address("patch: {data: {a: b}}"),
		"get_object":       address("{api_version: v1, kind: ConfigMap}"),
		"exists":           address("kind: ConfigMap"),
		"patch_object":     address("{kind: ConfigMap, patch: [], patch_type: json}"),
		"wait_for":         address("{kind: ConfigMap, jsonpath: .data, timeout: 0.01}"),
		"apply":            {"manifest": manifest, "namespace": omit, "dry_run": true},
		"delete_manifest":  {"manifest": manifest, "namespace": omit},
		"scale":            address("{kind: deployment, replicas: 0}"),
		"logs":             address("{}"),
		"exec":             address("command: 'true'"),
		"create_token":     address("{}"),
		"delete_app":       address("{}"),
		"helm_test":        address("{}"),
		"helm_history":     address("{}"),
	}
}

func isNothing(value any) bool {
	return slices.Contains([]string{"null", "false", "[]", "{}", `""`}, toJSON(value))
}

func TestOddNameReachesNoOtherAddress(t *testing.T) {
	odd := named("", " ", ".", "..", "../secrets", "a/b", "/", "a?watch=true", "a#b", "%2e%2e", "a,b", "*")
	each(t, odd, func(e *env, word string) {
		e.create(configMap("a"))
		e, p := e.inOneJob().proxied()
		p.follow(always(func(w http.ResponseWriter, r *http.Request) {
			e.checkAddress(r)
			forward(w, r)
		}, anyRequest))
		for _, calls := range []map[string]kw{callsAbout(word, e.ns), callsAbout("a", word)} {
			for function, arguments := range calls {
				returned, _ := e.try(function, arguments) // a refusal is as good
				e.that(isNothing(returned), function, arguments, returned)
			}
		}
		e.equal(e.live("configmap", "a")["data"], M{"key": "value"})
	})
}

// checkAddress accepts discovery, and requests for one object in a namespace that is no Secret.
func (e *env) checkAddress(r *http.Request) {
	steps := strings.Split(strings.TrimPrefix(strings.TrimPrefix(r.URL.EscapedPath(), "/apis/apps"), "/api"), "/")
	steps = steps[min(2, len(steps)):]
	if r.Method != "POST" && !strings.Contains(r.URL.RawQuery, "fieldSelector") {
		e.that(slices.Contains([]int{0, 4, 5}, len(steps)), r.RequestURI)
	}
	e.that(len(steps) == 0 || steps[0] == "namespaces" && steps[2] != "secrets", r.RequestURI)
	e.that(!slices.ContainsFunc(steps, func(s string) bool { return s == "" || s == "." || s == ".." }), r.RequestURI)
}
