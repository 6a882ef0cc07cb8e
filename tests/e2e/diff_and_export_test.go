package e2e

import (
	"slices"
	"strings"
	"sync"
	"testing"
)

func changedLines(text any) []string {
	return filter(strings.Split(textOf(text), "\n"), func(line string) bool {
		return strings.IndexAny(line, "+-") == 0
	})
}

func TestDiffShowsDriftWhoeverMadeItAndWritesNothing(t *testing.T) {
	e := setup(t)
	web := deployment("web", 0)
	objects := L{web, secret("one", "same", "same-4711", "key", "old-4711"), configMap("one", "url", "x:old-4711")}
	e.present(objects)
	e.equal(e.call("diff", kw{"manifest": objects}), "")

	edit := L{M{"op": "replace", "path": "/spec/template/spec/containers/0/image", "value": "edited"}}
	e.patchAs("kubectl-set", e.pathOf("deployment", "web"), edit)
	objects = L{
		web, secret("one", "same", "same-4711", "key", "new-4711", "pin", "12"),
		configMap("one", "url", "x:new-4711"), secret("two", "a", "34"),
	}
	var text string
	e.noWrites(func() { text = textOf(e.call("diff", kw{"manifest": objects})) })
	e.equal(changedLines(text)[:18], L{
		"--- live/" + e.key(deploymentKind, "web"), "+++ desired/" + e.key(deploymentKind, "web"),
		"-      - image: edited", "+      - image: " + image,
		"--- live/" + e.key(secretKind, "one"), "+++ desired/" + e.key(secretKind, "one"),
		"-  key: <hidden> (before)", "+  key: <hidden> (after)", "+  pin: <hidden>",
		"--- live/" + e.key(configMapKind, "one"), "+++ desired/" + e.key(configMapKind, "one"),
		"-  url: <hidden> (before)", "+  url: <hidden> (after)",
		"--- /dev/null", "+++ desired/" + e.key(secretKind, "two"), "+apiVersion: v1", "+data:", "+  a: <hidden>",
	})
	e.lacks(strings.ReplaceAll(text, e.ns, ""), "4711")
}

func TestDiffOfAnAppHasWhatItWouldPruneOrReplace(t *testing.T) {
	e := setup(t)
	frozen := func(value string) M { return configMap("one", "key", value).With("immutable", true) }
	both := kw{"manifest": L{configMap("gone"), frozen("1")}}
	e.changed(e.state("app_present", kw{"name": "shop"}, both))
	e.equal(e.call("diff", both, kw{"app": "shop"}), "")
	lines := changedLines(e.call("diff", kw{"manifest": L{frozen("2")}, "app": "shop"}))
	e.equal(lines[2:6], L{`-  key: "1"`, `+  key: "2"`, "--- live/" + e.key(configMapKind, "gone"), "+++ /dev/null"})
}

func TestExportPassesOverAKindThatIsDeletedMeanwhile(t *testing.T) {
	e := setup(t)
	e.succeeded(e.present(L{crd(e.ns), configMap("one")}))
	through, p := e.proxied()
	var deletion sync.Once
	p.follow(func(r request) fault {
		if r.Verb == "list" && strings.Contains(r.Path, e.ns+".example.com") {
			deletion.Do(func() { e.kubectl(nil, "delete", "crd", widgets(e.ns)) })
			return answer(404, "text/plain", "404 page not found")
		}
		return nil
	})
	e.contains(through.call("export"), "kind: ConfigMap")
	e.missing("crd", widgets(e.ns))
}

func TestExportAppliesWithNoChangeHereAndCleanlyElsewhere(t *testing.T) {
	e := setup(t)
	tricky := configMap("one", "yes", "no", "zip", "08540", "match", "=", "text", "\n  indented\n", "sci", "1e3")
	e.kubectl(M{"apiVersion": "v1", "kind": "List", "items": L{
		tricky, object("v1", "Service", "web", y("spec: {selector: {app: web}, ports: [{port: 1}]}")),
		suspendedJob("true"), claimWithMode("ReadWriteOnce"), secret("one", "key", "x-4711"),
	}}, "apply", "-f-")
	own := annotated(deployment("web", 0), "kubernetes.io/change-cause", "declared").
		With("spec.revisionHistoryLimit", 10)
	e.present(L{own, workload("StatefulSet", "web", 0)})

	text, anywhere := textOf(e.call("export")), e.with(kw{"namespace": omit})
	var kinds []string
	documents := strings.Split(strings.TrimPrefix(text, "---\n"), "\n---\n")
	for _, document := range documents {
		kinds = append(kinds, y(document).Text("kind"))
	}
	slices.Sort(kinds)
	e.equal(kinds, L{"ConfigMap", "Deployment", "Job", "PersistentVolumeClaim", "Service", "StatefulSet"})
	e.lacks(strings.ReplaceAll(text, e.ns, ""), "uid", "status", "managedFields", "clusterIP", "last-applied",
		"dnsPolicy")
	e.equal(y(documents[0])["data"], tricky["data"])
	e.unchanged(anywhere.present(text, preview))
	e.unchanged(anywhere.present(text))
	e.succeeded(anywhere.present(strings.ReplaceAll(text, e.ns, e.newNamespace())))

	e.equal(e.call("export", "secret", "one"), "")
	asked := e.call("export", "secret,cm", kw{"include_secrets": true})
	e.contains(asked, "eC00NzEx")
	e.lacks(asked, "last-applied")
	e.unchanged(anywhere.present(asked))
	e.unchanged(anywhere.present(anywhere.call("export", "ns", e.ns)))
}

func TestNothingToCompareOrExportIsNoSuccess(t *testing.T) {
	e := setup(t)
	e.contains(e.refused("diff", e.write("hollow.yaml", "# nothing")), "nothing to compare")
	e.contains(e.in("nowhere").refused("export"), "Namespace nowhere not found")
}
