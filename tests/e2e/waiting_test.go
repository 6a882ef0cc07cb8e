package e2e

import (
	"slices"
	"strings"
	"testing"
	"time"
)

var (
	waiting   = kw{"wait": true, "timeout": 120}
	ipAddress = y("loadBalancer: {ingress: [{ip: 192.0.2.1}]}")
)

// waitingFor is for a wait that is meant to run out.
func waitingFor(seconds float64) kw { return kw{"wait": true, "timeout": seconds} }

func claimOfClass(name, class string) M {
	return object("v1", "PersistentVolumeClaim", name,
		y("spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, storageClassName: %s}", class))
}

func storageClass(name, mode string) M {
	return object("storage.k8s.io/v1", "StorageClass", name, M{"provisioner": "a/b", "volumeBindingMode": mode})
}

// namespaceAdmin returns the argument "kubeconfig" for a user with the ClusterRole admin in the namespace.
func (e *env) namespaceAdmin() kw {
	e.bindRole("ClusterRole", "admin", e.ns)
	e.waitForRight(e.ns, "create", "configmaps")
	return kw{"kubeconfig": e.kubeconfigFor(e.ns)}
}

func TestSetIsAwaitedWithOneWatchForEachKind(t *testing.T) {
	e := setup(t).needsNode()
	manifests := L{
		workload("Deployment", "w0", 1), workload("Deployment", "w1", 1), workload("StatefulSet", "w2", 1),
		workload("DaemonSet", "w3", 1), workload("ReplicaSet", "w4", 1), job("once", "true"),
	}
	requests := e.requests(func() {
		applied := e.call("apply", manifests, waiting)
		e.equal(L{at(applied, "0.status.availableReplicas"), at(applied, "5.status.succeeded")}, L{1, 1})
	})
	for _, verb := range []string{"list", "watch"} {
		plurals := slices.Sorted(slices.Values(resources(filter(filter(requests, isNotForSuspensions), hasVerb(verb)))))
		e.length(plurals, 7)
		e.length(slices.Compact(plurals), 7)
	}
	requests = e.requests(func() {
		e.equal(lastLine(e.unchanged(e.present(manifests, waiting)).Comment), "All are ready")
	})
	e.empty(filter(requests, isWatch))
	e.call("delete_manifest", manifests, nil, e.ns, "Foreground", waiting)
	e.empty(e.names("pods"))
}

func TestWhatNeedsNothingMoreIsReady(t *testing.T) {
	e := setup(t)
	token := object("v1", "Secret", "token", M{"type": "kubernetes.io/service-account-token"})
	e.succeeded(e.present(L{
		workload("Deployment", "idle", 0), workload("StatefulSet", "idle", 0), workload("ReplicaSet", "idle", 0),
		workload("DaemonSet", "nowhere", 1).With(podSpec+".nodeSelector", M{"no": "node"}),
		object("v1", "Service", "headless", y("spec: {clusterIP: None}")),
		object("v1", "Service", "lonely", y("spec: {selector: {a: b}, ports: [{port: 1}]}")),
		storageClass(e.ns, "WaitForFirstConsumer"), claimOfClass("later", e.ns),
		object("v1", "ServiceAccount", "robot"), annotated(token, "kubernetes.io/service-account.name", "robot"),
		crd(e.ns), widget(e.ns),
	}, waiting))
	e.differs(e.live("secret", "token").Text("data.token"), "")
}

func TestClaimThatShouldBindIsAwaited(t *testing.T) {
	e := setup(t)
	manifests := L{hasty(storageClass(e.ns, "Immediate")), hasty(claimOfClass("now", e.ns)), unready()}
	e.failed(e.present(manifests, kw{"wait": true}),
		"PersistentVolumeClaim "+e.ns+"/now to be ready after 1s: it is not bound", "Service "+e.ns+"/lb")
}

