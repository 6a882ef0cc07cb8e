package ready

import (
	"errors"
	"fmt"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
)

// observed holds a rule back until the controller has written a status at all.
func observed(rule Rule) Rule {
	return func(o object.Object) (string, error) {
		if count(o, "status", "observedGeneration") < count(o, "metadata", "generation") {
			return Unobserved, nil
		}
		return rule(o)
	}
}

// A rollout counts a workload's Pods.
type rollout struct{ wanted, toUpdate, updated, available, total int64 }

func rolloutOf(o object.Object) rollout {
	wanted := count(o, "spec", "replicas")
	return rollout{
		wanted: wanted, toUpdate: wanted, updated: count(o, "status", "updatedReplicas"),
		available: count(o, "status", "availableReplicas"), total: count(o, "status", "replicas"),
	}
}

// newAndAvailable is a lower bound, since old Pods count as available too.
func (r rollout) newAndAvailable() int64 { return max(r.available-(r.total-r.updated), 0) }

func (r rollout) reason() string {
	switch {
	case r.updated < r.toUpdate || r.total > r.updated && r.toUpdate == r.wanted && r.newAndAvailable() < r.wanted:
		return fmt.Sprintf("%d of %d Pods are updated, and %d of those available",
			r.updated, r.toUpdate, r.newAndAvailable())
	case r.available < r.wanted:
		return fmt.Sprintf("%d of %d Pods are available", r.available, r.wanted)
	case r.total > r.wanted:
		return fmt.Sprintf("%d of its old Pods are still to stop", r.total-r.wanted)
	default:
		return ""
	}
}

// DeadlineExceeded is a Deployment's exceeded progress deadline. Its controller may still report that after a fix.
type DeadlineExceeded struct {
	Reason  string
	seconds int64
	since   string
}

func (o DeadlineExceeded) Error() string {
	return fmt.Sprintf("ProgressDeadlineExceeded after %ds: %s", o.seconds, o.Reason)
}

// WasExceededIn reports whether the deadline had been exceeded already in an earlier state of the Deployment.
func (o DeadlineExceeded) WasExceededIn(earlier object.Object) bool {
	progress := Condition(earlier, "Progressing")
	return progress.Text("status") == "False" && progress.Text("lastUpdateTime") == o.since
}

func deployment(o object.Object) (string, error) {
	reason, progress := rolloutOf(o).reason(), Condition(o, "Progressing")
	switch {
	case reason == "":
		return "", nil
	case o.Get("spec", "paused") == true && awaitsRollout(o):
		return "", Paused{Reason: reason}
	case progress.Text("reason") == "ProgressDeadlineExceeded":
		seconds := count(o, "spec", "progressDeadlineSeconds")
		return "", DeadlineExceeded{reason, seconds, progress.Text("lastUpdateTime")}
	default:
		return reason, nil
	}
}

// awaitsRollout reports a Deployment that has Pods of an earlier template, or has never had a ReplicaSet.
// A paused one is still scaled, so that is no rollout.
func awaitsRollout(o object.Object) bool {
	r, revision := rolloutOf(o), o.Get("metadata", "annotations", "deployment.kubernetes.io/revision")
	return r.total > r.updated || r.total == 0 && revision == nil
}

// WhyNoRollout says why a change of its template would replace none of a workload's Pods, or is empty.
func WhyNoRollout(o object.Object) string {
	switch {
	case o.Get("spec", "paused") == true:
		return "it is paused"
	case updatesOnDelete(o):
		return "its strategy is OnDelete"
	default:
		return ""
	}
}

// updatesOnDelete reports that Pods take a new template only when somebody deletes them.
func updatesOnDelete(o object.Object) bool {
	return o.Text("spec", "updateStrategy", "type") == "OnDelete"
}

func statefulSet(o object.Object) (string, error) {
	r := rolloutOf(o)
	r.toUpdate -= count(o, "spec", "updateStrategy", "rollingUpdate", "partition")
	if updatesOnDelete(o) {
		r.toUpdate = 0
	}
	return r.reason(), nil
}

