package e2e

import "testing"

func TestTypedWaitIsThatOfAManifest(t *testing.T) {
	briefly, patiently := kw{"wait": true, "timeout": 1}, kw{"wait": true, "timeout": 60}
	timesOut := func(function string, spec any, lack string) func(*env) {
		return func(e *env) {
			run := func(timeout kw) result { return e.state(function, kw{"spec": spec, "wait": true}, timeout) }
			e.endsWith(e.timesOut(lack, run).Comment, "set wait: false")
		}
	}
	each(t, map[string]func(*env){
		"Service": timesOut("service_present", y("{type: LoadBalancer, ports: [80]}"), "it has no address yet"),
		"claim":   timesOut("persistent_volume_claim_present", dataClaim("data")["spec"], "it is not bound"),
		"Ingress": func(e *env) {
			spec := y("defaultBackend: {service: {name: it, port: {number: 80}}}")
			e.succeeded(e.state("ingress_present", kw{"spec": spec}, patiently))
		},
		"HTTPRoute": func(e *env) {
			e.needsGatewayAPI()
			route := kw{"spec": y("parentRefs: [{name: edge}]")}
			report := func(accepted string) {
				e.setStatus("httproutes.gateway.networking.k8s.io", "it", y(`
					parents:
					- parentRef: {name: edge}
					  controllerName: a.b/c
					  conditions:
					  - {type: Accepted, status: %q, reason: NotAllowedByListeners, message: "", lastTransitionTime: %q}
					`, accepted, "2026-01-01T00:00:00Z"))
			}
			e.succeeded(e.state("http_route_present", route))
			report("False")
			e.failed(e.state("http_route_present", route, briefly))
			report("True")
			e.succeeded(e.state("http_route_present", route, patiently))
		},
	}, func(e *env, test func(*env)) { test(e) })
}
