// Package ready decides whether an object is ready, and what is wrong with its Pods, as pure functions of objects. It
// knows nothing of Salt or the network.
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

// A Rule returns the reason why an object is not ready yet, or "" if it is. An error says why it never will be.
type Rule func(o object.Object) (reason string, err error)

// rules are for the kinds that kstatus calls ready too soon, or never, or whose progress it does not report.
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

// Unobserved is the reason for an object whose status is about an earlier spec.
const Unobserved = "its controller has not seen the latest change"

// Check is the Rule for any object.
func Check(o object.Object) (reason string, err error) {
	kind := o.Ref().GroupKind()
	rule := rules[kind]
	if rule == nil {
		rule = byConditions
	}
	if isStale(o, o.Map("status")) {
		return Unobserved, nil
	}
	reason, err = rule(o)
	// A finished Job keeps its outcome while its time to live is removing it.
	if o.Terminating() && err == nil && (kind != registry.Job || reason != "") {
		return "it is being deleted", nil
	}
	return reason, err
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

// summaryConditions are those in which controllers sum up. The first that an object has counts.
var summaryConditions = []string{"Ready", "Available", "Programmed", "Accepted"}

func byConditions(o object.Object) (string, error) {
	// An error here means that the status has an unconventional shape, which says nothing.
	result, err := status.Compute(&unstructured.Unstructured{Object: o})
	switch {
	case err != nil:
	case result.Status == status.FailedStatus:
		return "", errors.New(cmp.Or(result.Message, "it has stalled"))
	case result.Status != status.CurrentStatus && Condition(o, "Ready") == nil:
		return cmp.Or(result.Message, "it is in progress"), nil
	case IsTrue(o, "Reconciling"):
		return Describe(Condition(o, "Reconciling")), nil
	}
	if reason := byParents(o); reason != "" {
		return reason, nil
	}
	for _, kind := range summaryConditions {
		if Condition(o, kind) != nil {
			return HasCondition(kind, "True")(o)
		}
	}
	if IsTrue(o, "Failed") {
		return "", errors.New(Describe(Condition(o, "Failed")))
	}
	return "", nil
}

// byParents checks a route of the Gateway API, which has conditions for each Gateway that it names.
func byParents(o object.Object) (reason string) {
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

// Describe formats a condition for a message.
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
