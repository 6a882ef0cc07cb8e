package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
)

var probed = deployment("web", 0, y("{env: [{name: A, value: a}, {name: B, value: b}], livenessProbe: {httpGet: {port: 80}}}"))

// helmAs runs the real helm under another name, and so as another field manager, like a tool built on its SDK.
func (d *deployer) helmAs(name string, major int, verb string) {
	d.Helper()
	command := d.programCommand(fmt.Sprintf("helm%d/bin/helm", major), d.helmArguments(verb)...)
	// The program names its manager itself, so the name is changed on the way.
	p := d.newProxy()
	p.follow(always(func(w http.ResponseWriter, r *http.Request) {
		r.URL.RawQuery = strings.Replace(r.URL.RawQuery, "fieldManager=helm", "fieldManager="+name, 1)
		forward(w, r)
	}, isWrite))
	command.Args = append(command.Args, "--kube-apiserver", p.url)
	output, err := command.CombinedOutput()
	d.that(err == nil, string(output))
}

func (d *deployer) managersOf(kind, name string) (managers []string) {
	for _, entry := range d.live(kind, name).List("metadata.managedFields") {
		if e := entry.(M); e.Text("manager") != "kube-controller-manager" {
			managers = append(managers, e.Text("manager")+" "+e.Text("operation"))
		}
	}
	return managers
}

func (d *deployer) hasLostItsProbe() {
	d.Helper()
	d.hasVariables("a")
	d.equal(d.live("deployment", "web").At(container+".livenessProbe"), nil)
}

var unprobed = deployment("web", 0, y("env: [{name: A, value: a}]"))

func TestHelm4UpgradesWhatHelm3InstalledAndSaltLeftUnchanged(t *testing.T) {
	d := setupRelease(t)
	d.useChart(M{"a": configMap("a", "v", "1")})
	d.helm(3, "install")
	d.hasKeys(d.deploy(withValues("greeting: hi")).Changes.Map("applied"), d.mapKey("shop-web"))
	d.equal(d.managersOf("configmap", "a"), L{"helm Apply"})
	d.useChart(M{"a": configMap("a", "v", "2")})
	d.helm(4, "upgrade")
	d.equal(d.dataOf("a"), M{"v": "2"})
}

func TestAHandoverThatWasLeftHalfDoneIsFinishedWithoutARevision(t *testing.T) {
	d := setupRelease(t)
	d.deploy()
	for _, greeting := range []string{"other", "hello"} {
		d.patchAs("helm", d.pathOf("configmap", "shop-web"), M{"data": M{"greeting": greeting}})
	}
	d.unchanged(d.deploy())
	d.helm(4, "upgrade", "--set", "greeting=theirs")
	d.hasStatuses("superseded", "deployed")
}

func TestAnAppTakesAReleaseOverWhole(t *testing.T) {
	eachInstaller(t, map[string]int{"Salt": 0, "helm 3": 3, "helm 4": 4}, func(d *deployer, major int) {
		d.useChart(M{"settings": probed, "tls": tlsSecret("")})
		d.installWith(major)
		d.fillInKey()
		app := newDeployer(d.env, appKind)
		app.upgradesAsPreviewed(d.key(deploymentKind, "web"), probed, tlsSecret(""), withTakeOver)
		d.equal(d.managersOf("deployment", "web"), L{"salt/app/" + d.ns + "/shop Apply"})
		d.equal(d.live("deployment", "web").At("metadata.generation"), 2) // for its annotations
		d.length(d.list("replicasets"), 1)
		app.deploy(unprobed, tlsSecret(""))
		d.hasLostItsProbe()
		d.hasKey("the private key")
	})
}

func TestFieldsOfAToolOnHelmsSDKAreHandedOver(t *testing.T) {
	each(t, named("install", "upgrade"), func(e *env, verb string) {
		d := newDeployer(e, releaseKind)
		if verb == "upgrade" {
			d.useChart(M{"web": unprobed})
			d.helm(3, "install")
		}
		d.useChart(M{"web": probed})
		d.helmAs("manager", 3, verb)
		d.contains(d.managersOf("deployment", "web"), "manager Update")
		d.useChart(M{"web": unprobed})
		d.upgradesAsPreviewed(d.key(deploymentKind, "web"))
		d.hasLostItsProbe()
		d.equal(d.managersOf("deployment", "web"), L{"helm Apply"})
	})
}

// helmFails runs an upgrade of the real helm that writes the objects, and then fails.
func (d *deployer) helmFails(major int, more ...string) {
	d.Helper()
	d.useChart(M{"never": chartHook(configMap("Invalid"), "post-upgrade")})
	_, err := d.program(fmt.Sprintf("helm%d/bin/helm", major), "", d.helmArguments("upgrade", more...)...)
	d.contains(fmt.Sprint(err), "UPGRADE FAILED")
	d.useChart(M{"never": nil})
}

func TestRollbackDropsWhatAFailedUpgradeOfHelmHasAdded(t *testing.T) {
	eachInstaller(t, helmMajors, func(d *deployer, major int) {
		d.useChart(M{"web": unprobed})
		d.helm(major, "install")
		d.useChart(M{"web": probed})
		d.helmFails(major)
		d.hasVariables("a", "b")
		d.rollBack()
		d.hasLostItsProbe()
	})
}

func TestObjectsOfRevisionsThatHelmHasTrimmedArePruned(t *testing.T) {
	eachInstaller(t, helmMajors, func(d *deployer, major int) {
		d.helm(major, "install")
		d.useChart(M{"stray": configMap("stray"), "role": object(rbac, "ClusterRole", d.ns)})
		d.helmFails(major, "--history-max=2")
		d.useChart(M{"stray": nil, "role": nil})
		d.helmFails(major, "--history-max=2")
		d.create(configMap("copy").With("metadata", d.live("configmap", "stray").Map("metadata").
			With("name", "copy").With("resourceVersion", omit).With("managedFields", omit)))
		d.deploy()
		d.hasNames("configmaps", "copy", "shop-web")
		d.missing("clusterrole", d.ns)
	})
}

