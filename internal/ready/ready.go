// Package ready judges whether an object is ready, as a pure function of the
// object. It knows nothing of Salt or the network.
package ready

import (
	"cmp"
	"errors"
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/cli-utils/pkg/kstatus/status"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
)

// A Rule says what an object still lacks, or "" if it is ready. An error says
// why it never will be.
type Rule func(o object.Object) (lack string, err error)

// rules are for the kinds that kstatus passes too soon.
var rules = map[schema.GroupKind]Rule{registry.Job: job, registry.Pod: pod, registry.Secret: secret}

// Judge is the Rule for any object.
func Judge(o object.Object) (lack string, err error) {
	if rule := rules[o.Ref().GroupKind()]; rule != nil && !o.Terminating() {
		return rule(o)
	}
	verdict, err := status.Compute(&unstructured.Unstructured{Object: o})
	switch {
	case err != nil:
		return "", err
	case verdict.Status == status.CurrentStatus:
		return "", nil
	case verdict.Status == status.FailedStatus:
		return "", errors.New(verdict.Message)
	default:
		return cmp.Or(verdict.Message, string(verdict.Status)), nil
	}
}

func job(o object.Object) (string, error) {
	if failed := Condition(o, "Failed"); failed.Text("status") == "True" {
		return "", fmt.Errorf("%s: %s", failed.Text("reason"), failed.Text("message"))
	}
	if Condition(o, "Complete").Text("status") == "True" {
		return "", nil
	}
	return "it has not completed", nil
}

func pod(o object.Object) (string, error) {
	phase := o.Text("status", "phase")
	switch {
	case phase == "Failed":
		return "", errors.New(cmp.Or(o.Text("status", "message"), "a container exited with an error"))
	case phase == "Succeeded" || Condition(o, "Ready").Text("status") == "True":
		return "", nil
	}
	for _, container := range o.Items("status", "containerStatuses") {
		if reason := container.Text("state", "waiting", "reason"); reason != "" {
			return fmt.Sprintf("container %s: %s", container.Text("name"), reason), nil
		}
	}
	return cmp.Or(Condition(o, "PodScheduled").Text("message"), "it is "+phase+", and not ready"), nil
}

func secret(o object.Object) (string, error) {
	if o.Text("type") == "kubernetes.io/service-account-token" && o.Text("data", "token") == "" {
		return "its token is not filled in", nil
	}
	return "", nil
}

// Condition returns one of an object's status conditions, or nil.
func Condition(o object.Object, kind string) object.Object {
	for _, c := range o.Items("status", "conditions") {
		if c.Text("type") == kind {
			return c
		}
	}
	return nil
}
