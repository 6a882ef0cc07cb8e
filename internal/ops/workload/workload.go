// Package workload scales, restarts and rolls back the objects that run Pods,
// and finds those Pods. It knows nothing of Salt.
package workload

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	cmdutil "k8s.io/kubectl/pkg/cmd/util"
	"k8s.io/kubectl/pkg/polymorphichelpers"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/owner"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/status/ready"
)

// Kinds are those that an operation works on.
type Kinds struct {
	adjective string
	Members   []schema.GroupKind
}

// The kinds of each operation.
var (
	Scalable    = Kinds{"scalable", []schema.GroupKind{registry.Deployment, registry.StatefulSet, registry.ReplicaSet}}
	Restartable = Kinds{"restartable", append(slices.Clip(Revisioned.Members), registry.ReplicaSet)}
	Revisioned  = Kinds{"rollback", []schema.GroupKind{registry.Deployment, registry.StatefulSet, registry.DaemonSet}}
	WithPods    = Kinds{"Pod or workload", []schema.GroupKind{
		registry.Pod, registry.Deployment, registry.StatefulSet, registry.DaemonSet, registry.ReplicaSet, registry.Job,
	}}
)

// Ref addresses an object of one of the kinds, which may be spelt as for registry.Find.
func (k Kinds) Ref(kind, namespace, name string) (object.Ref, error) {
	if row := registry.Find(kind); slices.Contains(k.Members, row.GroupKind()) {
		return kube.ResourceOf(row).Ref(namespace, name), nil
	}
	//nolint:staticcheck // callers match this text
	return object.Ref{}, fmt.Errorf("Unsupported %s kind '%s'; use one of %s",
		k.adjective, kind, registry.NameList(k.Members))
}

func resourceOf(ref object.Ref) kube.Resource {
	return kube.ResourceOf(registry.For(ref.GroupKind()))
}

// Scale sets the number of replicas, and returns the workload's Scale object.
func Scale(ctx context.Context, c *kube.Client, ref object.Ref, replicas int64) (object.Object, error) {
	patch := kube.Patch{Type: types.MergePatchType, Manager: owner.Update, Subresource: "scale"}
	patch.Body = object.Object{"spec": map[string]any{"replicas": replicas}}
	scale, err := c.Patch(ctx, resourceOf(ref), ref, patch)
	if err != nil {
		return nil, kube.Explain(ref, "scale", err)
	}
	scale.Set(cmp.Or(scale.Get("spec", "replicas"), any(int64(0))), "spec", "replicas") // the server leaves a 0 out
	return scale, nil
}

// Restart starts a rollout, as `kubectl rollout restart` does, and returns the workload.
func Restart(ctx context.Context, c *kube.Client, ref object.Ref) (object.Object, error) {
	patch, now := object.Object{}, time.Now().UTC().Format(time.RFC3339Nano)
	patch.Set(now, "spec", "template", "metadata", "annotations", object.RestartedAt)
	restarted, err := c.Merge(ctx, resourceOf(ref), ref, patch, owner.Update)
	return restarted, kube.Explain(ref, "restart", err)
}

// Rollback restores a revision's Pod template, or with 0 the previous one, and
// returns the workload. After a dry run that is unchanged.
func Rollback(ctx context.Context, c *kube.Client, ref object.Ref, revision int64) (object.Object, error) {
	live, err := c.Require(ctx, resourceOf(ref), ref)
	if err != nil {
		return nil, err
	}
	clientset, err := c.Clientset(owner.Update)
	if err != nil {
		return nil, err
	}
	rollbacker, err := polymorphichelpers.RollbackerFor(ref.GroupKind(), clientset)
	if err != nil {
		return nil, err
	}
	strategy := cmdutil.DryRunNone
	if c.IsDryRun() {
		strategy = cmdutil.DryRunServer
	}
	if _, err := rollbacker.Rollback(&unstructured.Unstructured{Object: live}, nil, revision, strategy); err != nil {
		return nil, kube.Explain(ref, "rollback", err)
	}
	return c.Require(ctx, resourceOf(ref), ref)
}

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
