package apply

import (
	"context"
	"errors"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/cluster"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
)

const (
	// webhookPatience is how long a webhook that does not answer is given to start.
	webhookPatience = 30 * time.Second
	// cachePatience is how long the server and its controllers are given to
	// notice a change, as when a new Namespace gets its default ServiceAccount.
	cachePatience = 10 * time.Second
)

// validate plans the items. Each ends up planned, failed, or deferred until
// the pending changes that could cure its rejection are written.
func (s *set) validate(ctx context.Context, items []*item) error {
	for _, it := range items {
		it.awaited, it.awaits = it.awaits, nil
	}
	for pace := newPace(); ; {
		if err := s.check(ctx, items); err != nil {
			return err
		}
		s.deferCurable(items)
		items = filter(items, (*item).hasFailed)
		hopeless := func(it *item) bool { return it.hasFailed() && !pace.allows(ctx, s.patience(it)) }
		if items == nil || slices.ContainsFunc(s.items, hopeless) {
			return nil
		}
		if err := pace.wait(ctx); err != nil {
			return err
		}
	}
}

func (s *set) check(ctx context.Context, items []*item) error {
	// A kind that was not served is looked up again only once its CRD is written.
	retried := filter(items, func(it *item) bool { return it.awaited != nil || cluster.AsNotServed(it.err) == nil })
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
func (s *set) patience(it *item) time.Duration {
	changedRules := slices.ContainsFunc(it.awaited, func(cure *item) bool {
		return cure.row.Admission || cure.Action == Update && cure.Ref.GroupKind() == registry.CRD
	})
	notThereYet := cluster.AsNotServed(it.err) != nil || apierrors.IsNotFound(it.err) || apierrors.IsForbidden(it.err)
	switch {
	case isWebhookDown(it.err):
		return webhookPatience
	case errors.Is(it.err, errTerminating) && s.Outwait:
		return replaceTimeout
	case changedRules || it.awaited != nil && notThereYet:
		return cachePatience
	default:
		return 0
	}
}

// A pace spaces out retries.
type pace struct {
	start time.Time
	delay time.Duration
}

func newPace() *pace { return &pace{time.Now(), 10 * time.Millisecond} }

func (p *pace) elapsed() time.Duration { return time.Since(p.start) }

// allows reports whether there is time for another try. The last must end
// before ctx does, or a timeout would take the place of the server's reason.
func (p *pace) allows(ctx context.Context, patience time.Duration) bool {
	deadline, has := ctx.Deadline()
	return p.elapsed() < patience && (!has || time.Until(deadline) > p.delay+time.Second)
}

func (p *pace) wait(ctx context.Context) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(p.delay):
		p.delay = min(2*p.delay, time.Second)
		return nil
	}
}
