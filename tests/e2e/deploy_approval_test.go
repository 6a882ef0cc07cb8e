package e2e

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"
)

func (d *deployer) plan(given ...any) M {
	d.Helper()
	return d.callMap("plan", d.planArguments(given...))
}

func (d *deployer) digest(given ...any) string {
	d.Helper()
	return d.plan(given...).Text("digest")
}

func approving(digest string) kw { return kw{"approved_plan": digest} }

var deployApprovalCases = deployCases{
	"a plan has totals and each change, and a preview ends with the same totals": func(d *deployer) {
		d.deploy(mapOne, configMap("old"))
		set := L{mapOneWith("new"), secret("db", "password", canary), configMap("added")}
		var plan M
		d.noWrites(func() { plan = d.plan(set) })
		d.equal(plan["totals"], y("{create: 2, update: 1, replace: 0, delete: 1, hooks: 0}"))
		d.equal(plan.At("changes", d.mapKey("one")), M{"action": "update", "diff": "~ data.key: value -> new"})
		d.equal(plan.At("changes", d.mapKey("old")), M{"action": "delete"})
		d.equal(plan.At("changes", d.mapKey("added"), "content", "data"), M{"key": "value"})
		d.equal(plan["checked_by_server"], true)
		d.lacks(plan, canary, toBase64(canary))
		d.endsWith(d.attempt(set, preview).Comment, "\nPlan: 2 to create, 1 to update, 0 to replace, 1 to delete, 0 hooks to run")

		approved := approving(plan.Text("digest"))
		d.predicted(d.attempt(set, approved, preview))
		d.changed(d.via(d.otherMinion("second")).deploy(set, approved))
		d.unchanged(d.deploy(set, approved))
	},

	"a change in the source or in the cluster is refused, and named": func(d *deployer) {
		d.deploy(mapOne, configMap("two"), configMap("old"), secret("db", "password", canary))
		set := L{mapOneWith("new"), configMap("two"), secret("db", "password", canary)}
		approved := approving(d.digest(set))
		refuses := func(name string, given ...any) {
			d.Helper()
			d.noWrites(func() { d.contains(d.refusal(append(given, approved)...), "not the approved plan", name) })
		}
		refuses(byKind(d, "/one", "the chart"), mapOneWith("other"), set[1:])
		refuses(byKind(d, "/db", "the chart"), set[:2], secret("db", "password", liveCanary))
		refuses("the arguments", set, kw{"take_over": true})
		d.editMap("two", "edited")
		refuses("ConfigMap "+d.ns+"/two", set)
		d.lacks(d.refusal(set, approved), "/one", "/db")
		d.deploy(mapOne, configMap("two"), configMap("old"), secret("db", "password", canary), configMap("more"))
		refuses("another revision", set)
		d.contains(d.refusal(set, approving("plan1-abc")), "must be the whole digest")
		d.contains(d.refusal(set, kw{"approved_plan": nil}), "must not be None")
	},

	"it is checked under the lock": func(d *deployer) {
		d.deploy(mapOne, configMap("two"))
		set := L{mapOneWith("new"), configMap("two")}
		isOfLease := func(r request) bool { return r.Resource == "leases" }
		late := d.throughProxy(once(after(func() { d.editMap("two", "edited") }, forward), isOfLease))
		d.contains(late.refusal(set, approving(d.digest(set))), "not the approved plan", "/two")
		d.equal(d.dataOf("one"), M{"key": "value"})
	},

	"a status, an autoscaler, another's field and a reader change no digest": func(d *deployer) {
		d.deploy(mapOne, deployment("web", 1), loadBalancer("lb"), configMap("old"), kw{"wait": false})
		d.create(autoscalerOfWeb)
		set := []any{mapOneWith("new"), deployment("web", 1), loadBalancer("lb"), configMap("added"), kw{"wait": false}}
		plan := d.plan(set...)
		d.setStatus("service", "lb", y("loadBalancer: {ingress: [{ip: 192.0.2.1}]}"))
		d.patchAs("autoscaler", d.pathOf("deployment", "web")+"/scale", y("spec: {replicas: 2}"))
		d.editAs("operator", "configmap", "one", y("metadata: {labels: {seen: 'yes'}}"))

		local := d.reader().plan(set...)
		for _, key := range []string{"digest", "totals", "changes"} {
			d.equal(local[key], plan[key])
		}
		d.equal(local["checked_by_server"], false)
		d.contains(local["remarks"], "Not checked by the server")
		d.reader().refusal(append(set, preview)...)
		d.changed(d.deploy(append(set, approving(local.Text("digest")))...))
	},

	"the digest of a first install tells nothing of a secret, unless there is a key": func(d *deployer) {
		setWith := func(password string) L {
			checksum := annotated(mapOne, "checksum/secret", toHex(password+password))
			return L{checksum, configMap("url", "key", "--password "+password), secret("db", "password", password)}
		}
		plan := d.plan(setWith(canary))
		d.contains(plan["remarks"], "leaves out the secret values of ", "Secret "+d.ns+"/db")
		d.equal(d.digest(setWith(liveCanary)), plan["digest"])
		d.equal(d.reader().digest(setWith(canary)), plan["digest"])
		d.contains(d.refusal(setWith(canary), configMap("more"), approving(plan.Text("digest"))), "/more")

		d.set("kubernetes.plan_key", "0123456789abcdef")
		digest := d.digest(setWith(canary))
		d.contains(d.refusal(setWith(liveCanary), approving(digest)), "not the approved plan")
		d.changed(d.deploy(setWith(canary), approving(digest)))
	},

	"a digest without a key has all that the plan shows, but no short secret and no hash of one": func(d *deployer) {
		setWith := func(password string) L {
			hash := fmt.Sprintf("x%.6x", sha256.Sum256([]byte(password)))
			return L{configMap("one", "hash", hash, "text", "pin="+password), secret("db", "password", password)}
		}
		d.equal(d.digest(setWith("zq47")), d.digest(setWith("xk11")))
		d.contains(d.plan(setWith("zq47"))["remarks"], "secret values of ", "ConfigMap "+d.ns+"/one")
		visible := func(text string) M { return annotated(configMap("two", "API_TOKEN", text), "commit", text) }
		digestWith := func(text string) string { return d.digest(setWith("zq47"), visible(strings.Repeat(text, 40))) }
		d.differs(digestWith("a"), digestWith("b"))
	},

	"a second edit of a field changes the digest": func(d *deployer) {
		mounts := func(second string) M {
			return M{"volumeMounts": L{y("{name: v, mountPath: /a}"), y("{name: v, mountPath: /b, subPath: %s}", second)}}
		}
		set := deployment("web", 0, mounts("x")).With("spec.template.spec.volumes", L{M{"name": "v"}})
		d.deploy(set)
		d.editAs("kubectl-edit", "deployment", "web", inContainer(toYAML(mounts("first"))))
		digest := d.digest(set)
		d.editAs("kubectl-edit", "deployment", "web", inContainer(toYAML(mounts("second"))))
		d.contains(d.refusal(set, approving(digest)), "Deployment "+d.ns+"/web")
	},

	"a run without changes that is not the approved one rolls nothing back, and stores nothing": func(d *deployer) {
		d.deploy(mapOne)
		other := approving(d.digest(mapOneWith("other")))
		d.noWrites(func() { d.unchanged(d.deploy(mapOne, other, kw{"remove_manual_fields": true})) })
		d.refusal(mapOneWith("new"), unready())
		d.noWrites(func() { d.refusal(mapOneWith("new"), unready(), other, kw{"rollback_on_failure": true}) })
	},

	"a first install may bring its own namespace": func(d *deployer) {
		d = d.via(d.in(fresh()))
		set := byKind(d, []any{mapOne, namespace(d.ns)}, []any{mapOne, kw{"create_namespace": true}})
		d.changed(d.deploy(append(set, approving(d.digest(set...)))...))
	},

	"max_deletions refuses a run that would delete more": func(d *deployer) {
		d.deploy(mapOne, configMap("two"), configMap("three"))
		d.noWrites(func() {
			for _, mode := range []kw{preview, nil} {
				d.contains(d.refusal(mapOneWith("new"), kw{"max_deletions": 1}, mode), "would delete 2 objects", "/three")
				d.failed(d.attemptRemoval(kw{"max_deletions": 2}, mode), "would delete 3 objects")
				d.failed(d.absent(mapOne, kw{"max_deletions": 0, "take_over": true}, mode), "max_deletions allows 0")
			}
		})
		d.changed(d.deploy(mapOneWith("new"), kw{"max_deletions": 2}))
		d.hasNames("configmaps", "one")
	},
}

