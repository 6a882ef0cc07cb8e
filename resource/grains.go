package resource

import (
	"slices"
	"strings"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
)

// reserved are the grains that no label may set, even where the object lacks
// them. A target that uses id is meant for minions.
var reserved = []string{
	"resource_id", "kind", "namespace", "name", "label", "annotation", "phase", "condition", "node", "workload",
	"workload_kind", "id",
}

// internalKeys are parts of the keys under which tools keep their own records, or a copy
// of the object or of their command line.
var internalKeys = []string{
	"kubectl.kubernetes.io/", "deployment.kubernetes.io/", "kubernetes.io/change-cause",
	"last-applied", "kapp.k14s.io/original", "objectset.rio.cattle.io/applied",
}

// longestAnnotation keeps documents out of the grains, which are all sent at each refresh.
const longestAnnotation = 1024

// grainsOf returns a resource's grains. live is nil for one that only pillar names.
func grainsOf(id string, e entry, live object.Object) map[string]any {
	grains := map[string]any{
		"resource_id": id, "kind": e.kind.String(), "name": e.name,
		"label": live.Map("metadata", "labels"), "annotation": annotationsOf(live),
	}
	for key, value := range live.Map("metadata", "labels") {
		if !slices.Contains(reserved, key) {
			grains[key] = value
		}
	}
	optional := map[string]string{"namespace": e.namespace, "phase": live.Text("status", "phase")}
	if live.Ref().GroupKind() == registry.Pod {
		optional["node"] = live.Text("spec", "nodeName")
		optional["workload_kind"], optional["workload"] = workloadOf(live)
	}
	for key, value := range optional {
		if value != "" {
			grains[key] = value
		}
	}
	for _, condition := range live.Items("status", "conditions") {
		object.Object(grains).Set(condition.Text("status"), "condition", condition.Text("type"))
	}
	return grains
}

func annotationsOf(live object.Object) map[string]any {
	kept := map[string]any{}
	// Any annotation of a Secret may repeat a value, and the values are not there to compare.
	if live.Ref().GroupKind() == registry.Secret {
		return kept
	}
	for key := range live.Map("metadata", "annotations") {
		value := live.Text("metadata", "annotations", key)
		if len(value) <= longestAnnotation &&
			!slices.ContainsFunc(internalKeys, func(mark string) bool { return strings.Contains(key, mark) }) {
			kept[key] = value
		}
	}
	return kept
}

// workloadOf needs no request, since a Deployment ends the names of its
// ReplicaSets with the hash that it labels their Pods with.
func workloadOf(pod object.Object) (kindName, name string) {
	controller := pod.Controller()
	owner := object.Ref{
		APIVersion: controller.Text("apiVersion"), Kind: controller.Text("kind"), Name: controller.Text("name"),
	}
	deployment, hasHash := strings.CutSuffix(owner.Name, "-"+pod.Text("metadata", "labels", "pod-template-hash"))
	switch row := registry.For(owner.GroupKind()); {
	case owner.GroupKind() == registry.Node: // of a static Pod
		return "", ""
	case owner.GroupKind() == registry.ReplicaSet && hasHash:
		return registry.For(registry.Deployment).Name, deployment
	case row.Name != "":
		return row.Name, owner.Name
	default:
		return kind{word: owner.Kind}.String(), owner.Name
	}
}
