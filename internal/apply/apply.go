// Package apply is the engine: it makes a set of objects present or absent.
// Everything is resolved, read and dry-run before the first write, and written
// in stages. With a dry-run client the same steps stop short of the writing.
// It knows nothing of Salt.
package apply

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/cluster"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/manifest"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/mask"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/owner"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
)

// concurrency bounds the requests in flight.
const concurrency = 16

// Options govern a run of the engine. Secrets and Warn are required.
type Options struct {
	// Namespace is for namespaced objects that name none.
	Namespace string
	// Secrets learns the secret values that the run meets.
	Secrets *mask.Secrets
	// Warn may be called concurrently.
	Warn func(message string)

	Manager owner.Manager
	// Force takes conflicting fields from any owner.
	Force bool
	// Replace deletes an object whose immutable fields have changed, and creates it anew.
	Replace bool
	// Outwait waits for an object that is being deleted to go, instead of failing.
	Outwait bool
	// Ignore selects fields that are left as they are.
	Ignore []object.Path
	// Complete, if set, adds to an object what depends on the live one, which may be nil.
	Complete func(o, live object.Object)
	// Exclusive names top-level maps that lose their undeclared keys, whoever owns them.
	Exclusive []string
	// Unwanted are chains of keys that are removed unless declared, whoever owns them.
	Unwanted [][]string
	// SpareKeys keeps the undeclared keys that a selector or the like had when it was adopted.
	SpareKeys bool
	// Foresight, if set, carries predictions from one dry run to the next.
	Foresight *Foresight

	Delete cluster.DeleteOptions
}

// Present makes the cluster hold the documents' objects. The report says what
// was done even when there is an error.
func Present(ctx context.Context, c *cluster.Client, documents []manifest.Document, opts Options) (Report, error) {
	s := newSet(c, documents, opts)
	err := s.present(ctx)
	return s.report("applied", err)
}

func (s *set) present(ctx context.Context) error {
	if err := s.resolve(ctx, s.sound()); err != nil {
		return err
	}
	s.address()
	s.prepare()
	s.dropRepeats(true)
	if err := s.validate(ctx, s.filter((*item).isAddressed)); err != nil || s.failed() {
		return err
	}
	if !s.client.IsDryRun() {
		return s.writeInStages(ctx)
	}
	err := s.rehearse(ctx)
	if err == nil && !s.failed() {
		s.Foresight.add(s.client, s.filter((*item).isPending))
	}
	return err
}

func (s *set) writeInStages(ctx context.Context) (err error) {
	for err == nil && !s.failed() {
		// What has just become checkable is checked before anything else is written.
		if cured := s.filter((*item).isCured); cured != nil {
			err = s.validate(ctx, cured)
		} else if stage := s.nextStage(); stage != nil {
			err = s.each(ctx, stage, s.write)
		} else {
			s.giveUpOnDeferred()
			break
		}
	}
	return err
}

// nextStage returns the earliest objects that are validated but not yet written.
func (s *set) nextStage() []*item {
	due := s.filter(func(it *item) bool { return it.isPending() && it.awaits == nil })
	if due == nil {
		return nil
	}
	first := slices.MinFunc(due, func(a, b *item) int { return int(a.row.Stage - b.row.Stage) }).row.Stage
	return inStage(due, first)
}

func inStage(items []*item, stage registry.Stage) []*item {
	return slices.DeleteFunc(slices.Clone(items), func(it *item) bool { return it.row.Stage != stage })
}

// giveUpOnDeferred fails the objects that wait only for each other.
func (s *set) giveUpOnDeferred() {
	for _, it := range s.filter(func(it *item) bool { return it.awaits != nil }) {
		it.awaits = nil
	}
}

// each runs a step on items, concurrently, and records its error in the item.
// An error that is not about one object, such as an outage, also ends the run.
func (s *set) each(ctx context.Context, items []*item, step func(context.Context, *item) error) error {
	// Requests in flight are not cancelled, since a write's outcome would then be unknown.
	group, stopping := errgroup.WithContext(ctx)
	group.SetLimit(concurrency)
	for _, it := range items {
		group.Go(func() error {
			if err := stopping.Err(); err != nil {
				return err
			}
			warn := func(message string) { s.warn(it, message) }
			if it.err = step(cluster.WithWarnings(ctx, warn), it); isOutage(it.err) {
				return it.err
			}
			return nil
		})
	}
	return group.Wait()
}
