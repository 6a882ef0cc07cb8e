package node

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime"
	scheduling "k8s.io/component-helpers/scheduling/corev1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy/lease"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/status/ready"
)

// DaemonSets is the resource of that kind.
var DaemonSets = kube.ResourceOf(registry.For(registry.DaemonSet))

// controlPlaneRoles are those of kubeadm, old and new, and of Rancher's distributions.
var controlPlaneRoles = []string{"control-plane", "master", "controlplane", "etcd"}

// A Summary is what the Node object itself says of a Node.
type Summary struct {
	Name           string `json:"name"`
	MachineID      string `json:"machineID,omitempty"`
	BootID         string `json:"bootID,omitempty"`
	Zone           string `json:"zone,omitempty"`
	IsControlPlane bool   `json:"controlPlane,omitempty"`
	IsCordoned     bool   `json:"cordoned,omitempty"`
	// WhyDown is empty for a Node that is Ready.
	WhyDown string `json:"whyDown,omitempty"`
}

// Summarize returns the summary of a Node.
func Summarize(node object.Object) Summary {
	label := func(key string) string { return node.Text("metadata", "labels", key) }
	s := Summary{
		Name: node.Ref().Name, IsCordoned: IsCordoned(node),
		MachineID: node.Text("status", "nodeInfo", "machineID"), BootID: node.Text("status", "nodeInfo", "bootID"),
		Zone: cmp.Or(label(corev1.LabelTopologyZone), label(corev1.LabelFailureDomainBetaZone)),
		IsControlPlane: slices.ContainsFunc(controlPlaneRoles, func(role string) bool {
			return node.Get("metadata", "labels", "node-role.kubernetes.io/"+role) != nil
		}),
	}
	switch condition := ready.Condition(node, "Ready"); {
	case condition == nil:
		s.WhyDown = "its kubelet has not reported yet"
	case condition.Text("status") != "True":
		s.WhyDown = ready.Describe(condition)
	case ready.IsTrue(node, "NetworkUnavailable"):
		s.WhyDown = ready.Describe(ready.Condition(node, "NetworkUnavailable"))
	}
	return s
}

// IsDown reports a Node that is not Ready.
func (s Summary) IsDown() bool { return s.WhyDown != "" }

// Health is a Node's summary, with what shows that it is really at work.
type Health struct {
	Summary
	// Heartbeat changes each time that the kubelet renews its Lease. It is empty if there is no Lease.
	Heartbeat string   `json:"heartbeat,omitempty"`
	Daemons   []Daemon `json:"daemons,omitempty"`
}

// A Daemon is a Pod that belongs on a Node: a DaemonSet's, or a static one.
type Daemon struct {
	// Name is that of the DaemonSet, or of the static Pod, as in "DaemonSet kube-system/kube-proxy".
	Name     string `json:"name"`
	IsStatic bool   `json:"static,omitempty"`
	// Problem is empty if the Pod is ready.
	Problem string `json:"problem,omitempty"`
	// Container is the ID of its first one.
	Container string `json:"container,omitempty"`
}

// An Expectation says which reports are from before some work on the machine, and so prove nothing.
type Expectation struct {
	OldBootID, OldHeartbeat string
	OldContainers           []string
	// Excused are the names of the daemons that were not ready before either.
	Excused []string
}

// WhyNotReady is empty once the Node and its daemons are ready.
func (h Health) WhyNotReady(e Expectation) string {
	switch {
	case e.OldBootID != "" && h.BootID == e.OldBootID:
		return "the Node still has its old boot ID"
	case h.IsDown():
		return "the Node is not Ready: " + h.WhyDown
	case e.OldHeartbeat != "" && h.Heartbeat == e.OldHeartbeat:
		return "the kubelet has not renewed its Lease yet"
	}
	for _, d := range h.Daemons {
		switch {
		case slices.Contains(e.Excused, d.Name):
		case d.Problem != "":
			return d.Name + ": " + d.Problem
		case slices.Contains(e.OldContainers, d.Container):
			return d.Name + ": its status is from before the reboot"
		}
	}
	return ""
}

// Containers returns the ID of each daemon's container.
func (h Health) Containers() (ids []string) {
	for _, d := range h.Daemons {
		if d.Container != "" {
			ids = append(ids, d.Container)
		}
	}
	return ids
}

