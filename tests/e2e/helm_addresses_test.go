package e2e

import (
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
)

var plainHTTP = kw{"repo_plain_http": true}

// tag gives a version of "stock" in the registry one more tag, or moves that.
func (s *chartServer) tag(version, tag string) {
	const manifests = "/v2/charts/stock/manifests/"
	s.mu.Lock()
	defer s.mu.Unlock()
	s.stored[manifests+tag] = s.stored[manifests+version]
}

// rendersAsHelm holds the chart "stock" against `helm template` of both versions.
func (e *env) rendersAsHelm(ours M, forHelm ...string) {
	e.Helper()
	for _, major := range []int{3, 4} {
		e.equal(ours, objectsByName(e.helmProgram(major, append([]string{"template", "stock"}, forHelm...)...)))
	}
}

func TestIndexMayLeadToARegistry(t *testing.T) {
	e := setup(t)
	server := e.newChartServer()
	secretRing, publicRing := e.newSigningKey("key")
	e.writeNamedChart("stock", "stock", nil)
	server.publish("stock", "1.0.0")
	server.publish("stock", "1.1.0", "--sign", "--key=signer", "--keyring", secretRing)
	// index writes one, and returns its repository.
	index := func(repo, address, digest string) kw {
		folder := fresh()
		server.e.write(folder+"/index.yaml", y(`{apiVersion: v1, entries: {stock: [
			{apiVersion: v2, name: stock, version: 1.1.0, urls: [%q], digest: %q}]}}`, address, digest))
		return kw{"repo": strings.Replace(repo, "charts", folder, 1)}
	}
	open, private := server.openRegistry+"/stock:1.1.0", server.registry+"/stock:1.1.0"

	e.sub("as in helm", func(e *env) {
		repo := index(server.openRepo, open, "")
		e.rendersAsHelm(e.renderedChart("stock", repo, plainHTTP), "stock", "--repo", repo["repo"].(string), "--plain-http")
		e.equal(e.stockVersion("stock", index(server.openRepo, open, ""), kw{"keyring": publicRing}), "1.1.0")
		e.equal(e.stockVersion("stock", index(server.openRepo, server.openRegistry+"/stock", "")), "1.1.0")
	})
	e.sub("with the digest of the archive or of the manifest", func(e *env) {
		archive, err := os.ReadFile(e.path("published/stock-1.1.0.tgz"))
		e.must(err)
		for _, content := range []string{string(archive), server.content("/v2/charts/stock/manifests/1.1.0")} {
			e.equal(e.stockVersion("stock", index(server.openRepo, open, contentDigest(content))), "1.1.0")
		}
		e.contains(e.renderRefusal("stock", index(server.openRepo, open, contentDigest("other"))), "does not have the digest")
	})
	e.sub("that gets the repository's credentials only on the same host", func(e *env) {
		e.equal(e.stockVersion("stock", index(server.repo, private, ""), server.login), "1.1.0")
		e.contains(e.renderRefusal("stock", index(server.openRepo, private, ""), server.login), private, "access is denied")
	})
	e.sub("that has credentials of its own", func(e *env) {
		login := M{"username": chartUser, "password": chartUserPassword, "ca": server.login["repo_ca"]}
		e.set("kubernetes.helm_repositories", M{server.registry: login})
		sent := server.downloads(func() { e.equal(e.stockVersion("stock", index(server.openRepo, private, "")), "1.1.0") })
		e.equal(sent[0], false)
	})
}

func TestTagThatIsNoVersionIsFollowedWhenItMoves(t *testing.T) {
	e := setup(t)
	server := e.newChartServer()
	secretRing, publicRing := e.newSigningKey("key")
	e.writeNamedChart("stock", "stock", nil)
	server.publish("stock", "1.0.0")
	server.publish("stock", "1.0.1", "--sign", "--key=signer", "--keyring", secretRing)
	address := server.openRegistry + "/stock"

	e.equal(e.stockVersion(address, plainHTTP, kw{"version": "1.0"}), "1.0.1") // a range, while there is no such tag
	for _, tag := range []string{"latest", "my_branch", "1.0"} {
		for _, version := range []string{"1.0.0", "1.0.1"} {
			server.tag(version, tag)
			e.equal(e.stockVersion(address+":"+tag, plainHTTP, kw{"version": tag}), version)
		}
		e.equal(e.stockVersion("stock", plainHTTP, kw{"repo": server.openRegistry, "version": tag, "keyring": publicRing}), "1.0.1")
	}
	server.tag("1.0.0", "1.0")
	e.rendersAsHelm(e.renderedChart(address+":1.0", plainHTTP), address+":1.0", "--plain-http")
	pinned := address + ":latest@" + contentDigest(server.content("/v2/charts/stock/manifests/1.0.1"))
	e.rendersAsHelm(e.renderedChart(pinned, plainHTTP, kw{"keyring": publicRing}), pinned, "--plain-http")
	e.length(server.downloads(func() { e.stockVersion(address+":latest", plainHTTP) }), 1)
	e.contains(e.renderRefusal(address+":absent", plainHTTP), "it has no version 'absent'")
}

