package engine

import (
	"context"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
)

// blockersOf returns the objects that are in an item's way, and are about to be changed or pruned.
func (s *set) blockersOf(ctx context.Context, it *item) []*item {
	switch {
	case kube.IsWebhookDown(it.Err):
		return filter(s.leaving(ctx), func(other *item) bool { return HasDeadWebhook(other.Live, it.Err) })
	case isAllocated(it.Err):
		return s.holdersOfAllocations(ctx, it)
	default:
		return nil
	}
}

func (s *set) leaving(ctx context.Context) (items []*item) {
	if s.Earlier.Leaving == nil {
		return nil
	}
	for _, o := range s.Earlier.Leaving(ctx) {
		it := s.step(o.Ref.Object())
		it.Live, items = o.Live, append(items, it)
	}
	return items
}

// HasDeadWebhook reports that a configuration has the webhook which the server has failed to call.
func HasDeadWebhook(configuration object.Object, refusal error) bool {
	isDead := func(webhook object.Object) bool { return kube.IsThatWebhookDown(refusal, webhook.Text("name")) }
	return registry.For(configuration.Ref().GroupKind()).Admission &&
		slices.ContainsFunc(configuration.Items("webhooks"), isDead)
}

// isAllocated reports the refusal of a Service's port or address that another has. It has no cause of its own type.
func isAllocated(refusal error) bool {
	isTaken := func(cause metav1.StatusCause) bool { return strings.HasSuffix(cause.Message, "is already allocated") }
	return apierrors.IsInvalid(refusal) && slices.ContainsFunc(kube.Causes(refusal), isTaken)
}

// allocations are the fields whose values only one Service can have.
var allocations = []object.Path{
	{"spec", "ports", object.Every, "nodePort"}, {"spec", "healthCheckNodePort"}, {"spec", "clusterIP"},
}

func visitAllocations(service object.Object, visit func(parent map[string]any, key string)) {
	for _, path := range allocations {
		path.Visit(service, func(parent map[string]any, key string) {
			if value := parent[key]; !object.IsBlank(value) && value != "None" {
				visit(parent, key)
			}
		})
	}
}

func holds(service object.Object, value any) (found bool) {
	visitAllocations(service, func(parent map[string]any, key string) { found = found || parent[key] == value })
	return found
}

// holdersOfAllocations returns the Services that give up what the item wants. The server allocates before it
// validates, so the item is first checked without those values: nothing may be deleted for a Service that is invalid.
func (s *set) holdersOfAllocations(ctx context.Context, it *item) (holders []*item) {
	canBeWritten := func(other *item) bool { return other.isPending() && other.Err == nil } // unlike two that swap
	candidates, rest := slices.Concat(s.filter(canBeWritten), s.leaving(ctx)), it.Desired.Copy()
	visitAllocations(rest, func(parent map[string]any, key string) {
		for _, other := range candidates {
			if other.Ref.GroupKind() == it.Ref.GroupKind() && holds(other.Live, parent[key]) &&
				!holds(other.Desired, parent[key]) {
				holders = append(holders, other)
				delete(parent, key)
			}
		}
	})
	if holders == nil {
		return nil
	}
	if rest.Get("spec", "clusterIP") == nil {
		delete(rest.Map("spec"), "clusterIPs")
	}
	standIn := *it
	standIn.Desired = rest
	if err := s.plan(ctx, &standIn); err != nil && (!IsUnfitForApply(err) || !it.IsFromChart) {
		it.Err = err
		return nil
	}
	return holders
}