func TestClaimIsJudgedWithoutTheRightToItsClass(t *testing.T) {
	each(t, map[string]bool{"Immediate": false, "WaitForFirstConsumer": true}, func(e *env, isReady bool) {
		e.present(storageClass(e.ns, e.caseName()).With("provisioner", "example.com/none"))
		limit := map[bool]kw{true: waiting, false: waitingFor(8)}[isReady]
		e.ended(e.present(claimOfClass("it", e.ns), e.namespaceAdmin(), limit), isReady)
	})
}

func TestWaitForAnAddressOutlastsWatchesThatAreCut(t *testing.T) {
	backend := y("spec: {defaultBackend: {service: {name: it, port: {number: 80}}}}")
	each(t, map[string]M{
		"service": loadBalancer("it"), "ingress": object("networking.k8s.io/v1", "Ingress", "it", backend),
	}, func(e *env, manifest M) {
		e, p := e.proxied()
		p.follow(always(cutAfter(1500*time.Millisecond), isWatch))
		e.meanwhile(func() {
			e.eventually("a second watch", func() bool { return len(p.faulted()) >= 2 })
			e.setStatus(manifest.Text("kind"), "it", ipAddress)
		})
		e.succeeded(e.present(manifest, waiting))
		e.equal(count(filter(p.seen(), isNotForSuspensions), hasVerb("list")), 1)
	})
}

func TestWaitPollsWhereItMayNotWatch(t *testing.T) {
	each(t, named("get,list", "get"), func(e *env, verbs string) {
		user := e.userWhoMay(verbs + ",create,patch services")
		e.meanwhile(func() {
			e.eventually("the Service", func() bool { return e.get("service", "it") != nil })
			e.setStatus("service", "it", ipAddress)
		})
		e.succeeded(e.present(loadBalancer("it"), user, waiting))
	})
}

func TestStatefulSetThatUpdatesOnDeleteGoesByItsReadyPods(t *testing.T) {
	e := setup(t).needsNode()
	manifest := workload("StatefulSet", "web", 1)
	e.succeeded(e.present(manifest, waiting))
	manifest = manifest.With("spec.updateStrategy.type", "OnDelete").
		With(container+".readinessProbe.exec.command", L{"false"})
	e.succeeded(e.present(manifest, waiting))
	e.failed(e.present(manifest.With("spec.replicas", 2), waitingFor(4)), "1 of 2 Pods are available")
}

func TestJobThatIsRemovedAsItEndsKeepsItsOutcome(t *testing.T) {
	each(t, map[string]bool{"true": true, "false": false}, func(e *env, succeeds bool) {
		manifest := job("once", e.caseName(), M{"ttlSecondsAfterFinished": 0})
		comment := e.ended(e.needsNode().present(manifest, waiting), succeeds).Comment
		e.equal(strings.Contains(comment, "BackoffLimitExceeded"), !succeeds)
	})
}

func TestObjectThatIsDeletedFailsItsWait(t *testing.T) {
	e := setup(t)
	watching := e.onceWatching(func() { e.startDeleting("service", "it") })
	e.failed(watching.present(loadBalancer("it"), waiting), "it was deleted")
}

func TestCallThatWaitsLetsADeletionEndFirst(t *testing.T) {
	e := setup(t)
	e.present(held(configMap("it")))
	e.absent(configMap("it"))
	e, p := e.proxied()
	e.meanwhile(func() {
		e.eventually("some polls", func() bool { return count(p.seen(), hasVerb("get")) > 4 })
		e.patch("configmap", "it", y("metadata: {finalizers: null}"))
	})
	e.equal(e.present(configMap("it"), waiting).Changes, M{"applied": M{e.key(configMapKind, "it"): "created"}})
}