func TestDeployFollowsATagAndKeepsItsVersionWithoutIt(t *testing.T) {
	each(t, deployerKinds, func(e *env, kind deployerKind) {
		d, server := newDeployer(e, kind), e.newChartServer()
		d.writeNamedChart("stock", "stock", nil)
		server.publish("stock", "1.0.0")
		server.publish("stock", "1.1.0")
		bare, tagged := kw{"source": server.openRegistry + "/stock"}, kw{"source": server.openRegistry + "/stock:main"}
		for _, version := range []string{"1.1.0", "1.0.0"} {
			server.tag(version, "main")
			d.changed(d.deploy(tagged, plainHTTP))
			d.unchanged(d.deploy(tagged, plainHTTP))
			d.deploy(bare, plainHTTP)
			d.equal(d.dataOf("shop-stock")["version"], version)
		}
	})
}

func TestQueryOfARepositoryIsSentToItAloneAndNeverShown(t *testing.T) {
	const token = "token-0815"
	e := setup(t)
	secretRing, publicRing := e.newSigningKey("key")
	for _, branch := range []string{"main", "dev"} {
		e.writeNamedChart("stock", "stock", M{"values.yaml": M{"greeting": branch}})
		e.helmProgram(4, "package", e.path("stock"), "-d", e.path(branch), "--sign", "--key=signer", "--keyring", secretRing)
		e.helmProgram(4, "repo", "index", e.path(branch))
	}
	var atMirror record[string]
	mirror := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		atMirror.add(r.URL.RawQuery + r.Referer())
		http.ServeFile(w, r, e.path("main"+r.URL.Path))
	}))
	e.Cleanup(mirror.Close)
	e.write("absolute/index.yaml", y("entries: {stock: [{version: 1.0.0, urls: [%s/stock-1.0.0.tgz]}]}", mirror.URL))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		branch, name := r.FormValue("ref"), strings.TrimPrefix(r.URL.Path, "/charts")
		switch user, _, _ := r.BasicAuth(); {
		case r.FormValue("sig") != token && user != chartUser:
			w.WriteHeader(http.StatusForbidden)
		case branch == "moved":
			http.Redirect(w, r, mirror.URL+name, http.StatusFound)
		default:
			http.ServeFile(w, r, e.path(branch+name))
		}
	}))
	e.Cleanup(server.Close)
	repo := func(branch string) string { return server.URL + "/charts?sig=" + token + "&ref=" + branch }
	greeting := func(repo string, more ...kw) string {
		return e.renderedChart("stock", kw{"repo": repo}, merged(more...)).Text("ConfigMap/stock-stock.data.greeting")
	}

	e.rendersAsHelm(e.renderedChart("stock", kw{"repo": repo("main")}), "stock", "--repo", repo("main"))
	e.equal(greeting(repo("dev"), kw{"keyring": publicRing}), "dev")
	e.equal(L{greeting(repo("absolute")), greeting(repo("moved"))}, L{"main", "main"})
	e.equal(atMirror.all(), L{"", "", ""})
	for _, shown := range []string{
		e.renderRefusal("stock", kw{"repo": repo("absent")}),
		e.renderRefusal("stock", kw{"repo": "http://" + e.closedPort() + "?sig=" + token}),
		e.renderRefusal("stock", kw{"repo": "oci://" + e.closedPort() + "/charts?sig=" + token}),
		e.renderRefusal("oci://" + e.closedPort() + "/stock?sig=" + token),
	} {
		e.lacks(shown, token)
	}
	e.set("kubernetes.helm_repositories", M{server.URL + "/charts": M{"username": chartUser}})
	e.equal(greeting(server.URL+"/charts?ref=dev"), "dev")
}
