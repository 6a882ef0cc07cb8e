package e2e

import "testing"

// A release deletes what holds no data before it waits, as Helm does.
func TestAppPrunesNothingUnlessAllElseSucceeds(t *testing.T) {
	d := setupApp(t)
	d.deploy(mapA, mapB)
	d.contains(d.refusal(mapA, unready()), "Timeout waiting for Service")
	d.contains(d.refusal(mapA, configMap("Not_A_Name")), "Nothing was applied")
	d.hasNames("configmaps", "a", "b")
	d.patch("service", "lb", y("metadata: {annotations: null}")) // or its deletion would have only a second
	d.hasKeys(d.deploy(mapA).Changes.Map("deleted"), d.mapKey("b"), d.key("v1/Service", "lb"))
}

func TestAppDeletesACustomResourceWhileItsOperatorIsThere(t *testing.T) {
	d, group := setupApp(t), fresh()
	d.deploy(crd(group), held(widget(group)), deployment("operator", 0))
	d.timesOut("example.com/hold", func(timeout kw) result { return d.attemptRemoval(timeout) })
	d.hasNames("deployments", "operator")
	d.patch(widgets(group), "one", y("metadata: {finalizers: null}"))
	d.length(d.remove(withPruneData).Changes.Map("deleted"), 2)
}

func TestAppRecordIsAnApplySetThatKubectlWouldNameAlike(t *testing.T) {
	d := setupApp(t)
	applyAsSet := func() (string, error) {
		command := d.programCommand("kubernetes/bin/kubectl", "--kubeconfig", cluster().admin, "-n", d.ns,
			"apply", "--validate=false", "--prune", "--applyset=salt-app.shop", "-f", d.path(d.write("a.json", mapA)))
		command.Env = append(command.Env, "KUBECTL_APPLYSET=true")
		output, err := command.CombinedOutput()
		return string(output), err
	}
	output, err := applyAsSet()
	d.that(err == nil, output)
	d.contains(d.refusal(mapA), "is not an app's record")
	d.contains(d.other("rival").refusal(mapA), "belongs to another ApplySet")
	d.delete("secret", "salt-app.shop")

	d.deploy(mapA, deployment("web", 0), configMap(d.ns).With("metadata.namespace", "default"))
	metadata := d.live("secret", "salt-app.shop").Map("metadata")
	d.equal(metadata["annotations"], M{
		"applyset.kubernetes.io/tooling":               "salt-k8s-bridge/v1",
		"applyset.kubernetes.io/contains-group-kinds":  "ConfigMap,Deployment.apps",
		"applyset.kubernetes.io/additional-namespaces": "default",
	})
	web := d.live("deployment", "web")
	d.equal(web.At("metadata.labels"), M{appLabel: metadata.Text("labels", "applyset.kubernetes.io/id")})
	ofPods := y("labels: {app: web}")
	if !d.serverHas(omitsNullTimestamps) {
		ofPods["creationTimestamp"] = nil
	}
	d.equal(web.At("spec.template.metadata"), ofPods)
	output, err = applyAsSet()
	d.that(err != nil, output)
	d.contains(output, `managed by tooling "salt-k8s-bridge"`)
	d.remove()
}

func TestAppMakesItsOwnNamespaceFirstAndDeletesItLast(t *testing.T) {
	d := newDeployer(setup(t).in(fresh()), appKind)
	home, homeKey := namespace(d.ns), "v1/Namespace/"+d.ns
	d.contains(d.refusal(mapA), "not found")
	d.length(d.deploy(mapA, home, preview).Changes, 2)
	d.equal(d.deploy(mapA, home).Changes, M{"applied": M{d.mapKey("a"): "created", homeKey: "created"}})
	d.contains(d.deploy(mapA, withPruneData).Comment, "the app's record is in it")

	neighbour := d.other("neighbour")
	neighbour.deploy(mapB)
	d.contains(d.remove(withPruneData).Comment, "Namespace "+d.ns+" stays")
	d.hasNames("configmaps", "b")
	neighbour.remove()
	d.equal(d.remove(withPruneData).Changes, M{"deleted": M{homeKey: "deleted"}})
	d.missing("namespace", d.ns)
}

func TestAppNeedsTheNamespaceOfItsRecord(t *testing.T) {
	d := newDeployer(setup(t).in("nowhere"), appKind)
	for _, test := range []bool{true, false} {
		d.contains(d.refusal(namespace(fresh()), kw{"test": test}), "must exist")
	}
}

