// Package ready judges whether an object is ready, and what is wrong with its
// Pods, as pure functions of objects. It knows nothing of Salt or the network.
package ready

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/cli-utils/pkg/kstatus/status"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
)

// A Rule says what an object still lacks, or "" if it is ready. An error says
// why it never will be.
type Rule func(o object.Object) (lack string, err error)

// rules are for the kinds that kstatus passes too soon, never, or without saying how far they got.
var rules = map[schema.GroupKind]Rule{
	registry.Deployment:            observed(deployment),
	registry.StatefulSet:           observed(statefulSet),
	registry.DaemonSet:             observed(daemonSet),
	registry.ReplicaSet:            observed(replicaSet),
	registry.ReplicationController: observed(replicaSet),
	registry.Job:                   job,
	registry.Pod:                   pod,
	registry.Service:               service,
	registry.Ingress:               address,
	registry.Claim:                 claim,
	registry.CRD:                   CRD,
	registry.APIService:            HasCondition("Available", "True"),
	registry.Secret:                secret,
}

// Unobserved is the lack of an object whose status is about an earlier spec.
const Unobserved = "its controller has not seen the latest change"

// Check is the Rule for any object.
func Check(o object.Object) (lack string, err error) {
	kind := o.Ref().GroupKind()
	rule := rules[kind]
	if rule == nil {
		rule = byConditions
	}
	if isStale(o, o.Map("status")) {
		return Unobserved, nil
	}
	lack, err = rule(o)
	// A Job's outcome stands, though its time to live is over.
	if o.Terminating() && err == nil && (kind != registry.Job || lack != "") {
		return "it is being deleted", nil
	}
	return lack, err
}

// isStale reports whether a status, or a condition, says that it is about an earlier spec.
func isStale(o, status object.Object) bool {
	seen, recorded := status["observedGeneration"].(int64)
	return recorded && seen < count(o, "metadata", "generation")
}

// count is 0 for a counter that is absent.
func count(o object.Object, keys ...string) int64 {
	n, _ := o.Get(keys...).(int64)
	return n
}

// verdicts are the conditions in which controllers sum up. The first that an object has counts.
var verdicts = []string{"Ready", "Available", "Programmed", "Accepted"}

func byConditions(o object.Object) (string, error) {
	// An error here is a status in a shape of its own, which says nothing.
	verdict, err := status.Compute(&unstructured.Unstructured{Object: o})
	switch {
	case err != nil:
	case verdict.Status == status.FailedStatus:
		return "", errors.New(cmp.Or(verdict.Message, "it has stalled"))
	case verdict.Status != status.CurrentStatus && Condition(o, "Ready") == nil:
		return cmp.Or(verdict.Message, "it is in progress"), nil
	case IsTrue(o, "Reconciling"):
		return Describe(Condition(o, "Reconciling")), nil
	}
	if lack := byParents(o); lack != "" {
		return lack, nil
	}
	for _, kind := range verdicts {
		if Condition(o, kind) != nil {
			return HasCondition(kind, "True")(o)
		}
	}
	if IsTrue(o, "Failed") {
		return "", errors.New(Describe(Condition(o, "Failed")))
	}
	return "", nil
}

// byParents judges a route of the Gateway API, which has conditions for each Gateway that it names.
func byParents(o object.Object) (lack string) {
	for _, parent := range o.Items("status", "parents") {
		for _, kind := range []string{"Accepted", "ResolvedRefs"} {
			switch c := Condition(object.Object{"status": map[string]any(parent)}, kind); {
			case isStale(o, c):
				return Unobserved
			case c != nil && c.Text("status") != "True":
				return fmt.Sprintf("for its parent %s, %s", parent.Text("parentRef", "name"), Describe(c))
			}
		}
	}
	return ""
}

// Condition returns one of an object's status conditions, or nil.
func Condition(o object.Object, kind string) object.Object {
	for _, c := range o.Items("status", "conditions") {
		if strings.EqualFold(c.Text("type"), kind) {
			return c
		}
	}
	return nil
}

// IsTrue reports whether an object has a condition with that status.
func IsTrue(o object.Object, kind string) bool { return Condition(o, kind).Text("status") == "True" }

// Describe words a condition.
func Describe(condition object.Object) string {
	return withCause(fmt.Sprintf("%s is %s", condition.Text("type"), condition.Text("status")), condition)
}

// withCause adds the reason and the message of a condition or a status, as far as it has them.
func withCause(text string, of object.Object) string {
	for _, key := range []string{"reason", "message"} {
		if of.Text(key) != "" {
			text += ": " + of.Text(key)
		}
	}
	return strings.TrimPrefix(text, ": ")
}
