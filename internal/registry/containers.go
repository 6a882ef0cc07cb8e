package registry

import (
	"cmp"
	"slices"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
)

// DefaultContainer returns the container that kubectl's annotation names, in a Pod or in a workload's template. It is
// empty if there is no such container.
func DefaultContainer(o object.Object) string {
	at := PodSpecOf(o)
	if at == nil {
		return ""
	}
	pod := object.Object(o.Map(at[:len(at)-1]...))
	name := pod.Text("metadata", "annotations", "kubectl.kubernetes.io/default-container")
	for _, each := range slices.Concat(pod.Items("spec", "containers"), pod.Items("spec", "initContainers")) {
		if each.Text("name") == name {
			return name
		}
	}
	return ""
}

// ServiceAccountOf names the one that an object's Pods run as, or nothing if it has none. namespace is for an object
// that names none.
func ServiceAccountOf(o object.Object, namespace string) object.Ref {
	at := PodSpecOf(o)
	if at == nil {
		return object.Ref{}
	}
	spec := object.Object(o.Map(at...))
	name := cmp.Or(spec.Text("serviceAccountName"), spec.Text("serviceAccount"), "default")
	return object.Ref{Namespace: cmp.Or(o.Ref().Namespace, namespace), Name: name}
}