func TestAppTakesAlongWhatIsOwnedForDeletion(t *testing.T) {
	d := setupApp(t)
	templates := L{kappAnnotated(dataClaim("gone"), "owned-for-deletion", ""), dataClaim("kept")}
	d.deploy(mapA, workload("StatefulSet", "db", 1).With("spec.volumeClaimTemplates", templates), withoutWait)
	labels := d.live("configmap", "a").At("metadata.labels")
	for _, child := range []M{kappAnnotated(configMap("x"), "owned-for-deletion", ""), configMap("y")} {
		d.create(child.With("metadata.labels", labels))
	}
	d.eventually("the claims", func() bool { return toJSON(d.names("pvc")) == `["gone-db-0","kept-db-0"]` })
	d.contains(d.remove().Comment, "gone-db-0 stays: only prune_data")
	d.remove(withPruneData)
	d.hasNames("configmaps,pvc", "y", "kept-db-0")
}

func TestManifestsKeepOffAnApp(t *testing.T) {
	d, old := setupApp(t), configMap("a", "old", "1")
	d.present(L{old, mapB})
	d.deploy(old, mapB)
	d.deploy(mapA, mapB)
	d.equal(d.dataOf("a"), M{"key": "value"})
	for _, state := range []func(any, ...kw) result{d.present, d.absent} {
		d.contains(state(mapB).Comment, "belongs to the app")
		d.contains(state(secret("salt-app.shop")).Comment, "records of an app")
	}
	d.succeeded(d.present(mapB, withTakeOver))
	d.unchanged(d.present(mapB))
	d.remove()
	d.hasNames("configmaps", "b")
}

func TestAppSourceCannotOverwriteRecords(t *testing.T) {
	d := setupApp(t)
	for _, name := range []string{"salt-app.shop", "salt-app.other", "salt-app-set.shop.1.1"} {
		d.contains(d.refusal(secret(name, "record", "x"), withTakeOver), "kept for the records")
	}
}

// A release goes on without a Lease.
func TestAppPreviewFailsWithoutTheRightToTheLease(t *testing.T) {
	d := setupApp(t)
	user := d.userWhoMay("* configmaps,secrets")
	for _, test := range []bool{true, false} {
		d.contains(d.refusal(mapA, user, kw{"test": test}), "Lease "+d.ns+"/salt-app.shop: acquire")
	}
	d.hasNames("configmaps")
}

func TestAppKeepsAnOrphanThatIsNeverUpdated(t *testing.T) {
	d, skipped := setupApp(t), kappAnnotated(mapA, "update-strategy", "skip")
	d.deploy(skipped)
	d.deploy(kappAnnotated(skipped, "delete-strategy", "orphan"))
	d.equal(d.remove().Changes, M{"released": M{d.mapKey("a"): "released"}})
}

func TestAppAbsentTakesNoFilter(t *testing.T) {
	d := setupApp(t)
	d.deploy(mapA)
	d.failed(d.attemptRemoval(kw{"filter_kind": "Job"}))
	d.hasNames("configmaps", "a")
	d.that(len(d.ask("delete_app", kw{"filter_kind": "Job"}).List("remarks")) > 0)
}

func TestAppAdoptsAnObjectThatHasOnlyAnInstanceLabel(t *testing.T) {
	d := setupApp(t)
	d.create(mapB.With("metadata.labels", M{"app.kubernetes.io/instance": "x"}))
	d.succeeded(d.deploy(mapB))
}

func TestAppThatWasRestoredFromABackupIsDeleted(t *testing.T) {
	d := setupApp(t)
	restore := func(name string) (managers any) {
		saved := d.live("configmap", name)
		d.delete("configmap", name)
		d.create(saved.With("metadata.resourceVersion", omit).With("metadata.managedFields", omit))
		return saved.At("metadata.managedFields")
	}
	d.deploy(mapA, mapB)
	d.patch("configmap", "a", M{"metadata": M{"managedFields": restore("a")}}) // as Velero puts them back
	restore("b")
	d.failed(d.attemptRemoval(), "ConfigMap "+d.ns+"/b has the app's label, but another UID")
	d.hasNames("configmaps", "a", "b")
	d.patch("configmap", "b", M{"metadata": M{"labels": M{appLabel: nil}}})
	d.equal(d.remove().Changes, M{"deleted": M{d.mapKey("a"): "deleted"}})
	d.hasNames("configmaps,secrets", "b")
}
