package e2e

import (
	"slices"
	"testing"
)

func (e *env) createFromSpec(kind string, spec any) M {
	e.Helper()
	return e.callMap("create_"+kind, "it", kw{"metadata": M{}, "spec": spec})
}

func TestBadSpecIsNamedByFunctionAndState(t *testing.T) {
	e := setup(t)
	template := deployment("web", 0).Map("spec.template")
	cron := M{"job_template": M{"spec": M{"template": template}}}
	for _, c := range []struct {
		kind     string
		spec     M
		fragment string
	}{
		{"service", y("{ports: [80], sesion_affinity: None}"), "sesion_affinity"},
		{"service", y("ports: [{port: 80, targetport2: 1}]"), "targetport2"},
		{"service", y("ports: [http]"), "spec.ports[0].port must be a whole number"},
		{"service", y("{cluster_ip: None, clusterIP: None}"), "is given twice"},
		{"job", M{"template": M{"spec": template.Map("spec").With("restart_policy", "Always")}}, "restartPolicy"},
		{"cron_job", cron, "must include 'schedule'"},
		{"cron_job", cron.With("concurrency_policy", "Often"), "Invalid concurrency_policy"},
		{"persistent_volume", y("access_modes: [ReadOnlyMany]"), "must include 'capacity'"},
		{"persistent_volume_claim", y("access_modes: [ReadOnlyMany]"), "must include 'resources'"},
		{"pod_disruption_budget", y("{min_available: 1, max_unavailable: 1}"), "cannot include both"},
	} {
		e.contains(e.refused("create_"+c.kind, "it", kw{"metadata": M{}, "spec": c.spec}), c.fragment)
		e.empty(e.failed(e.state(c.kind+"_present", kw{"spec": c.spec}, preview), c.fragment).Changes)
	}
}

func TestErrorsThatCallersMatchAreKept(t *testing.T) {
	e := setup(t)
	e.contains(e.refused("create_namespace", "Not_Valid"), "Invalid")
	e.contains(e.refused("delete_namespace", "kube-system"), "Forbidden")
	e.createFromSpec("role_binding", y("role_ref: {kind: Role, name: a}"))
	e.contains(e.refused("replace_role_binding", "it", kw{"spec": y("role_ref: {kind: Role, name: b}")}),
		"roleRef is immutable")
}

func TestWhatIsLeftOutIsFilledInAndValuesAreConverted(t *testing.T) {
	e := setup(t)
	made := e.createFromSpec("deployment", y(`
		replicas: "0"
		template:
		  metadata: {labels: {app_name: web}}
		  spec:
		    containers: [{name: main, image: %q, ports: [{container_port: "80"}], resources: {requests: {cpu: 0.01}}}]`, image))
	e.equal(made.At("spec.selector"), y("matchLabels: {app_name: web}"))
	e.equal(made.At(container+".ports.0.containerPort"), 80)
	e.equal(made.At(container+".resources"), y("requests: {cpu: 10m}"))
	e.lacks(made.Map("metadata").Keys(), "annotations", "labels")
	patched := e.callMap("patch_deployment", "it", e.ns, y("spec: {revision_history_limit: 3}"))
	e.equal(patched.At("spec.revisionHistoryLimit"), 3)
}

func TestRefusedSecretIsNotEchoed(t *testing.T) {
	each(t, map[string]kw{"create": nil, "replace": {"data": nil}, "patch": nil}, func(e *env, blank kw) {
		if e.caseName() != "create" {
			e.call("create_secret", "it", e.ns, M{"old": "former-value!"})
		}
		source := e.write("refused.json", y("{kind: Secret, data: {new: present-value!}, shade: red}"))
		message := e.refused(e.caseName()+"_secret", "it", kw{"source": source}, blank)
		e.contains(message, "shade")
		e.lacks(message, "former-value!", "present-value!", toBase64("former-value!"), toBase64("present-value!"))
	})
}

func TestPatchObjectTakesEachKindOfPatch(t *testing.T) {
	e := setup(t)
	e.createFromSpec("deployment", deployment("web", 0)["spec"])
	withContainer := func(name string) M { return M{}.With(podSpec+".containers", L{M{"name": name, "image": image}}) }
	names := func(workload M) (sorted []string) {
		for _, name := range pluck(workload.List(podSpec+".containers"), "name") {
			sorted = append(sorted, textOf(name))
		}
		slices.Sort(sorted)
		return sorted
	}
	patch := func(body any, options kw) []string {
		return names(e.callMap("patch_object", "Deployment", "it", body, options))
	}
	e.equal(patch(withContainer("added"), nil), L{"added", "main"})
	e.equal(patch(withContainer("only"), kw{"patch_type": "json-merge"}), L{"only"})
	rename := M{"op": "replace", "path": "/spec/template/spec/containers/0/name", "value": "new"}
	e.equal(patch(L{rename}, kw{"patch_type": "json", "dry_run": true}), L{"new"})
	e.equal(names(e.callMap("show_deployment", "it")), L{"only"})
}

func TestClusterInfoHasVersionHealthAndGroups(t *testing.T) {
	e := setup(t)
	info := e.callMap("cluster_info")
	e.startsWith(info.Text("server_version.gitVersion"), "v1.")
	e.equal(info["healthz"], "ok")
	e.contains(info["api_groups"], `"apps"`)
}
