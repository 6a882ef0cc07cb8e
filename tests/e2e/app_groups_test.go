package e2e

import (
	"os"
	"testing"
)

// runGroup deploys the subdirectories of salt://team as the group "team".
func (d *deployer) runGroup(arguments ...kw) result {
	d.Helper()
	return d.state("app_group_present", kw{"name": "team", "source": "salt://team", "timeout": 60},
		merged(arguments...))
}

func (d *deployer) removeFiles(path string) { d.must(os.RemoveAll(d.path(path))) }

func (d *deployer) appNames() L {
	d.Helper()
	return pluck(d.callList("apps"), "name")
}

func TestAppsComeAndGoWithTheirSubdirectories(t *testing.T) {
	d := setupApp(t)
	d.other("team-own").deploy(configMap("own"))
	d.write("team/a/deep/one.json", mapA)
	d.write("team/b/two.json", L{mapB, dataClaim("data")})
	d.hasKeys(d.runGroup().Changes, "team-a", "team-b")
	d.noWrites(func() { d.unchanged(d.runGroup(kw{"source": d.path("team")})) })

	d.removeFiles("team/b")
	d.hasKeys(d.runGroup(preview).Changes, "team-b")
	d.contains(d.runGroup().Comment, "data stays")
	d.equal(d.appNames(), L{"team-a", "team-own"})
	d.hasNames("cm,pvc", "a", "data", "own")

	d.removeFiles("team/a")
	d.write("team/README.md", "no manifests")
	d.failed(d.runGroup())
	d.hasKeys(d.runGroup(kw{"allow_empty": true}, withPruneData).Changes, "team-a", "team-b")
	d.hasNames("cm,pvc", "own")
}

func TestObjectsMoveBetweenSubdirectoriesWithoutBeingDeleted(t *testing.T) {
	d := setupApp(t)
	uids := func() L { return pluck([]M{d.live("cm", "up"), d.live("cm", "down")}, "metadata.uid") }
	d.write("team/a/up.json", configMap("up"))
	d.write("team/a/stays.json", configMap("stays"))
	d.write("team/m/down.json", configMap("down"))
	d.runGroup()
	before := uids()
	d.must(os.Rename(d.path("team/m"), d.path("team/z")))
	d.must(os.Rename(d.path("team/a/up.json"), d.path("team/z/up.json")))
	d.lacks(as[M](d.env, d.runGroup(preview).Changes["team-z"]), `absent"`)
	d.succeeded(d.runGroup())
	d.equal(uids(), before)
	d.equal(d.appNames(), L{"team-a", "team-z"})
	d.unchanged(d.runGroup())

	d.write("team/a/up.json", configMap("up"))
	d.contains(d.runGroup().Comment, "belongs to the app "+d.ns+"/team-z")
}

func TestGroupThatFailsRemovesNothing(t *testing.T) {
	type mistake struct {
		path     string
		content  any
		fragment string
	}
	each(t, map[string]mistake{
		"a loose file":       {"loose.json", configMap("loose"), "is in no subdirectory"},
		"a bad name":         {"My App/x.json", configMap("x"), "the subdirectory 'My App'"},
		"an invalid object":  {"c/x.json", configMap("Not_A_Name"), "team-c: ConfigMap"},
		"an empty directory": {"c/x.yaml", "# nothing", "allow_empty"},
	}, func(e *env, c mistake) {
		d := newDeployer(e, appKind)
		d.write("team/a/one.json", mapA)
		d.runGroup()
		d.removeFiles("team/a")
		d.write("team/"+c.path, c.content)
		d.contains(d.runGroup().Comment, c.fragment)
		d.equal(d.appNames(), L{"team-a"})
	})
}

func TestRenamedSubdirectoryCarriesOnWhereTheOldOneStood(t *testing.T) {
	d := setupApp(t)
	d.needsNode()
	objects := func(settings M, version string) L {
		versioned := kappAnnotated(configMap("v", "key", version), "versioned", "")
		return L{settings, versioned, webOfMapOne, job("once", "true", jobTTL(3600))}
	}
	for _, version := range []string{"1", "2"} {
		d.write("team/a/all.json", objects(configMap("one", "kept", "1", "dropped", "1"), version))
		d.succeeded(d.runGroup())
	}
	d.delete("job", "once")
	d.removeFiles("team/a")
	d.write("team/b/all.json", objects(configMap("one", "kept", "1"), "2"))
	d.contains(d.runGroup(preview).Changes.Text("team-b", d.mapKey("one"), "diff"), "- data.dropped")
	d.succeeded(d.runGroup())
	moved := d.live("configmap", "one")
	d.equal(moved["data"], M{"kept": "1"})
	d.equal(pluck(moved.List("metadata.managedFields"), "manager"), L{"salt/app/" + d.ns + "/team-b"})
	d.length(d.webTemplate().Map("metadata.annotations"), 1)
	d.hasNames("configmaps,jobs", "one", "v-ver-2")
	d.unchanged(d.runGroup())
}

func TestAppJoinsOrLeavesAGroupOnlyWithTakeOver(t *testing.T) {
	d := setupApp(t).other("team-a")
	d.deploy(configMap("precious"))
	d.write("team/a/one.json", mapOne)
	d.contains(d.runGroup().Comment, "belongs to no group; set take_over")
	d.succeeded(d.runGroup(withTakeOver))
	d.contains(d.refusal(configMap("precious")), "belongs to the group team")
}

func TestPreviewOfAGroupCountsOnTheDeletionsBeforeIt(t *testing.T) {
	d, group := setupApp(t), fresh()
	d.write("team/10-crd/one.json", crd(group))
	d.write("team/20-user/one.json", widget(group))
	d.succeeded(d.runGroup())
	d.removeFiles("team/10-crd")
	d.removeFiles("team/20-user")
	d.write("team/README.md", "no manifests")
	arguments := kw{"allow_empty": true, "prune_data": true}
	predicted := d.runGroup(arguments, preview).Changes.Map("team-10-crd")
	d.length(predicted, 1)
	d.equal(predicted.Keys(), d.runGroup(arguments).Changes.Map("team-10-crd.deleted").Keys())
}

func TestWhatOnlyAFailedDeployOfAGroupHasAdoptedOutlastsASuccessWithoutIt(t *testing.T) {
	d, theirs := setupApp(t), configMap("theirs")
	d.create(theirs)
	d.write("team/a/all.json", L{mapOne, theirs, d.stalled()})
	d.failed(d.runGroup())
	d.write("team/a/all.json", L{mapOne})
	d.write("team/b/all.json", L{theirs, configMap("Not_A_Name")})
	d.failed(d.runGroup())
	d.removeFiles("team/b")
	d.succeeded(d.runGroup())
	d.hasNames("configmaps", "one", "theirs")
}

func TestGroupTakesChartsAsItsApps(t *testing.T) {
	d := setupApp(t)
	d.writeChart("team/front", nil)
	d.write("team/plain/one.json", mapOne)
	d.hasKeys(d.runGroup().Changes, "team-front", "team-plain")
	d.hasNames("configmaps", "team-front-web", "one")
}
