package e2e

import (
	"slices"
	"strings"
	"testing"
)

// eachKind runs a test for every typed kind. live returns the test's object, or nil.
func eachKind(t *testing.T, test func(e *env, k typedKind, live func() M)) {
	each(t, typedKinds(), func(e *env, k typedKind) {
		e.needsGatewayAPI()
		test(e, k, func() M { return e.get(k.resource(), textOf(k.address(e.ns)["name"])) })
	})
}

// nounOf returns what a state's comment calls a kind.
func nounOf(k typedKind, apiKind string) string {
	const lowerCased = "configmap daemonset deployment namespace pod replicaset secret service statefulset storageclass"
	if slices.Contains(strings.Fields(lowerCased), k.name) {
		return k.name
	}
	return apiKind
}

func (e *env) checkUpdate(k typedKind, r result, before, after any) {
	e.Helper()
	e.lacks(L{r.Comment, r.Changes}, "managedFields")
	e.that(!slices.Contains(r.Changes.Map("new").Keys(), "status"), r)
	if k.name == "secret" {
		e.lacks(L{r.Comment, r.Changes}, textOf(before), textOf(after))
	} else {
		e.equal(L{k.valueIn(r.Changes["old"]), k.valueIn(r.Changes["new"])}, L{before, after})
	}
}

func TestStatesOfEveryKindCreateUpdateAndDelete(t *testing.T) {
	eachKind(t, func(e *env, k typedKind, live func() M) {
		first, second, name := k.values[0], k.values[1], textOf(k.address(e.ns)["name"])
		present := func(value any, more ...kw) result {
			return e.state(k.name+"_present", k.arguments(e.ns, value), merged(more...))
		}
		absent := func(more kw) result { return e.state(k.name+"_absent", k.address(e.ns), more) }

		predicted := e.predicted(present(first, preview))
		e.equal(L{predicted.Changes["old"], live()}, L{M{}, nil})
		created := e.succeeded(present(first))
		apiKind := live().Text("kind")
		the := "The " + nounOf(k, apiKind)
		e.startsWith(predicted.Comment, the+" is going to be created")
		e.equal(firstLine(created.Comment), apiKind+" created")
		e.equal(created.Changes.Map("new").Keys(), predicted.Changes.Map("new").Keys())
		e.equal(k.valueIn(live()), first)

		same := the + " is already in the desired state"
		if k.name == "pod" {
			same = the + " already exists"
		}
		e.noWrites(func() {
			e.equal(e.unchanged(present(first)).Comment, same)
			e.equal(e.unchanged(present(first, preview)).Comment, same)
		})

		e.patch(k.resource(), name, L{M{"op": "replace", "path": k.pointer, "value": second}})
		e.checkUpdate(k, present(first), second, first)

		predicted = e.predicted(present(second, preview))
		e.equal(k.valueIn(live()), first)
		e.startsWith(predicted.Comment, the+" is going to be updated")
		updated := e.succeeded(present(second))
		e.equal(firstLine(updated.Comment), apiKind+" updated")
		e.equal(L{updated.Changes, k.valueIn(live())}, L{predicted.Changes, second})
		e.checkUpdate(k, updated, first, second)

		predicted = e.predicted(absent(preview))
		e.equal(predicted.Comment, the+" is going to be deleted")
		e.equal(e.live(k.resource(), name).At("metadata.deletionTimestamp"), nil)
		deleted, gone := e.succeeded(absent(kw{"wait": true})), M{"old": "present", "new": "absent"}
		e.equal(L{deleted.Comment, live()}, L{apiKind + " " + name + " deleted", nil})
		e.equal(L{deleted.Changes, predicted.Changes}, L{gone, gone})
		e.equal(e.unchanged(absent(nil)).Comment, the+" does not exist")
	})
}

func TestFunctionsOfEveryKindCreateReadChangeAndDelete(t *testing.T) {
	eachKind(t, func(e *env, k typedKind, live func() M) {
		first, second, address := k.values[0], k.values[1], k.address(e.ns)
		name, label := textOf(address["name"]), kw{"patch": y("metadata: {labels: {a_b: c}}")}
		whole := func(value any) kw {
			if k.template["data"] != nil {
				return k.arguments(e.ns, value)
			}
			return merged(kw{"metadata": M{}, "spec": M{}}, k.arguments(e.ns, value))
		}
		oldService := kw{}
		if k.name == "service" {
			oldService["old_service"] = nil
		}
		e.equal(L{e.call("show_"+k.name, address), e.call("delete_"+k.name, address)}, L{nil, nil})
		e.contains(e.refused("replace_"+k.name, whole(first), oldService), "not found")
		e.contains(e.refused("patch_"+k.name, address, label), "not found")

		e.equal(k.valueIn(e.call("create_"+k.name, whole(first), kw{"dry_run": true})), first)
		e.equal(live(), nil)
		created := e.callMap("create_"+k.name, whole(first))
		e.endsWith(created.Text("metadata.creationTimestamp"), "+00:00")
		e.contains(e.refused("create_"+k.name, whole(first)), "already exists")
		e.equal(k.valueIn(e.call("show_"+k.name, address)), first)
		e.contains(e.callList(k.plural(), kw{"namespace": address["namespace"]}), toJSON(name))
		e.unchanged(e.state(k.name+"_present", k.arguments(e.ns, first)))

		patched := e.callMap("patch_"+k.name, address, label)
		e.equal(L{patched.At("metadata.labels.a_b"), k.valueIn(patched)}, L{"c", first})
		if k.name != "job" && k.name != "pod" { // to which the server adds fields that a replacement may not drop
			e.equal(k.valueIn(e.call("replace_"+k.name, whole(second), oldService)), second)
			e.equal(e.live(k.resource(), name).At("metadata.labels.a_b"), nil)
		}

		e.call("delete_"+k.name, address, kw{"dry_run": true})
		e.equal(e.live(k.resource(), name).At("metadata.deletionTimestamp"), nil)
		reply := e.callMap("delete_"+k.name, address, kw{"wait": true})
		e.that(reply["kind"] == "Status" || reply["kind"] == created["kind"], reply)
		e.equal(live(), nil)
	})
}
