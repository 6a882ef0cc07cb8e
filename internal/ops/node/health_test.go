package node

import (
	"fmt"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
)

func parse(t *testing.T, text string) (o object.Object) {
	t.Helper()
	if err := yaml.Unmarshal([]byte(text), &o); err != nil {
		t.Fatal(err)
	}
	return o
}

func TestNodeIsReadyOnlyByReportsFromAfterTheWork(t *testing.T) {
	h := Health{Summary{BootID: "boot"}, "beat", []Daemon{{Name: "proxy", Container: "c"}, {Name: "logs", Problem: "it crashes"}}}
	excused := []string{"logs"}
	for want, e := range map[string]Expectation{
		"":                                   {"old", "old", []string{"old"}, excused},
		"logs: it crashes":                   {},
		"the Node still has its old boot ID": {OldBootID: "boot", Excused: excused},
		"the kubelet has not renewed its Lease yet":   {OldHeartbeat: "beat", Excused: excused},
		"proxy: its status is from before the reboot": {OldContainers: h.Containers(), Excused: excused},
	} {
		if got := h.WhyNotReady(e); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestDaemonSetIsAwaitedOnlyWhereItsControllerWillPutAPod(t *testing.T) {
	const gpu, tolerant = "taints: [{key: gpu, effect: NoSchedule}]", "tolerations: [{key: gpu, operator: Exists}]"
	for _, c := range []struct {
		node, pod string
		isAwaited bool
	}{
		{"", "", true},
		{"taints: [{key: node.kubernetes.io/not-ready, effect: NoSchedule}]", "", true},
		{"taints: [{key: gpu, effect: PreferNoSchedule}]", "", true},
		{gpu, "", false},
		{gpu, tolerant, true},
		{"", "nodeSelector: {os: linux}", true},
		{"", "nodeSelector: {os: windows}", false},
		{"", "nodeName: other", false},
	} {
		node := parse(t, fmt.Sprintf("{metadata: {name: a, labels: {os: linux}}, spec: {%s}}", c.node))
		set := parse(t, fmt.Sprintf("{kind: DaemonSet, metadata: {name: agent}, spec: {template: {spec: {%s}}}}", c.pod))
		if daemons, err := daemonsOf(node, []object.Object{set}, nil); err != nil || (daemons != nil) != c.isAwaited {
			t.Errorf("%+v: got %v, %v", c, daemons, err)
		}
	}
}

func TestWorkloadNeedsNoMorePodsThanItWantsAndCountsOnlyAvailableOnes(t *testing.T) {
	for _, c := range []struct {
		spec        map[string]any
		has, wanted int
	}{
		{nil, 2, 3},
		{map[string]any{"replicas": int64(9)}, 2, 3},
		{map[string]any{"replicas": int64(2)}, 2, 2},
		{map[string]any{"minReadySeconds": int64(30)}, 1, 3},
	} {
		live := object.Object{"spec": c.spec, "status": map[string]any{"availableReplicas": int64(1)}}
		if has, wanted := withStatus(live, 2, 3); has != c.has || wanted != c.wanted {
			t.Errorf("%+v: got %d of %d", c, has, wanted)
		}
	}
}
