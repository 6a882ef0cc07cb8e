package e2e

import (
	"strings"
	"testing"
)

// chartNumbers prints the values "big" and "filed" as they reach a template.
const chartNumbers = `
	apiVersion: v1
	kind: ConfigMap
	metadata: {name: numbers}
	data:
	  big: "{{ .Values.big }} {{ kindOf .Values.big }}"
	  filed: "{{ .Values.filed }} {{ kindOf .Values.filed }}"
	`

func withSet(items ...any) kw { return kw{"set": items} }

func TestSetGivesWhatHelmDoes(t *testing.T) {
	e := setup(t)
	chart := e.writeChart("chart", M{"numbers": chartNumbers, "values.yaml": y("{gone: 1, own: [a, b]}")})
	file := e.write("file.yaml", "{hosts: [{name: a, port: 1}, {name: b}], greeting: file, filed: 12345678}")
	inline := y("{greeting: inline, deep: {kept: 1, big: 2}}")
	items := L{
		"hosts[0].port=80,hosts[2].name=c", "big=12345678", "greeting=first", `greeting=a\,b`, "gone=null", "own[1]=c",
		`deep.big=9007199254740993,deep.example\.com/x=007,list={1,true,1.5},empty=`, "",
	}
	flags := []string{"template", "web", e.path(chart), "-f", e.path(file), "-f", e.path(e.write("inline.json", inline))}
	for _, item := range items {
		flags = append(flags, "--set", item.(string))
	}

	ours := e.renderedChart(chart, withSet(items...), kw{"values": inline, "values_files": file, "template": ""})

	for _, major := range []int{3, 4} {
		e.equal(ours, objectsByName(e.helmProgram(major, flags...)))
	}
	e.equal(ours.At("ConfigMap/numbers.data"), M{"big": "12345678 int64", "filed": "1.2345678e+07 float64"})
}

func TestSetInADeploy(t *testing.T) {
	each(t, deployerKinds, func(e *env, kind deployerKind) {
		d := newDeployer(e, kind)
		d.useChart(M{"numbers": chartNumbers, "web": deployLoginWeb, "login": secret("one", "pin", "{{ .Values.pin }}")})
		filed := withValues("filed: 12345678")
		first := kw{"set": "big=12345678,password=first-pw,pin=first-pin"}

		shown := L{d.deploy(filed, first)}
		d.equal(d.dataOf("numbers"), M{"big": "12345678 int64", "filed": "1.2345678e+07 float64"})
		d.unchanged(d.deploy(filed, first))
		second := withSet("big=12345678", "password=87654321", "pin=second-pin")
		shown = append(shown, d.deploy(filed, second, preview), d.changed(d.deploy(filed, second)))
		d.contains(shown, "LOGIN")
		d.lacks(shown, "first-p", "second-p", "87654321")

		d.contains(d.refusal(filed, withSet("big=1,password=other-pw,pin=None")), "data.pin is None")
		d.contains(d.refusal(kw{"set": nil}), "'set' must not be None")
		d.contains(d.refusal(kw{"set": "None"}), "'set' must not be None")
	})
}

func TestChartEmptiesNoValueOfASecret(t *testing.T) {
	e, chart := setup(t), M{"login": secret("one", "pin", `{{ default "" .Values.pin }}`)}
	e.succeeded(e.presentChart(chart, withSet("pin=1234")))
	e.failed(e.presentChart(chart, withSet("pin=null")), "data.pin would be emptied")
	e.failed(e.presentChart(chart, withSet("pin=")), "data.pin would be emptied")
	e.failed(e.presentChart(chart), "data.pin would be emptied")
	e.equal(e.live("secret", "one")["data"], M{"pin": "MTIzNA=="})
}

func TestBadSetIsRefusedWithoutItsText(t *testing.T) {
	e := setup(t)
	chart := e.writeChart("chart", M{"bad": `{{ fail (print "refused: " .Values.pin) }}`})
	for message, set := range map[string]any{
		"'set' item 2 cannot be read": L{"a=1", "password=very,secret"},
		"'set' item 1 cannot be read": "a[very-secret]=1",
		"'set' item 2 does not fit":   L{"a=very-secret", "a.b=1"},
		"'set' item 1 does not fit":   "greeting[0]=very-secret",
		"'set' item 1 must be text":   M{"password": "very-secret"},
		"refused: <hidden>":           "pin=very-secret",
	} {
		r := e.state("manifest_present", kw{"source": chart, "set": set}, withValues("greeting: hi"))
		e.lacks(e.failed(r, message), "very", "secret")
	}
	e.equal(e.present(mapOne, withSet("a=1")).Warnings, L{"the source is not a chart, so 'set' is ignored"})
}

func TestReleaseThatHelmInstalledWithSetIsAdoptedUnchanged(t *testing.T) {
	each(t, map[string]int{"helm 3": 3, "helm 4": 4}, func(e *env, major int) {
		d := newDeployer(e, releaseKind)
		d.useChart(M{"numbers": chartNumbers})
		set := "big=12345678,huge=9007199254740993,hosts[1].port=80,on=true,ratio=1.5"
		file := d.write("file.yaml", "filed: 12345678")
		d.helm(major, "install", "--set", set, "-f", d.path(file))
		arguments := kw{"set": set, "values_files": file, "template": ""}

		d.unchanged(d.deploy(arguments))
		d.hasStatuses("deployed")

		upgraded := d.deploy(arguments, kw{"set": strings.Replace(set, "=80", "=81", 1)})
		d.contains(upgraded.Changes["release"], "hosts[1].port")
		d.lacks(upgraded.Changes["release"], "big", "huge")
		d.equal(d.dataOf("numbers")["big"], "12345678 int64")
	})
}
