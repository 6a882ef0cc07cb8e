package ready

import (
	"errors"
	"fmt"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
)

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
		return fmt.Sprintf("its token is not filled in, which takes the ServiceAccount %s",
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
