package resource

import (
	"testing"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
)

func TestLabelSetsNoGrainThatSaysWhatAnObjectIs(t *testing.T) {
	node := object.Ref{APIVersion: "v1", Kind: "Node", Name: "n1"}.Object()
	for _, key := range append([]string{"tier"}, reserved...) {
		node.Set("forged", "metadata", "labels", key)
	}
	for key, value := range grainsOf("node:n1", entry{kind: kind{word: "node"}, name: "n1"}, node) {
		if (value == "forged") != (key == "tier") {
			t.Errorf("the grain %s is %v", key, value)
		}
	}
}

func TestWorkloadIsThePodsControllerOrItsDeployment(t *testing.T) {
	for want, controller := range map[string][3]string{
		"deployment web":     {"apps/v1", "ReplicaSet", "web-5d8f"},
		"replicaset bare":    {"apps/v1", "ReplicaSet", "bare"},
		"statefulset a-5d8f": {"apps/v1", "StatefulSet", "a-5d8f"},
		"clone_set web":      {"apps.kruise.io/v1", "CloneSet", "web"},
		" ":                  {"v1", "Node", "n1"},
	} {
		pod := object.Object{}
		pod.Set("5d8f", "metadata", "labels", "pod-template-hash")
		owner := map[string]any{"controller": true, "apiVersion": controller[0], "kind": controller[1], "name": controller[2]}
		pod.Set([]any{owner}, "metadata", "ownerReferences")
		if kindName, name := workloadOf(pod); kindName+" "+name != want {
			t.Errorf("%v gave %s %s", controller, kindName, name)
		}
	}
}
