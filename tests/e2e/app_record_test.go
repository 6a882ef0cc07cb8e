package e2e

import (
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"testing"
)

func appDatabase(namespace, password string) M {
	return secret("db", "password", password).With("metadata.namespace", namespace)
}

func (e *env) databasePassword() string {
	e.Helper()
	return unbase64(e.live("secret", "db").Text("data.password"))
}

func (e *env) gunzip(packed string) string {
	e.Helper()
	reader, err := gzip.NewReader(strings.NewReader(packed))
	e.must(err)
	text, err := io.ReadAll(reader)
	e.must(err)
	return string(text)
}

// storedByApps returns all the text that Salt's own Secrets hold in the namespace.
func (e *env) storedByApps() (text string) {
	e.Helper()
	parts := map[string]string{}
	for _, s := range e.list("secrets") {
		if name := s.Text("metadata.name"); strings.HasPrefix(s.Text("type"), "salt-k8s-bridge/") {
			for _, data := range s.Map("data") {
				parts[name[:strings.LastIndex(name, ".")]] += unbase64(data.(string))
			}
		}
	}
	for _, packed := range parts {
		text += e.gunzip(packed)
	}
	return text
}

func TestHistoryKeepsASecretInItsOwnNamespace(t *testing.T) {
	d := setupApp(t)
	other := d.in(fresh())
	for _, password := range []string{"first-pw", "second-pw", "third-pw"} {
		d.deploy(namespace(other.ns), appDatabase(other.ns, password), secret("one", "key", "at-home"),
			kw{"history_limit": 2})
	}
	d.contains(d.storedByApps(), toBase64("at-home"))
	d.lacks(d.storedByApps(), toBase64("first-pw"), toBase64("second-pw"), toBase64("third-pw"))
	d.lacks(other.storedByApps(), toBase64("first-pw"))
	d.contains(other.storedByApps(), toBase64("second-pw"), toBase64("third-pw"))

	d.call("rename_app", d.name, kw{"new_name": "store"})
	d.other("store").rollBack()
	d.equal(other.databasePassword(), "second-pw")
	d.other("store").remove()
	d.empty(other.names("secrets"))
}

func TestRollbackWhoseValuesWentWithTheirNamespaceWritesNothing(t *testing.T) {
	d, other := setupApp(t), fresh()
	d.deploy(mapOneWith("old"), namespace(other), appDatabase(other, "first-pw"))
	d.deploy(mapOneWith("new"), withPruneData)
	d.contains(d.refused("rollback_app", d.name), "in the namespace '"+other+"' were kept there")
	d.equal(d.dataOf("one"), M{"key": "new"})
	d.length(d.history(), 2)
}

func TestRollbackRefusesValuesThatWereSwapped(t *testing.T) {
	d := setupApp(t)
	other := d.in(fresh())
	for _, password := range []string{"first-pw", "second-pw"} {
		d.deploy(namespace(other.ns), appDatabase(other.ns, password))
	}
	stored := filter(other.list("secrets"), func(s M) bool { return s["type"] == "salt-k8s-bridge/app-set" })
	d.length(stored, 2)
	for i, s := range stored {
		other.patch("secret", s.Text("metadata.name"), M{"data": stored[1-i]["data"]})
	}
	d.contains(d.refused("rollback_app", d.name), "have been altered")
}

// The cases run in turn, since the fixture's hashes depend on the names of its namespaces.
func TestAppOfFormat1(t *testing.T) {
	e := setup(t)
	// What release 0.1.0 stored for an app with the revisions "first" and "second", and its objects.
	fixture, err := os.ReadFile("../fixtures/app-format-1.json")
	e.must(err)
	run := func(name string, test func(d *deployer, other *env)) {
		e.sub(name, func(e *env) {
			home, other := e.in("format-1"), e.in("format-1-db")
			for _, place := range []*env{home, other} {
				e.applyAs("kubectl", namespace(place.ns))
				for _, kind := range []string{"secrets", "configmaps", "leases"} {
					e.api("DELETE", place.pathOf(kind, ""), nil)
				}
			}
			for _, o := range fromJSON(fixture).(M).List("items") {
				e.create(o.(M))
			}
			test(newDeployer(home, appKind), other)
		})
	}
	run("opens, rolls back and is migrated", appOfFormat1IsMigrated)
	run("is inspected, healed and suspended, and still migrates", func(d *deployer, other *env) {
		d.equal(d.row()["ok"], true)
		d.editMap("one", "edited")
		d.length(d.ask("heal").Map("changes.applied"), 1)
		d.ask("suspend")
		d.contains(d.storedByApps(), `"format":3`)
		d.ask("resume")
		appOfFormat1IsMigrated(d, other)
	})
	run("with a large set outlasts a migration that stops halfway", appOfFormat1OutlastsHalfAMigration)
}

func appOfFormat1IsMigrated(d *deployer, other *env) {
	d.equal(d.outcomes(), map[int]string{1: "succeeded", 2: "succeeded"})
	d.unchanged(d.deploy(mapOneWith("second"), appDatabase(other.ns, "second-pw"), preview))
	d.contains(d.storedByApps(), toBase64("first-pw"))

	for _, revision := range []int{1, 2, 1} {
		word := map[int]string{1: "first", 2: "second"}[revision]
		d.equal(d.rollBack(kw{"revision": revision})["restores"], revision)
		d.equal(other.databasePassword(), word+"-pw")
		d.equal(d.dataOf("one"), M{"key": word})
		d.lacks(d.storedByApps(), toBase64("first-pw"), toBase64("second-pw"))
	}
	d.remove()
	d.empty(d.storedByApps() + other.storedByApps())
}

func appOfFormat1OutlastsHalfAMigration(d *deployer, other *env) {
	const prefix, partSize = "salt-app-set.shop.1.", 512 << 10
	part, noise := d.live("secret", prefix+"1"), dataNoise(partSize+9999)
	set := fromJSON([]byte(d.gunzip(unbase64(part.Text("data.set"))))).(M)
	set["objects"] = append(set.List("objects"), configMap("large", "noise", noise).With("metadata.namespace", d.ns))
	var packed strings.Builder
	writer := gzip.NewWriter(&packed)
	_, _ = io.WriteString(writer, toJSON(set))
	d.must(writer.Close())
	d.delete("secret", prefix+"1")
	for i, chunk := range []string{packed.String()[:partSize], packed.String()[partSize:]} {
		made := object("v1", "Secret", fmt.Sprint(prefix, i+1),
			M{"type": part["type"], "data": M{"set": toBase64(chunk)}})
		d.create(annotated(made, "salt-k8s-bridge/parts", "2").With("metadata.labels", part.At("metadata.labels")))
	}

	database := appDatabase(other.ns, "second-pw")
	denied := d.throughProxy(always(status(http.StatusForbidden, "Forbidden", "denied"), deployWrites(prefix+"1")))
	d.contains(at(denied.deploy(mapOneWith("3"), database).Warnings, "0"), "still holds Secrets")
	d.that(len(d.rollBack(kw{"revision": 1}, preview).Map("changes")) > 0)
	d.empty(d.deploy(mapOneWith("4"), database).Warnings)
	parts := filter(d.names("secrets"), func(name string) bool { return strings.HasPrefix(name, prefix) })
	d.equal(parts, L{prefix + "1", prefix + "3"})
	d.lacks(d.storedByApps(), toBase64("first-pw"))
	d.rollBack(kw{"revision": 1})
	d.that(d.dataOf("large")["noise"] == noise, "the data differs")
	d.equal(other.databasePassword(), "first-pw")
}