func TestCustomResourceGoesByConditionsAboutItsCurrentSpec(t *testing.T) {
	e := setup(t)
	e.installWidgets()
	report := func(generation int, typesAndStatuses ...string) {
		var conditions L
		for pair := range slices.Chunk(typesAndStatuses, 2) {
			conditions = append(conditions, M{"type": pair[0], "status": pair[1], "message": "so it is"})
		}
		e.setStatus(widgets(e.ns), "one", M{"observedGeneration": generation, "conditions": conditions})
	}
	one, two := widget(e.ns), widget(e.ns, M{"size": 2})

	notReady := e.onceWatching(func() { report(1, "Ready", "False") })
	e.failed(notReady.present(one, waitingFor(5)), "after 5s: Ready is False: so it is")
	report(1, "Ready", "True")
	e.unchanged(e.present(one, waiting))
	e.failed(e.present(hasty(two), kw{"wait": true}), "has not seen the latest change")
	stalled := e.onceWatching(func() { report(2, "Ready", "False", "Stalled", "True") })
	e.failed(stalled.present(two, waiting), "Widget "+e.ns+"/one failed: so it is")
	e.succeeded(e.present(two, waiting, kw{"wait_for": "condition=Stalled"}))
}

func TestOwnCriteriaMakeATypedStateWait(t *testing.T) {
	each(t, map[string]any{
		"text": "jsonpath={.status.loadBalancer.ingress[0].ip}=192.0.2.1",
		"map":  M{"jsonpath": ".status.loadBalancer.ingress[0].ip", "regex": "^192"},
		"list": L{M{"kind": "svc", "name": "it", "jsonpath": ".status.loadBalancer.ingress"}},
	}, func(e *env, criteria any) {
		watching := e.onceWatching(func() { e.setStatus("service", "it", ipAddress) })
		e.succeeded(watching.state("service_present", kw{"spec": loadBalancer("it")["spec"], "wait_for": criteria}))
	})
}

func TestCriterionWithoutAKindIsForTheWorkloadsOfASet(t *testing.T) {
	e := setup(t)
	manifests := L{configMap("one"), workload("Deployment", "web", 0)}
	e.succeeded(e.present(manifests, kw{"wait_for": "condition=Available"}))
	never := e.present(manifests, kw{"wait_for": "condition=Never", "timeout": 3})
	e.endsWith(never.Comment, e.ns+"/web to be ready after 3s: it has no condition Never")
}

func TestAnnotationsOfOtherToolsSteerAWait(t *testing.T) {
	type annotatedWait struct {
		annotations []string
		arguments   kw
		fragment    string
	}
	each(t, map[string]annotatedWait{
		"disable-wait": {[]string{"kapp.k14s.io/disable-wait", ""}, nil, "All are ready"},
		"skipAwait": {[]string{"pulumi.com/skipAwait", "true", "pulumi.com/waitFor", "condition=No"}, nil,
			"All are"},
		"waitFor": {[]string{"pulumi.com/waitFor", `["jsonpath={.spec.type}=LoadBalancer"]`}, nil,
			"All are ready"},
		"timeout":      {[]string{"pulumi.com/timeoutSeconds", "1"}, nil, "after 1s: it has no address"},
		"long timeout": {[]string{"pulumi.com/timeoutSeconds", "600"}, kw{"timeout": 3}, "after 3s: it has no address"},
	}, func(e *env, c annotatedWait) {
		e.contains(e.present(annotated(loadBalancer("it"), c.annotations...), kw{"wait": true}, c.arguments).Comment,
			c.fragment)
	})
}

func TestFaultyCriteriaStopTheWrite(t *testing.T) {
	e := setup(t)
	soon := annotated(loadBalancer("it"), "pulumi.com/timeoutSeconds", "soon")
	e.failed(e.present(soon, kw{"wait": true, "wait_for": nil}), "timeoutSeconds: it must be a whole number")
	for fragment, criteria := range map[string]any{
		"'Ready' is neither condition=": "Ready",
		"no object is the Job":          M{"condition": "A", "kind": "Job"},
		"did you mean 'condition'":      M{"conditio": "A"},
		"malformed":                     "jsonpath={.a[}",
	} {
		e.failed(e.present(loadBalancer("it"), kw{"wait": true, "wait_for": criteria}), fragment)
	}
	e.missing("service", "it")
}

