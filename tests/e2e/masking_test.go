package e2e

import (
	"strings"
	"testing"
)

const plantedMarker = "marker-27182818"

// hidesMarker looks for it as it is, and in base64 wherever in a longer text it stands.
func (e *env) hidesMarker(shown ...any) {
	e.Helper()
	e.lacks(shown, plantedMarker, toBase64(plantedMarker[:12]), toBase64(plantedMarker[1:13]),
		toBase64(plantedMarker[2:14]))
}

func TestFunctionsThatAreNotAskedForTheValuesHideThem(t *testing.T) {
	e := setup(t)
	const value = plantedMarker + "-secret"
	objects := kw{"manifest": L{
		secret("one", "key", value), configMap("one", "url", "db://"+value), deployment("web", 0, M{"args": L{value}}),
	}}
	results := L{
		e.call("diff", objects),
		e.call("apply", objects, kw{"dry_run": true}),
		e.call("apply", objects),
		e.call("status", objects),
		e.call("deploy_app", "shop", objects),
		e.call("show_app", "shop"),
		e.call("app_history", "shop"),
		e.state("secret_data_present", kw{"name": "one", "data": M{"more": value}}),
		e.call("delete_manifest", objects, kw{"take_over": true}),
	}
	e.equal(at(results, "2.1.data"), M{"url": "db://<hidden>"})
	e.hidesMarker(results)
}

func TestMaskFieldsHidesMore(t *testing.T) {
	const containers = "spec.template.spec.containers[*]"
	e := setup(t).with(kw{"mask_fields": L{containers + ".args[1]", containers + ".env[*].value"}})
	web := func(password, pin string) M {
		return deployment("web", 0, M{"env": L{M{"name": "PIN", "value": pin}}, "args": L{"--password", password}})
	}
	older, newer := web(plantedMarker+"-old", "p1!"), web(plantedMarker+"-new", "p2!")
	applied, diff := e.call("apply", older), e.call("diff", kw{"manifest": newer})
	predicted, typed := e.present(newer, preview), e.state("deployment_present", kw{"name": "web"}, specOf(newer))
	e.hidesMarker(applied, diff, predicted, typed)
	e.lacks(L{applied, diff, predicted, typed}, "p1!", "p2!")
	e.contains(predicted.Changes, "changed (value hidden)")
	e.contains(typed.Comment, "changed (value hidden)")
	e.failed(e.present(newer, kw{"mask_fields": L{"a[["}}), "malformed path")
}

func TestMaskFieldsHoldsInErrorsAndForNumbers(t *testing.T) {
	e := setup(t).with(kw{"mask_fields": L{"spec.template.spec.containers[*].imagePullPolicy"}})
	for _, value := range (L{"p1!", 48151623}) {
		r := e.failed(e.present(deployment("web", 0, M{"imagePullPolicy": value})), "<hidden>")
		e.lacks(r.Comment, textOf(value))
	}
}

func TestTypedStateHidesThePasswordThatANewOneReplaces(t *testing.T) {
	e := setup(t)
	states := func(value string) []step {
		escaped := strings.NewReplacer(" ", "%20", "@", "%40").Replace(value)
		return []step{
			{"secret", "secret_present", keeping("key", value)},
			{"configmap", "configmap_present", keeping("url", "db://"+escaped)},
		}
	}
	e.run(states(plantedMarker + " old/@")...)
	newer := states(plantedMarker + " new/@")
	e.run(newer[0])
	e.equal(e.run(newer...)["configmap"].Changes, y("{old: {data: {url: <hidden>}}, new: {data: {url: <hidden>}}}"))
}