func daemonSet(o object.Object) (string, error) {
	r := rollout{
		wanted: count(o, "status", "desiredNumberScheduled"), updated: count(o, "status", "updatedNumberScheduled"),
		available: count(o, "status", "numberAvailable"), total: count(o, "status", "currentNumberScheduled"),
	}
	if !updatesOnDelete(o) {
		r.toUpdate = r.wanted
	}
	return r.reason(), nil
}

func replicaSet(o object.Object) (string, error) {
	r := rolloutOf(o)
	r.toUpdate = 0
	return r.reason(), nil
}

func job(o object.Object) (string, error) {
	// FailureTarget comes first, while the Pods are still being stopped.
	for _, kind := range []string{"Failed", "FailureTarget"} {
		if IsTrue(o, kind) {
			return "", errors.New(withCause("", Condition(o, kind)))
		}
	}
	switch {
	case IsTrue(o, "Complete"):
		return "", nil
	case o.Get("spec", "suspend") == true: // which is no pause: it is how a queue, such as Kueue, holds a Job back
		return "it is suspended", nil
	default:
		return fmt.Sprintf("it has not completed; of its Pods %d are active, %d succeeded and %d failed",
			count(o, "status", "active"), count(o, "status", "succeeded"), count(o, "status", "failed")), nil
	}
}

func pod(o object.Object) (string, error) {
	switch phase := o.Text("status", "phase"); {
	case phase == "Failed":
		return "", errors.New(withCause("it has ended", o.Map("status")))
	case phase == "Succeeded" || IsTrue(o, "Ready"):
		return "", nil
	default:
		return "it is " + phase + ", and not ready", nil
	}
}

// CRD is met when a CustomResourceDefinition is served.
func CRD(crd object.Object) (string, error) {
	if names := Condition(crd, "NamesAccepted"); names.Text("status") == "False" {
		return "", fmt.Errorf("its names are not accepted: %s", names.Text("message"))
	}
	if !IsTrue(crd, "NamesAccepted") || !IsTrue(crd, "Established") {
		return "it is not established", nil
	}
	return "", nil
}

// service needs no endpoints: it may have no selector, or Pods that come later.
func service(o object.Object) (string, error) {
	if o.Text("spec", "type") == "LoadBalancer" {
		return address(o)
	}
	return "", nil
}

func address(o object.Object) (string, error) {
	if o.Items("status", "loadBalancer", "ingress") == nil {
		return "it has no address yet", nil
	}
	return "", nil
}

func claim(o object.Object) (string, error) {
	switch o.Text("status", "phase") {
	case "Bound":
		return "", nil
	case "Lost":
		return "", errors.New("its volume is lost")
	default:
		return "it is not bound to a volume", nil
	}
}

// BindsLater reports that a claim of a StorageClass is as ready as it can be without a Pod.
func BindsLater(class object.Object) bool {
	return class.Text("volumeBindingMode") == "WaitForFirstConsumer"
}

func secret(o object.Object) (string, error) {
	if o.Text("type") == "kubernetes.io/service-account-token" && o.Text("data", "token") == "" {
		return fmt.Sprintf("its token is not filled in, which needs the ServiceAccount %s",
			o.Text("metadata", "annotations", "kubernetes.io/service-account.name")), nil
	}
	return "", nil
}

// Expires reports a Job that its time to live removes when it has ended, together with its outcome.
func Expires(o object.Object) bool {
	return o.Get("spec", "ttlSecondsAfterFinished") != nil && o.Ref().GroupKind() == registry.Job
}

// Completed returns a Job as it must have been when it completed, for one that went before that was seen.
func Completed(job object.Object) object.Object {
	job = job.Copy()
	job["status"] = map[string]any{"conditions": []any{map[string]any{"type": "Complete", "status": "True"}}}
	return job
}
