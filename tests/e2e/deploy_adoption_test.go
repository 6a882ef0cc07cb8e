package e2e

import (
	"net/http"
	"testing"
)

var deployAdoptionCases = deployCases{
	"rollback_on_failure releases what the failed deploy has adopted": deployAdoptsAndFails(withRollback, nil),
	"the next deploy releases what a failed one has adopted": deployAdoptsAndFails(nil, func(d *deployer) result {
		return d.deploy(mapA, withPruneData)
	}),
	"a removal releases what a failed deploy has adopted": deployAdoptsAndFails(nil, func(d *deployer) result {
		return d.remove(withPruneData)
	}),

	"what a good deploy has adopted is pruned": func(d *deployer) {
		d.create(mapB)
		d.refusal(mapA, mapB, d.stalled(), withTakeOver)
		d.deploy(mapA, mapB)
		d.hasKeys(d.deploy(mapA).Changes.Map("deleted"), d.mapKey("b"))
		d.remove()
		d.hasNames("configmaps,secrets")
	},

	"a removal that is resumed deletes what a good deploy has adopted": func(d *deployer) {
		d.create(mapB)
		d.deploy(mapA, mapB, withTakeOver)
		isDeletion := func(r request) bool { return isWrite(r) && r.Resource == "configmaps" }
		d.failed(d.throughProxy(always(status(http.StatusForbidden, "Forbidden", "no"), isDeletion)).attemptRemoval())
		d.hasKeys(d.remove().Changes.Map("deleted"), d.mapKey("a"), d.mapKey("b"))
	},

	"an object that could not be read before the deploy counts as adopted": func(d *deployer) {
		d.create(mapB)
		d.deploy(mapA)
		// Like a caller that may read b only once the set's own quota, which stands for a binding, has been written.
		quota := func(pods int) M { return object("v1", "ResourceQuota", "quota", y("spec: {hard: {pods: %d}}", pods)) }
		d.deploy(mapA, quota(1))
		mayRead := false
		late := d.throughProxy(func(r request) fault {
			mayRead = mayRead || isWrite(r) && r.Resource == "resourcequotas"
			if r.Name == "b" && !mayRead {
				return status(http.StatusForbidden, "Forbidden", "not yet")
			}
			return nil
		})
		rolledBack := late.refusal(mapA, quota(2), mapB, d.stalled(), withTakeOver, kw{"rollback_on_failure": true})
		d.contains(rolledBack, "Rolled back to revision 2")
		d.hasNames("configmaps", "a", "b")
	},

	"an object of another release needs take_over": func(d *deployer) {
		deployTakesFrom(d, "the release",
			annotated(mapB, "meta.helm.sh/release-name", "x", "meta.helm.sh/release-namespace", d.ns))
	},
	"an object of Argo CD needs take_over": func(d *deployer) {
		deployTakesFrom(d, "Argo CD", annotated(mapB, "argocd.argoproj.io/tracking-id", "x:/ConfigMap:"+d.ns+"/b"))
	},
	"an object of Flux needs take_over": func(d *deployer) {
		deployTakesFrom(d, "Flux", mapB.With("metadata.labels", M{"kustomize.toolkit.fluxcd.io/name": "x"}))
	},

	"an object that a rival has taken over is neither taken back nor deleted": func(d *deployer) {
		d.deploy(mapA, mapB)
		rival, belongs := d.other("rival"), "belongs to the "+d.noun+" "+d.ns
		d.contains(rival.refusal(mapB), belongs+"/shop; set take_over")
		d.hasKeys(rival.deploy(mapB, withTakeOver).Changes.Map("applied"), d.mapKey("b"))
		d.contains(d.refusal(mapA, mapB), belongs+"/rival")
		// To a release, another chart is a new revision even if no object changes.
		d.empty(d.withoutRevision(d.succeeded(d.deploy(mapA)).Changes))
		d.remove()
		d.hasNames("configmaps", "b")
	},

	"of two that create one object at once, one fails": func(d *deployer) {
		rival := d.via(d.otherMinion("second")).other("rival")
		var first result
		late := d.throughProxy(once(after(func() { first = rival.attempt(mapB) }, forward), deployWrites("b")))
		d.contains(late.refusal(mapB), "it belongs to the "+d.noun+" "+d.ns+"/rival")
		d.changed(first)
		d.remove()
		d.hasNames("configmaps", "b")
	},

	"rights to one namespace are enough": func(d *deployer) {
		user := fresh()
		d.bindRole("ClusterRole", "admin", user)
		d.waitForRight(user, "create", "configmaps")
		d = d.via(d.with(kw{"kubeconfig": d.kubeconfigFor(user)}))
		d.deploy(mapA, mapB, deployment("web", 0))
		d.deploy(mapA)
		d.equal(d.rollBack()["revision"], 3)
		if d.isApp() {
			d.equal(d.ask("show_app")["ready"], true)
		}
		d.length(d.remove().Changes.Map("deleted"), 3)
	},
}

// deployWrites matches the writes of the objects with a name.
func deployWrites(name string) func(request) bool {
	return func(r request) bool { return isWrite(r) && r.Name == name }
}

func deployAdoptsAndFails(arguments kw, undo func(*deployer) result) func(*deployer) {
	return func(d *deployer) {
		data, theirs := dataClaim("data"), secret("theirs", "key", "value")
		d.deploy(mapA)
		d.create(data, theirs)
		d.refusal(mapA, data, theirs, d.stalled(), withTakeOver, withPruneData, arguments)
		if undo != nil {
			d.length(undo(d).Changes.Map("released"), 2)
		}
		d.remove(withPruneData)
		d.hasNames("pvc,secrets,configmaps,"+widgets("stalled"), "data", "theirs")
		d.changed(d.absent(secret("theirs")))
	}
}

func deployTakesFrom(d *deployer, tool string, theirs M) {
	d.create(theirs)
	for _, comment := range []string{d.refusal(mapA, mapB), d.present(mapB).Comment, d.absent(mapB).Comment} {
		d.contains(comment, "it belongs to "+tool)
	}
	d.contains(at(d.succeeded(d.state("configmap_present", kw{"name": "b"})).Warnings, "0"), "belongs to "+tool)

	d.deploy(mapA, mapB, withTakeOver)
	d.unchanged(d.deploy(mapA, mapB))
	d.hasKeys(d.deploy(mapA).Changes.Map("deleted"), d.mapKey("b"))
}

func TestAppsAndReleasesKeepOffEachOther(t *testing.T) {
	app := setupApp(t)
	release := newDeployer(app.env, releaseKind)
	release.deploy(mapA, mapB)
	app.contains(app.refusal(mapB), "belongs to the release "+app.ns+"/shop")
	app.deploy(mapB, withTakeOver)
	app.contains(release.refusal(mapA, mapB), "belongs to the app "+app.ns+"/shop")
	release.remove()
	app.hasNames("configmaps", "b")
}
