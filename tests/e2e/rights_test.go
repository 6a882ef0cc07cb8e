package e2e

import "testing"

// These show that the least rights which the manual lists are enough.

const ownVerbs = "get,create,patch,delete"

func TestLeastRightsOfStatesThatMakeWaitAndDelete(t *testing.T) {
	e := setup(t)
	e = e.with(e.userWhoMay(ownVerbs + " deployments")).with(kw{"wait": true})
	web := deployment("web", 0)
	e.length(e.predicted(e.present(web, preview)).Changes, 1)
	e.changed(e.present(web))
	e.changed(e.absent(web))
	e.changed(e.state("deployment_present", specOf(web)))
	e.changed(e.state("deployment_absent"))
}

func TestLeastRightsOfPartialStates(t *testing.T) {
	e := setup(t)
	e.present(configMap("it"))
	user := e.userWhoMay("get,patch configmaps")
	e.changed(e.state("configmap_data_present", keeping("a", "b"), user))
	e.changed(e.state("configmap_data_absent", kw{"keys": L{"a"}}, user))
}

func TestLeastRightsOfADeletionByName(t *testing.T) {
	e := setup(t)
	e.present(configMap("one"))
	user := e.userWhoMay("delete configmaps")
	e.equal(e.callMap("delete_configmap", "one", user)["status"], "Success")
	e.equal(e.call("delete_configmap", "one", user), nil)
}

func TestLeastRightsOfAnApp(t *testing.T) {
	d := setupApp(t)
	user := d.userWhoMay(ownVerbs+" configmaps", ownVerbs+",list,update secrets", "get,create,update,delete leases")
	d.deploy(configMap("old"), user)
	d.empty(d.deploy(configMap("new"), user).Warnings)
	d.hasNames("configmaps", "new")
	d.remove(user)
	d.hasNames("configmaps,secrets,leases")
}

func TestLeastRightsOfARelease(t *testing.T) {
	d := setupRelease(t)
	user := d.userWhoMay(ownVerbs+" configmaps", "get,list,create,update,delete secrets")
	d.deploy(user)
	d.deploy(withValues("greeting: hi"), user)
	d.hasStatuses("superseded", "deployed")
	d.succeeded(d.remove(user))
}
