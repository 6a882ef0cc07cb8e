package engine

import (
	"context"
	"maps"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/owner"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
)

// leaveReplicas keeps body from setting the replicas of a workload that is under an autoscaler.
func (s *set) leaveReplicas(ctx context.Context, it *item, body object.Object, fields owner.ManagedFields) (err error) {
	declared, current := body.Get("spec", "replicas"), it.Live.Get("spec", "replicas")
	wasScaled := declared != nil && fields.WasScaledByController()
	// Dropped by its only owner, the count would fall to 1.
	isDropped := declared == nil && current != nil && body.Map("spec") != nil &&
		fields.View().Get("spec", "replicas") != nil
	mayBeScaled := declared != nil && current != nil &&
		(fields.AreReplicasUnowned() || s.TrustsAutoscalers && declared != current)
	it.Autoscaler = ""
	if !wasScaled && !mayBeScaled && !isDropped {
		return nil
	}
	name, err := s.autoscalerOf(ctx, it.Ref)
	switch {
	case apierrors.IsForbidden(err) && wasScaled:
		name = "its autoscaler"
	case apierrors.IsForbidden(err) || name == "" && err == nil:
		return nil
	case err != nil:
		return err
	}
	delete(body.Map("spec"), "replicas")
	if isDropped {
		body.Set(current, "spec", "replicas")
	}
	it.Autoscaler = name
	return nil
}

// restoreReplicas gives a replacement the autoscaler's count, and leaves that unowned.
func (s *set) restoreReplicas(ctx context.Context, it *item) error {
	if it.Autoscaler == "" {
		return nil
	}
	count := object.Object{"spec": map[string]any{"replicas": it.Live.Get("spec", "replicas")}}
	patch := kube.Patch{Type: types.MergePatchType, Body: count, Manager: owner.Update, Subresource: "scale"}
	_, err := s.Client.Patch(ctx, it.Resource, it.Ref, patch)
	return err
}

// autoscalerOf names the one that is aimed at a workload, or is empty. It lists once for each namespace.
func (s *set) autoscalerOf(ctx context.Context, ref object.Ref) (string, error) {
	list, _ := s.autoscalers.LoadOrStore(ref.Namespace, sync.OnceValues(func() ([]object.Object, error) {
		autoscalers := kube.ResourceOf(registry.For(registry.Autoscaler))
		return s.Client.List(ctx, autoscalers, kube.ListOptions{Namespace: ref.Namespace})
	}))
	all, err := list.(func() ([]object.Object, error))()
	for _, autoscaler := range all {
		target := object.Object(autoscaler.Map("spec", "scaleTargetRef"))
		if target.Text("kind") == ref.Kind && target.Text("name") == ref.Name {
			return autoscaler.Ref().String(), nil
		}
	}
	return "", err
}

// A workload's rollingUpdate is mostly the server's default, which no apply
// removes, and which the server refuses beside another type of strategy. So the
// manager first takes it over, and the apply that changes the type then drops it.

func (it *item) leavesRollingUpdate(body object.Object) bool {
	strategy := body.Map("spec", it.row.Strategy)
	isOther := strategy["type"] == "Recreate" || strategy["type"] == "OnDelete"
	return isOther && strategy["rollingUpdate"] == nil && it.Live.Get("spec", it.row.Strategy, "rollingUpdate") != nil
}

// dryRunStrategyChange stands in for a dry run that the server has refused, as a dry
// run cannot take anything over. It checks all of body but the new type.
func (s *set) dryRunStrategyChange(
	ctx context.Context, it *item, body object.Object, before owner.ManagedFields, refusal error,
) (owner.ManagedFields, error) {
	if !apierrors.IsInvalid(refusal) {
		return before, refusal
	}
	key, standIn, opts := it.row.Strategy, body.Copy(), s.applyOptions(it)
	standIn.Set(it.Live.Get("spec", key, "type"), "spec", key, "type")
	opts.Force = true // its conflicts are known
	result, err := s.Client.DryRun().Apply(ctx, it.Resource, standIn, opts)
	if err != nil {
		return before, err
	}
	result.Set(maps.Clone(body.Map("spec", key)), "spec", key)
	it.Result = result
	return before.Taking("spec", key, "rollingUpdate"), nil
}
