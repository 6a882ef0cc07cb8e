package e2e

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// objectsByName returns the objects of YAML text, by keys such as "ConfigMap/one".
func objectsByName(text string) M {
	objects := M{}
	for _, document := range regexp.MustCompile(`(?m)^---$`).Split(text, -1) {
		if o, _ := fromYAML(document).(M); o["kind"] != nil {
			objects[o.Text("kind")+"/"+o.Text("metadata.name")] = o
		}
	}
	return objects
}

// renderedChart returns the objects of kubernetes.render, as objectsByName does.
func (e *env) renderedChart(source string, arguments ...kw) M {
	e.Helper()
	results := e.callList("render", source, kw{"namespace": omit}, merged(arguments...))
	e.length(results, 1)
	return objectsByName(results[0].(M).Text("text"))
}

func (e *env) renderRefusal(source string, arguments ...kw) string {
	e.Helper()
	return e.refused("render", source, kw{"namespace": omit}, merged(arguments...))
}

// presentChart writes a chart, and runs manifest_present with it.
func (e *env) presentChart(content M, arguments ...kw) result {
	e.Helper()
	return e.state("manifest_present", kw{"source": e.writeChart("chart", content)}, merged(arguments...))
}

func TestHelmsOwnStarterChartRendersAsInHelmAndConverges(t *testing.T) {
	e := setup(t)
	values := y("{replicaCount: 0, ingress: {enabled: true}, podLabels: {tier: front}}")
	file := e.path(e.write("values.json", values))
	e.helmProgram(4, "create", e.path("starter"))
	expected := e.helmProgram(4, "template", "shop", e.path("starter"), "-n", e.ns, "-f", file)
	arguments := kw{"namespace": e.ns, "release_name": "shop", "values": values}
	source := kw{"source": "salt://starter"}

	e.equal(e.renderedChart("salt://starter", arguments), objectsByName(expected))
	first := e.succeeded(e.state("manifest_present", source, arguments),
		"Hooks are left out", "Pod shop-starter-test-connection")
	e.length(first.Changes.Map("applied"), 4)
	e.unchanged(e.state("manifest_present", source, arguments))
	e.equal(e.call("diff", "salt://starter", arguments), "")
	e.length(e.state("manifest_absent", source, arguments).Changes.Map("deleted"), 4)
}

func TestCapabilitiesAndCRDsOfAChartAreThoseOfTheCluster(t *testing.T) {
	e, group := setup(t), fresh()
	chart := M{"crds/it.yaml": crd(group), "one": widget(group), "seen": fmt.Sprintf(`
		apiVersion: v1
		kind: ConfigMap
		metadata: {name: seen}
		data:
		  version: {{ .Capabilities.KubeVersion.Version }}
		  {{- $asked := list "apps/v1/Deployment" "policy/v1beta1" "%s.example.com/v1" }}
		  has:{{ range $asked }} {{ $.Capabilities.APIVersions.Has . }}{{ end }}
		`, group)}
	e.predicted(e.presentChart(chart, preview))
	e.succeeded(e.presentChart(chart))
	version := e.api("GET", "/version", nil)["gitVersion"]
	e.equal(e.live("configmap", "seen")["data"], M{"version": version, "has": "true false true"})
	e.unchanged(e.presentChart(chart))
	e.equal(len(e.renderedChart("salt://chart"))-len(e.renderedChart("salt://chart", kw{"skip_crds": true})), 1)
}

func TestFaultOfAChartIsLocatedAndShowsNoValue(t *testing.T) {
	const schema = `
		{
		  "properties": {
		    "greeting": {"type": "string"},
		    "token": {"pattern": "^t-"}
		  }
		}`
	someFile, err := filepath.Abs("main_test.go")
	check(err)
	e := setup(t)
	for _, c := range []struct {
		content   M
		arguments kw
		message   string
	}{
		{M{"bad": "a: 1\nb: {{ .Values.no.such }}"}, nil, "web/templates/bad.yaml:2:"},
		{M{"bad": "a: 1\n\n{{ if }}"}, nil, "web/templates/bad.yaml:3"},
		{
			M{"bad": "\n" + `{{ fail (print "refused: " .Values.pin) }}`},
			withValues("{pin: very-secret, name: templates}"),
			"web/templates/bad.yaml:2:3): refused: <hidden>",
		},
		{M{"bad": "a: 1\n b: 2"}, nil, "web/templates/bad.yaml gives bad YAML: line 2"},
		{M{"bad": "a: {{ .Values.a }}"}, withValues("a: '*very-secret'"), "may need `| quote`"},
		{M{"bad": `{{ define "a" }}{{ include "a" . }}{{ end }}{{ include "a" . }}`}, nil, "\n...\n"},
		{
			M{"values.schema.json": schema}, withValues("token: very-secret"),
			"web/values.schema.json:4: the value token: '<hidden>' does not match",
		},
		{M{"values.yaml": "a: 1\nb: [\nc: d: e"}, nil, "values.yaml"},
		{M{"Chart.yaml": M{"kubeVersion": "<1.20"}}, nil, "web/Chart.yaml: kubeVersion is <1.20"},
		{M{"Chart.yaml": M{"type": "library"}}, nil, "library chart"},
		{M{"Chart.yaml": y("dependencies: [{name: db, repository: '@x'}]")}, nil, "dependency 'db'"},
		{nil, kw{"version": "1.0.0"}, "'version' chooses a chart in a repository"},
		{nil, kw{"keyring": someFile}, "this is a directory"},
		{nil, kw{"keyring": nil}, "must not be None"},
		{nil, kw{"release_name": "My App"}, "cannot name a Helm release"},
		{nil, kw{"values_files": L{"salt://absent.yaml"}}, "'salt://absent.yaml' not found"},
	} {
		e.sub(c.message, func(e *env) {
			r := e.otherMinion("local").presentChart(c.content, c.arguments)
			e.lacks(e.failed(r, c.message).Comment, "very-secret")
		})
	}
}