func TestThePastOfARealHelmIsNoObstacle(t *testing.T) {
	eachInstaller(t, helmMajors, func(d *deployer, major int) {
		d.useChart(M{
			"one": d.installBetaWidgets(), "tls": tlsSecret(""), "becomes": configMap("becomes"),
			"was": chartHook(configMap("was", "v", "1", "gone", "1"), "pre-install"),
		})
		d.helm(major, "install")
		d.fillInKey()
		d.unchanged(d.deploy())
		d.dropBetaVersion()

		d.useChart(M{
			"one": widget(d.ns, M{"size": 2}), "becomes": chartHook(configMap("becomes"), "pre-install"),
			"was": configMap("was", "v", "2"),
		})
		d.upgradesAsPreviewed(d.key(d.ns+".example.com/v1/Widget", "one"))
		d.hasKey("the private key")
		d.equal(d.live(widgets(d.ns), "one")["spec"], y("{size: 2, shape: round}"))
		d.equal(d.dataOf("was"), M{"v": "2"})
		d.lacks(d.live("configmap", "was").At("metadata.annotations"), "hook")
		d.live("configmap", "becomes")

		d.useChart(M{"one": widget(d.ns, M{"size": 3}), "tls": nil})
		d.helm(major, "upgrade")
	})
}

func TestWhatOnlyHelm3CouldInstallIsRepairedAndUpgraded(t *testing.T) {
	d := setupRelease(t)
	d.useChart(M{"web": sloppy("last")})
	d.helm(3, "install")
	d.noWrites(func() { d.unchanged(d.deploy()) })
	d.delete("deployment", "web")
	d.changed(d.deploy())
	d.hasVariables("first", "$(A)", "last")
	d.useChart(M{"web": sloppy("other")})
	d.upgradesAsPreviewed(d.key(deploymentKind, "web"))
	d.hasVariables("first", "$(A)", "other")
	d.helm(3, "upgrade")
	d.useChart(M{"web": unprobed})
	d.upgradesAsPreviewed(d.key(deploymentKind, "web"))
	d.hasVariables("a")
}

func TestTakingOverLeavesTheFieldsOfOthersThanHelm(t *testing.T) {
	d := setupApp(t)
	d.deploy(configMap("a", "v", "1"))
	d.patchAs("controller", d.pathOf("configmap", "a"), y("data: {v: '2', theirs: kept}"))
	d.deploy(configMap("a", "v", "2"), withTakeOver)
	d.deploy(configMap("a", "v", "3"), withTakeOver)
	d.equal(d.dataOf("a"), M{"v": "3", "theirs": "kept"})
}

func TestAReinstallKeepsWhatWasFilledIntoAKeptSecret(t *testing.T) {
	d := setupRelease(t)
	d.useChart(M{"tls": annotated(tlsSecret(""), "helm.sh/resource-policy", "keep")})
	d.helm(3, "install")
	d.fillInKey()
	d.helm(3, "uninstall")
	d.deploy()
	d.hasKey("the private key")
}

func TestAHandoverMindsTheKeysOfLists(t *testing.T) {
	d := setupRelease(t)
	d.create(crd(d.ns, y(`items: {type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [name],
		items: {type: object, required: [name], properties: {name: {type: string}}}}`)))
	d.pathOf(widgets(d.ns), "")
	dns := func(ports string) M { return object("v1", "Service", "dns", y("spec: {ports: [%s]}", ports)) }
	const tcp, udp = "{name: tcp, port: 53}", "{name: udp, port: 53, protocol: UDP}"
	twice := stalledJob().With(container+".env", y("v: [{name: A, value: a}, {name: A, value: b}]")["v"])
	d.useChart(M{"dns": dns(udp + "," + tcp), "one": widget(d.ns, y("items: [{name: a}]")), "job": twice})
	d.helm(3, "install")
	d.applyAs("controller", widget(d.ns, y("items: [{name: theirs}]")))
	noWait := kw{"wait": false}
	d.unchanged(d.deploy(noWait))

	d.useChart(M{"dns": dns(tcp), "job": twice.With("metadata.labels.new", "label")})
	key := d.key("v1/Service", "dns")
	d.hasKeys(d.deploy(noWait, preview).Changes, key, d.key("batch/v1/Job", "once"), "release")
	d.upgradesAsPreviewed(key, noWait)
	d.equal(pluck(d.live("service", "dns").List("spec.ports"), "name"), L{"tcp"})
	d.length(d.live(widgets(d.ns), "one").List("spec.items"), 2)
}

func TestTakingOverRemovesNoKeyOfASecretAndNothingForAManifest(t *testing.T) {
	eachInstaller(t, helmMajors, func(d *deployer, major int) {
		keys := object("v1", "Secret", "keys", M{"data": M{"user": toBase64("app"), "generated": toBase64("once")}})
		d.useChart(M{"keys": keys, "a": configMap("a", "v", "1", "rest", "1")})
		d.helm(major, "install")
		newDeployer(d.env, appKind).deploy(keys.With("data.generated", omit), withTakeOver)
		d.hasKeys(d.live("secret", "keys").Map("data"), "user", "generated")

		d.changed(d.present(configMap("a", "v", "1"), withTakeOver))
		d.equal(d.dataOf("a"), M{"v": "1", "rest": "1"})
		d.changed(d.present(configMap("a", "other", "1")))
		d.equal(d.dataOf("a"), M{"other": "1", "rest": "1"})
	})
}
