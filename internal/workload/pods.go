package workload

import (
	"context"
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/cluster"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/ready"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
)

// FindPod returns the Pod that a name stands for: its own, or for one such as
// deploy/web the workload's newest, among the ready ones if there are any.
func FindPod(ctx context.Context, c *cluster.Client, namespace, name string) (object.Ref, error) {
	kind, name, hasKind := strings.Cut(name, "/")
	if !hasKind {
		return cluster.Pods.Ref(namespace, kind), nil
	}
	ref, err := withPods.Ref(kind, namespace, name)
	if err != nil || ref.GroupKind() == registry.Pod {
		return ref, err
	}
	live, err := c.Require(ctx, resourceOf(ref), ref)
	if err != nil {
		return ref, err
	}
	pods, err := Pods(ctx, c, live)
	if pods = slices.DeleteFunc(pods, object.Object.Terminating); err == nil && len(pods) == 0 {
		err = fmt.Errorf("%s has no Pod", ref)
	}
	if err != nil {
		return ref, err
	}
	return slices.MaxFunc(pods, func(a, b object.Object) int { return strings.Compare(rank(a), rank(b)) }).Ref(), nil
}

// rank sorts Pods by readiness, then by whether they run, then by age.
func rank(pod object.Object) string {
	return fmt.Sprint(ready.Condition(pod, "Ready").Text("status") == "True", pod.Text("status", "phase") == "Running", pod.Text("metadata", "creationTimestamp"))
}

// Pods returns the Pods that a workload controls. Its selector alone could
// match those of another, such as a canary's or a migration Job's.
func Pods(ctx context.Context, c *cluster.Client, workload object.Object) ([]object.Object, error) {
	var given metav1.LabelSelector
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(workload.Map("spec", "selector"), &given); err != nil {
		return nil, err
	}
	opts := cluster.ListOptions{Namespace: workload.Ref().Namespace, LabelSelector: metav1.FormatLabelSelector(&given)}
	controlledBy := func(r cluster.Resource, owners []object.Object) ([]object.Object, error) {
		items, err := c.List(ctx, r, opts)
		return slices.DeleteFunc(items, func(item object.Object) bool {
			return !slices.ContainsFunc(owners, func(o object.Object) bool { return o.UID() == item.Controller().Text("uid") })
		}), cluster.Explain(workload.Ref(), "list its "+r.Plural, err)
	}
	owners := []object.Object{workload}
	if workload.Ref().GroupKind() == registry.Deployment {
		var err error
		if owners, err = controlledBy(cluster.ResourceOf(registry.For(registry.ReplicaSet)), owners); err != nil {
			return nil, err
		}
	}
	return controlledBy(cluster.Pods, owners)
}