func TestRandomOutputOfAChartChangesNoDigest(t *testing.T) {
	d := setupRelease(t)
	d.useChart(M{"random": toYAML(annotated(secret("db", "password", "{{ randAlphaNum 20 }}"), "at", "{{ now }}"))})
	for _, values := range []M{{"first": "install"}, {"then": "upgrade"}} {
		given := kw{"values": values}
		digest := d.digest(given)
		d.equal(d.digest(given), digest)
		d.changed(d.deploy(given, approving(digest)))
	}
	digest := d.digest(kw{"values": M{"password": canary}})
	d.contains(d.refusal(kw{"values": M{"password": liveCanary}}, approving(digest)), "the values")
}

func TestManifestsFollowAnApprovedPlan(t *testing.T) {
	d := setupApp(t)
	d.changed(d.present(L{mapOne, secret("db", "password", canary)}))
	set := L{mapOneWith("new"), secret("db", "password", liveCanary)}
	plan := d.callMap("plan", kw{"manifest": set, "namespace": d.ns})
	d.equal(plan["totals"], y("{create: 0, update: 2, replace: 0, delete: 0, hooks: 0}"))
	d.equal(d.reader().callMap("plan", kw{"manifest": set, "namespace": d.ns})["digest"], plan["digest"])
	approved := approving(plan.Text("digest"))
	d.endsWith(d.predicted(d.present(set, approved, preview)).Comment, "2 to update, 0 to replace, 0 to delete, 0 hooks to run")
	d.noWrites(func() {
		d.failed(d.present(L{set[0], secret("db", "password", givenCanary)}, approved), "Secret "+d.ns+"/db")
		d.contains(d.refused("apply", L{mapOneWith("other"), set[1]}, approved), "ConfigMap "+d.ns+"/one")
	})
	d.call("apply", set, approved)
	d.unchanged(d.present(set, approved))
}

func TestPlanShowsWhatItsHooksAre(t *testing.T) {
	d := setupRelease(t)
	asHook := func(o M) M { return annotated(o, "helm.sh/hook", "pre-install") }
	plan := d.reader().plan(mapOne, asHook(job("migrate", "migrate --password "+canary)), asHook(secret("db", "password", canary)))
	d.equal(plan.At("totals.hooks"), 2)
	d.contains(plan["hook_content"], "migrate --password <hidden>")
	d.lacks(plan, canary, toBase64(canary))
}

func TestDigestIsTheSameAfterOtherStatesOfTheJob(t *testing.T) {
	d := setupApp(t)
	set := configMap("one", "user", "admin", "database", "postgres")
	approved := approving(d.digest(set))
	job := d.via(d.inOneJob())
	job.changed(job.present(secret("other", "password", "postgres")))
	newDeployer(job.env, releaseKind).other("earlier").deploy(configMap("two"), kw{"values": M{"password": "admin"}})
	job.changed(job.deploy(set, approved))
}