// Inspect reads a Node's health. One that does not exist is down, since its kubelet may yet register it.
func Inspect(ctx context.Context, c *kube.Client, name string) (Health, error) {
	// The Lease comes first, so that the Node is at least as recent as the heartbeat.
	heartbeat, err := c.Find(ctx, lease.Resource, lease.Resource.Ref(corev1.NamespaceNodeLease, name))
	if err != nil {
		return Health{}, err
	}
	node, err := c.Find(ctx, kube.Nodes, kube.Nodes.Ref("", name))
	if node == nil {
		return Health{Summary: Summary{Name: name, WhyDown: "it does not exist"}}, err
	}
	pods, err := podsOn(ctx, c, name)
	if err != nil {
		return Health{}, err
	}
	sets, err := c.List(ctx, DaemonSets, kube.ListOptions{})
	if err != nil {
		return Health{}, kube.ExplainList(DaemonSets, err)
	}
	daemons, err := daemonsOf(node, sets, pods)
	return Health{Summarize(node), heartbeat.Text("spec", "renewTime"), daemons}, err
}

func podsOn(ctx context.Context, c *kube.Client, name string) ([]object.Object, error) {
	onNode := fields.OneTermEqualSelector("spec.nodeName", name).String()
	pods, err := c.List(ctx, kube.Pods, kube.ListOptions{FieldSelector: onNode})
	return pods, kube.ExplainList(kube.Pods, err)
}

func isStatic(pod object.Object) bool {
	return pod.Get("metadata", "annotations", corev1.MirrorPodAnnotationKey) != nil
}

func daemonsOf(node object.Object, sets, pods []object.Object) (daemons []Daemon, err error) {
	for _, set := range slices.DeleteFunc(sets, object.Object.Terminating) {
		own := object.ControlledBy(pods, set)
		for _, pod := range own {
			daemons = append(daemons, daemonOf(set.Ref().String(), pod))
		}
		if isWanted, err := belongsOn(node, set); err != nil {
			return nil, fmt.Errorf("%s: %w", set.Ref(), err)
		} else if isWanted && own == nil {
			daemons = append(daemons, Daemon{Name: set.Ref().String(), Problem: "it has no Pod on the Node yet"})
		}
	}
	for _, pod := range pods {
		if isStatic(pod) {
			daemons = append(daemons, daemonOf(pod.Ref().String(), pod))
		}
	}
	return daemons, nil
}

func daemonOf(name string, pod object.Object) Daemon {
	d := Daemon{Name: name, IsStatic: isStatic(pod)}
	statuses := pod.Items("status", "containerStatuses")
	if statuses != nil {
		d.Container = statuses[0].Text("containerID")
	}
	if !isServing(pod) && pod.Text("status", "phase") != string(corev1.PodSucceeded) {
		d.Problem = "the Pod " + pod.Ref().Name + " is not ready"
		for _, status := range statuses {
			if reason := status.Text("state", "waiting", "reason"); reason != "" {
				d.Problem += fmt.Sprintf(" (%s: %s)", status.Text("name"), reason)
			}
		}
	}
	return d
}

func isServing(pod object.Object) bool { return ready.IsTrue(pod, "Ready") && !pod.Terminating() }

// belongsOn predicts the DaemonSet's controller, once the taints that stand for the Node's conditions have gone.
func belongsOn(node, set object.Object) (bool, error) {
	var typed corev1.Node
	var pod corev1.Pod
	if err := cmp.Or(
		runtime.DefaultUnstructuredConverter.FromUnstructured(node, &typed),
		runtime.DefaultUnstructuredConverter.FromUnstructured(set.Map("spec", "template"), &pod),
	); err != nil {
		return false, err
	}
	keepsOff := func(t *corev1.Taint) bool {
		return t.Effect != corev1.TaintEffectPreferNoSchedule && !strings.HasPrefix(t.Key, "node.kubernetes.io/")
	}
	_, isKeptOff := scheduling.FindMatchingUntoleratedTaint(
		logr.Discard(), typed.Spec.Taints, pod.Spec.Tolerations, keepsOff, true)
	if isKeptOff || pod.Spec.NodeName != "" && pod.Spec.NodeName != typed.Name {
		return false, nil
	}
	return nodeaffinity.GetRequiredNodeAffinity(&pod).Match(&typed)
}