func TestBadValuesFileIsNamedWithItsLine(t *testing.T) {
	e := setup(t)
	file := e.write("values.yaml", "a: 1\nb: very-secret: 2\n")
	message := e.renderRefusal(e.writeChart("chart", nil), kw{"values_files": file, "template": ""})
	e.startsWith(message, file+", line 2: ")
}

func TestStateRefusesAChartThatIsRandomOrTellsTheTime(t *testing.T) {
	d := setupApp(t)
	stamp := configMap("stamp", "day", `{{ now | date "2006-01-02" }}`, "fixed", "same")
	chart := M{"login": chartPassword, "stamp": stamp}
	d.useChart(chart)
	for _, comment := range []string{d.presentChart(chart).Comment, d.refusal()} {
		d.contains(comment, "-login (web/templates/login.yaml): data.password",
			"ConfigMap stamp (web/templates/stamp.yaml): data.day", "helm_release_present")
		d.lacks(comment, "fixed:")
	}
	d.hasNames("configmaps")
	d.length(d.callList("apply", kw{"source": d.source}), 3)
}

func TestValuesThatAreNamedAsSecretsStayOutOfDiffs(t *testing.T) {
	e, chart := setup(t), M{"login": secret("one", "pin", "{{ .Values.pin }}")}
	e.presentChart(chart, withValues("{db: {password: first-password}, pin: first-pin-code}"))
	values := withValues("{db: {password: second-password}, pin: second-pin-code, greeting: howdy!}")
	changes := e.presentChart(chart, values, preview).Changes
	e.contains(strings.ReplaceAll(toJSON(changes), `\"`, ""), "hello -> howdy!")
	e.lacks(changes, "second-", "first-")
}

func TestPasswordIsHiddenHoweverTheChartHasIt(t *testing.T) {
	e := setup(t)
	chart := func(n int) M {
		return M{
			"values.yaml": y("{password: p@ss/word%d, pin: {token: 765432%[1]d}, passwords: {admin: my-word%[1]d}}", n),
			"settings": configMap("one", "url", "db://{{ .Values.password | urlquery }}@host",
				"pin", "{{ .Values.pin.token | int }}", "admin", "{{ .Values.passwords.admin }}"),
		}
	}
	e.presentChart(chart(1))
	change := e.only(e.presentChart(chart(2), preview).Changes).(M)
	e.equal(strings.Count(change.Text("diff"), "changed (value hidden)"), 3)
	e.lacks(e.call("diff", "salt://chart"), "word", "765432")
}

func TestPasswordThatLeavesTheChartOfAManifestIsNotShown(t *testing.T) {
	e := setup(t)
	named := deployment("web", 0, y("env: [{name: DB_PASSWORD, value: '{{ .Values.password }}'}]"))
	e.presentChart(M{"settings": named}, withValues("password: first-pw"))
	without := M{"settings": deployment("web", 0)}
	shown := L{e.call("diff", e.writeChart("chart", without)), e.presentChart(without)}
	e.contains(shown, "DB_PASSWORD")
	e.lacks(shown, "first-pw")
}

func TestChartArgumentsWithoutAChartArePointedOut(t *testing.T) {
	e := setup(t)
	e.equal(e.present(mapOne, withValues("a: 1")).Warnings, L{"the source is not a chart, so 'values' is ignored"})
}

func TestChartBelowPlainManifestsIsNotAppliedRaw(t *testing.T) {
	e := setup(t)
	e.writeChart("all/web", nil)
	e.failed(e.state("manifest_present", kw{"source": "salt://all"}), "list that directory as a source of its own")
}

func TestOutputOfHelmTemplateAndOfKubectlAppliesAsItIs(t *testing.T) {
	e, chart := setup(t), M{"empty": "# nothing\n", "login": secret("one", "key", "value")}
	printed := e.helmProgram(4, "template", "shop", e.path(e.writeChart("chart", chart)))
	e.length(e.present(printed).Changes.Map("applied"), 2)
	e.unchanged(e.present(printed))
	e.unchanged(e.presentChart(chart, kw{"release_name": "shop"}))
	listed := e.kubectl("", "get", "configmap/shop-web", "secret/one", "--show-managed-fields", "-oyaml")
	e.unchanged(e.present(listed, kw{"namespace": omit}))
}
