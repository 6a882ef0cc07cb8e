package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// The cases share the chart "stock", in the versions 1.0.0, 1.1.0 (signed) and 2.0.0-rc.1.
func TestRemoteCharts(t *testing.T) {
	e := setup(t)
	server := e.newChartServer()
	secretRing, publicRing := e.newSigningKey("key")
	e.writeNamedChart("stock", "stock", nil)
	server.publish("stock", "1.0.0")
	server.publish("stock", "2.0.0-rc.1")
	server.publish("stock", "1.1.0", "--sign", "--key=signer", "--keyring", secretRing)
	// Each case has an empty cache.
	run := func(name string, test func(e *env)) { e.sub(name, func(e *env) { test(e.otherMinion("local")) }) }

	run("are chosen, verified and cached from a repository", func(e *env) {
		e.checkRemoteChart(server, server.repo, publicRing, "stock", "--repo", server.repo)
	})
	run("are chosen, verified and cached from a registry", func(e *env) {
		e.checkRemoteChart(server, server.registry, publicRing, server.registry+"/stock")
	})
	run("may have a version or a digest in an OCI address", func(e *env) {
		address, plain := server.openRegistry+"/stock", kw{"repo_plain_http": true}
		digest := contentDigest(server.content("/v2/charts/stock/manifests/1.0.0"))
		e.equal(e.stockVersion(address+":1.0.0", plain), "1.0.0")
		e.equal(e.stockVersion(address+"@"+digest, plain), "1.0.0")
		e.contains(e.renderRefusal(address+":1.0.0", kw{"version": "1.1.0"}), "the address says 1.0.0")
	})
	run("need plain_http from a registry that answers TLS with HTTP", func(e *env) {
		e.contains(e.renderRefusal(server.openRegistry+"/stock"), "plain_http")
	})
	run("need plain_http from a registry that answers TLS with a bare page", func(e *env) {
		e.contains(e.renderRefusal("oci://"+e.barePageServer()+"/charts/stock"), "plain_http")
	})
	run("are fetched again if the cache is damaged", func(e *env) {
		pinned := kw{"repo": server.openRepo, "version": "1.0.0"}
		e.stockVersion("stock", pinned)
		cached, err := filepath.Glob(e.home + "/cache/kubernetes/charts/stock-*.tgz")
		e.must(err)
		e.length(cached, 1)
		e.must(os.Truncate(cached[0], 100))
		e.equal(e.stockVersion("stock", pinned), "1.0.0")
	})
	run("get credentials only at the repository's host", func(e *env) {
		server.e.write("elsewhere/index.yaml",
			y("entries: {stock: [{version: 1.1.0, urls: [%s/stock-1.1.0.tgz]}]}", server.openRepo))
		elsewhere := kw{"repo": strings.Replace(server.repo, "charts", "elsewhere", 1)}
		e.equal(server.downloads(func() { e.stockVersion("stock", elsewhere, server.login) }), L{true, false})
	})
	run("may be one dependency in two versions", func(e *env) {
		objects := e.renderedChart(e.writeChart("chart", M{"Chart.yaml": y(`
			dependencies:
			- {name: stock, version: 1.0.0, repository: %[1]q, alias: one}
			- {name: stock, version: 1.1.0, repository: %[1]q, alias: two}
			`, server.openRepo)}))
		e.equal(L{objects.At("ConfigMap/web-one.data.version"), objects.At("ConfigMap/web-two.data.version")},
			L{"1.0.0", "1.1.0"})
	})
}

func (e *env) stockVersion(source string, arguments ...kw) string {
	e.Helper()
	return e.renderedChart(source, arguments...).Text("ConfigMap/stock-stock.data.version")
}

// checkRemoteChart takes the words with which the helm program finds the chart.
func (e *env) checkRemoteChart(server *chartServer, repo, keyring string, forHelm ...string) {
	remote, signed := merged(server.login, kw{"repo": repo}), kw{"version": "1.1.0", "keyring": keyring}
	ca := server.login["repo_ca"].(string)
	flags := []string{"--username", chartUser, "--password", chartUserPassword, "--ca-file", ca}
	expected := objectsByName(e.helmProgram(4, slices.Concat([]string{"template", "stock"}, forHelm, flags)...))
	e.equal(e.renderedChart("stock", remote), expected)
	e.equal(e.stockVersion("stock", remote), "1.1.0")
	e.equal(e.stockVersion("stock", remote, kw{"version": "~1.0"}), "1.0.0")
	e.equal(e.stockVersion("stock", remote, kw{"version": "2.0.0-rc.1"}), "2.0.0-rc.1")
	e.equal(e.stockVersion("stock", remote, signed), "1.1.0")
	e.empty(server.downloads(func() {
		e.equal(e.stockVersion("stock", remote, signed), "1.1.0")
		e.equal(e.stockVersion("stock", remote, kw{"version": "1.0.0"}), "1.0.0")
	}))

	_, stranger := e.newSigningKey("stranger")
	e.contains(e.renderRefusal("stock", remote, signed, kw{"keyring": stranger}), "does not verify")
	e.contains(e.renderRefusal("stock", remote, signed, kw{"version": "1.0.0"}), "prov")
	e.contains(e.renderRefusal("stock", remote, kw{"version": "9.9.9"}), "has no version '9.9.9'")
	e.contains(e.renderRefusal("absent", remote), "not found")
	e.contains(e.renderRefusal("stock", remote, kw{"repo_ca": nil}), "give the repository's CA")
	denied := e.renderRefusal("stock", remote, kw{"repo_password": "wrong-password"})
	e.contains(denied, "access is denied")
	e.lacks(denied, "wrong-password")
}

func TestChartInTheKustomizationOfAnAppKeepsItsVersion(t *testing.T) {
	d := setupApp(t)
	server := d.newChartServer()
	d.write("overlay/kustomization.yaml", y("helmCharts: [{name: web, repo: %q, releaseName: shop}]", server.openRepo))
	d.writeChart("web", nil)
	for _, version := range []string{"1.0.0", "1.1.0"} {
		server.publish("web", version)
		d.deploy(kw{"source": "salt://overlay"})
		d.equal(d.dataOf("shop-web")["version"], "1.0.0")
	}
}
