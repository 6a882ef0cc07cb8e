package e2e

import "testing"

func policyWith(spec M) M {
	return object("networking.k8s.io/v1", "NetworkPolicy", "it", M{"spec": merged(M{"podSelector": M{}}, spec)})
}

var policyEgress = y("egress: [{ports: [{port: 53}]}]")

func (e *env) hasPolicyTypes(types ...string) {
	e.Helper()
	e.equal(e.live("netpol", "it").At("spec.policyTypes"), types)
}

func TestPolicyTypesFollowTheRules(t *testing.T) {
	each(t, map[string]func(*env, M) result{
		"typed":    func(e *env, o M) result { return e.state("network_policy_present", kw{"spec": o["spec"]}) },
		"manifest": func(e *env, o M) result { return e.present(o) },
		"app":      func(e *env, o M) result { return newDeployer(e, appKind).attempt(o) },
	}, func(e *env, present func(*env, M) result) {
		converge := func(spec M, types ...string) {
			e.changed(present(e, policyWith(spec)))
			e.hasPolicyTypes(types...)
			e.unchanged(present(e, policyWith(spec)))
		}
		converge(nil, "Ingress")
		converge(policyEgress, "Ingress", "Egress")
		converge(nil, "Ingress")
	})
}

func TestPolicyTypesThatSomebodyHasChosenStay(t *testing.T) {
	e, spec := setup(t), policyWith(policyEgress).Map("spec")
	e.create(policyWith(y("policyTypes: [Egress]")))
	e.changed(e.state("network_policy_present", kw{"spec": spec}))
	e.hasPolicyTypes("Egress")
	e.contains(e.state("network_policy_present", kw{"spec": spec.With("ingress", L{M{}})}).Comment,
		"would have no effect")
}

func TestPolicyThatHasComeToDenyAllEgressStillDoes(t *testing.T) {
	e, denying := setup(t), policyWith(y("egress: []"))
	e.applyAs("salt", policyWith(policyEgress))
	e.applyAs("salt", denying)
	e.unchanged(e.present(denying))
	e.hasPolicyTypes("Ingress", "Egress")
}

func TestEgressRulesOfAPatchTakeEffect(t *testing.T) {
	e := setup(t)
	e.create(policyWith(nil))
	patched := e.callMap("patch_network_policy", "it", e.ns, M{"spec": policyEgress})
	e.equal(patched.At("spec.policyTypes"), L{"Ingress", "Egress"})
}