func TestTimeoutBoundsTheWritingToo(t *testing.T) {
	e := setup(t)
	down := e.webhookAt("https://" + e.closedPort())
	e.create(down)
	defer e.absent(down)
	e.eventually("the webhook", func() bool { return !e.isAdmitted(configMap("probe")) })
	requests := e.requests(func() { e.failed(e.present(configMap("one"), waitingFor(1)), "test.example.com") })
	e.equal(count(requests, hasVerb("patch")), 1)

	comment := e.present(configMap("one"), waitingFor(1), kw{"host": e.silentServer()}).Comment
	e.startsWith(comment, "Timeout waiting for the server after 1s")
}

func TestObjectReadyWaitsForWhatOthersMake(t *testing.T) {
	e := setup(t).with(kw{"kind": "Service"})
	predicted := e.predicted(e.state("object_ready", preview))
	e.empty(predicted.Changes)
	e.endsWith(predicted.Comment, "it does not exist")

	e.unchanged(e.onceWatching(func() {
		e.create(loadBalancer("it"))
		e.setStatus("service", "it", ipAddress)
	}).state("object_ready"))
	e.unchanged(e.state("object_ready", preview))
	e.failed(e.state("object_ready", kw{"wait_for": "condition=A", "timeout": 1}))
}

func TestObjectReadyWaitsForItsCRD(t *testing.T) {
	e, p := setup(t).proxied()
	apiVersion := e.ns + ".example.com/v1"
	// The kind is missing when it is first asked for, and there the next time.
	install := func() { e.create(crd(e.ns), widget(e.ns)) }
	p.follow(always(after(install, forward), nth(2, pathEndsWith(apiVersion))))
	e.unchanged(e.state("object_ready", kw{"name": "one", "kind": "Widget", "api_version": apiVersion, "timeout": 60}))
}

func TestWaitForTakesAValueAfterTheBraces(t *testing.T) {
	e := setup(t)
	e.present(configMap("one"))
	e.equal(e.call("wait_for", "one", "ConfigMap", kw{"jsonpath": "{.data.key}=value"}), true)
	e.contains(e.refused("wait_for", "one", "ConfigMap", kw{"jsonpath": "{.data.key}=other", "timeout": 0.1}),
		"Timeout")
}

func TestWaitForAnObjectThatDoesNotExistYet(t *testing.T) {
	e := setup(t).with(kw{"name": "late", "kind": "configmap"})
	watching := e.onceWatching(func() { e.create(configMap("late", "n", "42")) })
	e.equal(watching.call("wait_for", kw{"jsonpath": ".data.n"}), true)
	e.equal(e.call("wait_for", kw{"jsonpath": "{.data.n}", "value": 42}), true)
	e.equal(e.call("wait_for", kw{"jsonpath": ".data.n", "regex": `^\d+$`}), true)
	e.matches(e.refused("wait_for", kw{"jsonpath": ".data.n", "value": 43, "timeout": 3}),
		`Timeout waiting.*late.*\.data\.n`)
}

func TestWaitForACondition(t *testing.T) {
	e := setup(t)
	e.present(crd(e.ns))
	e = e.with(kw{"name": widgets(e.ns), "kind": "custom_resource_definition", "condition": "Established"})
	e.equal(e.call("wait_for", kw{"status": "true"}), true)
	e.matches(e.refused("wait_for", kw{"status": false, "timeout": 3}), "Timeout waiting.*"+e.ns+".*Established")
}

func TestWaitForRefusesFaultyCriteria(t *testing.T) {
	e := setup(t)
	e.contains(e.refused("wait_for", "x", "pod", kw{"condition": "Ready", "jsonpath": ".a"}), "either")
	e.contains(e.refused("wait_for", "x", "pod"), "requires")
	e.contains(e.refused("wait_for", "x", "podd", kw{"condition": "Ready"}), "Unsupported")
	e.contains(e.refused("wait_for", "x", "pod", kw{"jsonpath": ".a[", "value": 1}), "malformed")
}
