package engine

import (
	"context"
	"maps"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/owner"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
)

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
