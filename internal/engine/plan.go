package engine

import (
	"context"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy/lease"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/manifest"
)

// Present makes the cluster hold the documents' objects. The report says what
// was done even when there is an error.
func Present(ctx context.Context, c *kube.Client, documents []manifest.Document, opts Options) (Report, error) {
	plan, report, err := NewPlan(ctx, c, documents, opts)
	if err != nil || c.IsDryRun() {
		return report, err
	}
	return plan.Execute(ctx)
}

// Read returns each object as it would be applied, and as it is now, for a
// caller whose desired objects depend on the live ones. An object that only a
// pending change could make readable has an Err, and does not fail the survey.
func Read(ctx context.Context, c *kube.Client, documents []manifest.Document, opts Options) (Report, error) {
	s := newSet(c, documents, opts)
	err := s.gather(ctx)
	if err == nil {
		err = s.read(ctx, s.sound())
	}
	for _, it := range s.filter(func(it *item) bool { return err == nil && !it.malformed }) {
		it.refuse(s.refuseMissing(it))
	}
	isCurable := func(it *item) bool { return kube.AsNotServed(it.err) != nil || apierrors.IsForbidden(it.err) }
	if err == nil && !slices.ContainsFunc(s.items, func(it *item) bool { return it.malformed || it.err != nil && !isCurable(it) }) {
		return s.changesOf(s.items, false), nil
	}
	for _, it := range s.filter(func(it *item) bool { return !it.malformed && isCurable(it) }) {
		it.err = nil
	}
	return s.report("applied", err)
}

// A Plan is a set that has been checked, and not yet written.
type Plan struct{ set *set }

// NewPlan is the first half of Present, and writes nothing. The report says what would be done.
func NewPlan(ctx context.Context, c *kube.Client, documents []manifest.Document, opts Options) (Plan, Report, error) {
	s := newSet(c, documents, opts)
	report, err := s.report("applied", s.planAll(ctx))
	return Plan{s}, report, err
}

// HasWork reports whether there is anything to write or to wait for, if only a change of ownership.
func (p Plan) HasWork() bool { return slices.ContainsFunc(p.set.items, (*item).isPending) }

// Execute is the second half of Present.
func (p Plan) Execute(ctx context.Context) (Report, error) {
	return p.set.report("applied", p.set.writeInStages(ctx))
}

// gather does all that needs no live object.
func (s *set) gather(ctx context.Context) error {
	if err := s.resolve(ctx, s.sound()); err != nil {
		return err
	}
	s.address()
	s.prepare()
	s.dropRepeats(true)
	return nil
}

func (s *set) planAll(ctx context.Context) error {
	if err := s.gather(ctx); err != nil {
		return err
	}
	if err := s.orderWrites(); err != nil {
		return err
	}
	if err := s.validate(ctx, s.filter((*item).isAddressed)); err != nil || s.failed() || !s.client.IsDryRun() {
		return err
	}
	if err := s.rehearse(ctx); err != nil || s.failed() {
		return err
	}
	pending := s.filter((*item).isPending)
	if err := s.awaitPredecessors(ctx, pending, Waiter.UntilReady); err != nil {
		return err
	}
	s.Predictions.add(s.client, pending)
	return nil
}

func (s *set) writeInStages(ctx context.Context) (err error) {
	for err == nil && !s.failed() {
		// What has just become checkable is checked before anything else is written.
		if cured := s.filter((*item).isCured); cured != nil {
			err = s.validate(ctx, cured)
		} else if stage := s.nextStage(); stage != nil {
			err = s.takeTurn(ctx, stage, Waiter.UntilReady, s.write)
		} else {
			s.giveUpOnDeferred()
			break
		}
	}
	return err
}

// takeTurn writes or deletes the items of one turn, once those before them are done.
func (s *set) takeTurn(ctx context.Context, items []*item, until func(Waiter, context.Context, Report) error, step func(context.Context, *item) error) error {
	if err := s.awaitPredecessors(ctx, items, until); err != nil {
		return err
	}
	if err := lease.Check(ctx); err != nil {
		return err
	}
	if s.Gate != nil {
		if err := s.Gate(ctx, s.changesOf(items, false)); err != nil {
			return err
		}
	}
	return s.each(ctx, items, step)
}

// giveUpOnDeferred fails the objects that wait only for each other.
func (s *set) giveUpOnDeferred() {
	for _, it := range s.filter(func(it *item) bool { return it.awaits != nil }) {
		it.awaits = nil
	}
}
