package workload

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/status/ready"
)

// FindPod is PodOf for a Pod's name, or for one such as deploy/web.
func FindPod(ctx context.Context, c *kube.Client, namespace, name string) (object.Ref, error) {
	kind, name, hasKind := strings.Cut(name, "/")
	if !hasKind {
		return kube.Pods.Ref(namespace, kind), nil
	}
	ref, err := WithPods.Ref(kind, namespace, name)
	if err != nil {
		return ref, err
	}
	return PodOf(ctx, c, ref)
}

// PodOf returns a Pod itself, or a workload's newest, among the ready ones if there are any.
func PodOf(ctx context.Context, c *kube.Client, ref object.Ref) (object.Ref, error) {
	return bestPod(ctx, c, ref, "Pod", object.Object.Terminating)
}

// ReadyPodOf is PodOf, but fails for a workload that has no ready Pod.
func ReadyPodOf(ctx context.Context, c *kube.Client, ref object.Ref) (object.Ref, error) {
	return bestPod(ctx, c, ref, "ready Pod", func(pod object.Object) bool { return pod.Terminating() || !isReady(pod) })
}

func bestPod(
	ctx context.Context, c *kube.Client, ref object.Ref, wanted string, isUnfit func(object.Object) bool,
) (object.Ref, error) {
	if ref.GroupKind() == registry.Pod {
		return ref, nil
	}
	live, err := c.Require(ctx, resourceOf(ref), ref)
	if err != nil {
		return ref, err
	}
	pods, err := Pods(ctx, c, live)
	pods = slices.DeleteFunc(pods, isUnfit)
	if err == nil && len(pods) == 0 {
		err = fmt.Errorf("%s has no %s", ref, wanted)
	}
	if err != nil {
		return ref, err
	}
	return slices.MaxFunc(pods, func(a, b object.Object) int { return strings.Compare(rank(a), rank(b)) }).Ref(), nil
}

func isReady(pod object.Object) bool { return ready.IsTrue(pod, "Ready") }

// rank sorts Pods by readiness, then by whether they run, then by age.
func rank(pod object.Object) string {
	return fmt.Sprint(isReady(pod), pod.Text("status", "phase") == "Running", pod.Text("metadata", "creationTimestamp"))
}

// Pods returns the Pods that a workload controls. Its selector alone could also match a canary's or a Job's.
func Pods(ctx context.Context, c *kube.Client, workload object.Object) ([]object.Object, error) {
	opts := kube.SelectorOf(workload)
	controlledBy := func(r kube.Resource, owners []object.Object) ([]object.Object, error) {
		items, err := c.List(ctx, r, opts)
		return object.ControlledBy(items, owners...), kube.Explain(workload.Ref(), "list its "+r.Plural, err)
	}
	owners := []object.Object{workload}
	if workload.Ref().GroupKind() == registry.Deployment {
		var err error
		if owners, err = controlledBy(kube.ResourceOf(registry.For(registry.ReplicaSet)), owners); err != nil {
			return nil, err
		}
	}
	return controlledBy(kube.Pods, owners)
}
