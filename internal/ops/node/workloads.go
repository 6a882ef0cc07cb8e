package node

import (
	"context"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
)

var replicaSets = kube.ResourceOf(registry.For(registry.ReplicaSet))

// A Workload is a controller of any kind that replaces the Pods which a drain evicts.
type Workload struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Namespace  string `json:"namespace"`
	Name       string `json:"name"`
	// Ready counts its Pods, on all Nodes, that were ready before the drain.
	Ready int `json:"ready"`
}

// Ref is the workload's address.
func (w Workload) Ref() object.Ref {
	return object.Ref{APIVersion: w.APIVersion, Kind: w.Kind, Namespace: w.Namespace, Name: w.Name}
}

// A Census counts the ready Pods of workloads. It reads each namespace once. It counts the Pods themselves,
// since a workload's status may not show an eviction yet, and a custom one may have no count.
type Census struct {
	client     *kube.Client
	namespaces map[string]*namespaceCensus
}

type namespaceCensus struct {
	replicaSets []object.Object
	ready       map[object.Ref]int
}

// NewCensus returns one that has read nothing yet.
func NewCensus(c *kube.Client) Census { return Census{c, map[string]*namespaceCensus{}} }

func (c Census) of(ctx context.Context, namespace string) (*namespaceCensus, error) {
	if known := c.namespaces[namespace]; known != nil {
		return known, nil
	}
	pods, err := c.client.List(ctx, kube.Pods, kube.ListOptions{Namespace: namespace})
	if err != nil {
		return nil, kube.ExplainList(kube.Pods, err)
	}
	n := &namespaceCensus{ready: map[object.Ref]int{}}
	n.replicaSets, err = c.client.List(ctx, replicaSets, kube.ListOptions{Namespace: namespace, MetadataOnly: true})
	if err != nil {
		return nil, kube.ExplainList(replicaSets, err)
	}
	for _, pod := range pods {
		if isServing(pod) {
			n.ready[n.workloadOf(pod).Ref().Identity()]++
		}
	}
	c.namespaces[namespace] = n
	return n, nil
}

// workloadOf looks through a ReplicaSet, which a rollout may replace at any time.
func (n *namespaceCensus) workloadOf(pod object.Object) Workload {
	controller := pod.Controller()
	for _, set := range n.replicaSets {
		if set.UID() == controller.Text("uid") && set.Controller() != nil {
			controller = set.Controller()
			break
		}
	}
	return Workload{
		APIVersion: controller.Text("apiVersion"), Kind: controller.Text("kind"),
		Namespace: pod.Ref().Namespace, Name: controller.Text("name"),
	}
}

// isReplaced reports a Pod that a drain evicts, and that is meant to run for good.
func isReplaced(pod object.Object) bool {
	kind := pod.Controller().Text("kind")
	runsForGood := pod.Text("spec", "restartPolicy") == string(corev1.RestartPolicyAlways)
	isOfOperator := kind != registry.Job.Kind && isServing(pod) // some operators restart their Pods themselves
	return kind != "" && kind != registry.DaemonSet.Kind && !isStatic(pod) && (runsForGood || isOfOperator)
}

// WorkloadsOn returns those that a drain of a Node would take Pods from.
func (c Census) WorkloadsOn(ctx context.Context, name string) (workloads []Workload, err error) {
	pods, err := podsOn(ctx, c.client, name)
	for _, pod := range pods {
		if !isReplaced(pod) {
			continue
		}
		n, err := c.of(ctx, pod.Ref().Namespace)
		if err != nil {
			return nil, err
		}
		w := n.workloadOf(pod)
		if w.Ready = n.ready[w.Ref().Identity()]; !slices.Contains(workloads, w) {
			workloads = append(workloads, w)
		}
	}
	return workloads, err
}

// WhyNotWhole is empty once each workload has as many ready Pods as before, or all that it wants by now.
func (c Census) WhyNotWhole(ctx context.Context, workloads []Workload) (string, error) {
	for _, w := range workloads {
		n, err := c.of(ctx, w.Namespace)
		if err != nil {
			return "", err
		}
		has, wanted := n.ready[w.Ref().Identity()], w.Ready
		switch live, err := c.read(ctx, w); {
		case kube.IsDenied(err): // a custom kind, for which the count of Pods must do
		case err != nil:
			return "", err
		case live == nil || live.Terminating():
			continue
		default:
			has, wanted = withStatus(live, has, wanted)
		}
		if has < wanted {
			return fmt.Sprintf("%s has %d of its %d Pods ready", w.Ref(), has, wanted), nil
		}
	}
	return "", nil
}

func (c Census) read(ctx context.Context, w Workload) (object.Object, error) {
	resource, err := c.client.Resource(ctx, w.APIVersion, w.Kind)
	if err != nil {
		return nil, err
	}
	return c.client.Find(ctx, resource, resource.Ref(w.Namespace, w.Name))
}

// withStatus allows for a workload that has been scaled down, and for its minReadySeconds.
func withStatus(live object.Object, ready, before int) (has, wanted int) {
	has, wanted = ready, before
	if replicas, isSet := live.Get("spec", "replicas").(int64); isSet {
		wanted = min(wanted, int(replicas))
	}
	if seconds, _ := live.Get("spec", "minReadySeconds").(int64); seconds > 0 {
		available, _ := live.Get("status", "availableReplicas").(int64)
		has = min(has, int(available))
	}
	return has, wanted
}
