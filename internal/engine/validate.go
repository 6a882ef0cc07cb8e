package engine

import (
	"context"
	"errors"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
)

// cachePatience is how long the server and its controllers are given to
// notice a change, as when a new Namespace gets its default ServiceAccount.
const cachePatience = 10 * time.Second

// validate plans the items. Each ends up planned, failed, or deferred until
// the pending changes that could cure its rejection are written.
func (s *set) validate(ctx context.Context, items []*item) error {
	for _, it := range items {
		it.awaited, it.awaits = it.awaits, nil
	}
	for pace, webhookPatience := newPace(), s.client.RetryTimeout(); ; {
		if err := s.check(kube.WithoutWebhookRetries(ctx), items); err != nil {
			return err
		}
		s.deferCurable(items)
		items = filter(items, (*item).hasFailed)
		hopeless := func(it *item) bool { return it.hasFailed() && !pace.Allows(ctx, s.patience(it, webhookPatience)) }
		if items == nil || slices.ContainsFunc(s.items, hopeless) {
			return nil
		}
		if err := pace.Wait(ctx); err != nil {
			return err
		}
	}
}

func (s *set) check(ctx context.Context, items []*item) error {
	// A kind that was not served is looked up again only once its CRD is written.
	retried := filter(items, func(it *item) bool { return it.awaited != nil || kube.AsNotServed(it.err) == nil })
	if err := s.resolve(ctx, retried); err != nil {
		return err
	}
	isSound := func(it *item) bool { return it.err == nil }
	if err := s.read(ctx, filter(items, isSound)); err != nil {
		return err
	}
	return s.each(ctx, filter(items, isSound), s.plan)
}

// patience returns how long an item's rejection is worth retrying.
func (s *set) patience(it *item, webhookPatience time.Duration) time.Duration {
	changedRules := slices.ContainsFunc(it.awaited, func(cure *item) bool {
		return cure.row.Admission || cure.Action == Update && cure.Ref.GroupKind() == registry.CRD
	})
	notThereYet := kube.AsNotServed(it.err) != nil || apierrors.IsNotFound(it.err) || apierrors.IsForbidden(it.err)
	switch {
	case kube.IsWebhookDown(it.err):
		return webhookPatience
	case errors.Is(it.err, errTerminating) && s.WaitForDeletion:
		return replaceTimeout
	case changedRules || it.awaited != nil && notThereYet:
		return cachePatience
	default:
		return 0
	}
}

func newPace() *kube.Backoff { return kube.NewBackoff(10 * time.Millisecond) }
