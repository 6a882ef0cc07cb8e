package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/owner"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/manifest"
)

// concurrency bounds the requests in flight.
const concurrency = 16

// A set is one run of the engine.
type set struct {
	*Engine
	Options
	items []*item
	// predicted are the changes that earlier dry runs have predicted.
	predicted   predictedChanges
	beforeStage func(context.Context, Changes) error
	// waveSteps are those that are still to run, in order.
	waveSteps []WaveStep
	// autoscalers has a function that lists them for each namespace.
	autoscalers *sync.Map
	// hasRead says that each further read asks the server, also for the objects that the caller had read.
	hasRead bool
	// hasWaited says that there has been a wait between two stages, and hasWaitFailed that it has failed and said why.
	hasWaited, hasWaitFailed bool
}

// An item is one object on its way through the engine. While it has dependencies, its Err is provisional.
type item struct {
	Change
	manager owner.Manager
	row     registry.Row
	// malformed marks an error that the manifest alone shows, and that no other change can end.
	malformed bool
	// dependencies are the pending changes that could end its rejection.
	dependencies []*item
	// pastDependencies are those that it had before its latest check.
	pastDependencies []*item

	stage stage
	// after are the items that must be ready, or gone, first. isAwaited says that this one has been.
	after     []*item
	isAwaited bool

	// body and handover are what to send. body is nil if nothing needs writing.
	body, handover object.Object
	// isMigrating says that its managedFields are to be migrated first, and hasLostVersions that one reason is a
	// version which the server cannot convert to.
	isMigrating, hasLostVersions bool
	// isLenient says that nothing else could end the faults which a chart may have. duplicates are some of those.
	isLenient  bool
	duplicates []keyedList
	// terminating is, in a preview, its Namespace if that has to go before it can be made anew.
	terminating *item
	// deadWebhook is the item with the webhook that has failed the dry run of its deletion.
	deadWebhook *item
	// growth has the claim templates that are to be larger.
	growth claimSizes
	// isInterrupted says that an earlier run has begun to recreate the StatefulSet. See readSaved.
	isInterrupted bool
	// skipsApply says that body is set only because ManualFields are to be removed.
	skipsApply bool
	// attempted says that a real write was sent, whatever came of it.
	attempted bool
}

func (e *Engine) newSet(objects []Object, opts Options) *set {
	s := &set{Engine: e, Options: opts, predicted: e.Predictions.of(e.Client), autoscalers: &sync.Map{}}
	for _, o := range objects {
		o.Ref = o.Desired.Ref()
		it := &item{Change: Change{Object: o, secrets: e.Client.Secrets()}, manager: opts.Manager}
		it.row = registry.For(o.Ref.GroupKind())
		it.refuse(manifest.Check(o.Desired))
		s.items = append(s.items, it)
	}
	return s
}

// clone returns a set that can run without changing this one.
func (s *set) clone() *set {
	copied, copies := *s, map[*item]*item{}
	for _, it := range s.items {
		copies[it] = new(*it)
	}
	relink := func(items []*item) (linked []*item) {
		for _, it := range items {
			linked = append(linked, copies[it])
		}
		return linked
	}
	copied.Earlier = EarlierSteps{}
	copied.items = relink(s.items)
	for _, it := range copied.items {
		it.dependencies, it.after = relink(it.dependencies), relink(it.after)
	}
	return &copied
}

// run runs some steps within the timeout of a call that waits, and sums up the failures.
// verb is what was to be done to the objects.
func (s *set) run(ctx context.Context, verb string, steps func(context.Context) error) error {
	if !s.Wait.Enabled || s.Wait.Timeout == 0 {
		return s.failure(verb, steps(ctx))
	}
	ctx, cancel := context.WithDeadline(ctx, s.Wait.Since.Add(s.Wait.Timeout))
	defer cancel()
	err := s.failure(verb, steps(ctx))
	if err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) && !s.hasWaitFailed {
		//nolint:staticcheck // as callers match it
		return fmt.Errorf("Timeout waiting for the server after %gs: %w", s.Wait.Timeout.Seconds(), err)
	}
	return err
}

// A stepFunc does something to one item.
type stepFunc func(context.Context, *item) error

// each runs a step on items, concurrently, and records its error in the item.
// An error that is not about one object, such as an outage, also ends the run.
func (s *set) each(ctx context.Context, items []*item, step stepFunc) error {
	if len(items) == 1 { // for which a goroutine may cost more than the step
		return s.runStep(ctx, ctx, items[0], step)
	}
	group, stopping := errgroup.WithContext(ctx)
	group.SetLimit(concurrency)
	for _, it := range items {
		group.Go(func() error { return s.runStep(ctx, stopping, it, step) })
	}
	return group.Wait()
}

// runStep begins none once stopping has ended. It cancels none, since a write's outcome would then be unknown.
func (s *set) runStep(ctx, stopping context.Context, it *item, step stepFunc) error {
	if err := stopping.Err(); err != nil {
		return err
	}
	it.Err = step(kube.WithWarnings(ctx, func(message string) { s.warn(it, message) }), it)
	switch status, _ := kube.Status(it.Err); {
	case !kube.IsOutage(it.Err):
		return nil
	case status.Code == http.StatusInternalServerError: // which may be about the object after all
		return fmt.Errorf("%s: %s", it.Ref, it.Cause())
	default:
		return it.Err
	}
}

func (it *item) refuse(err error) {
	if err != nil {
		it.Err, it.malformed = err, true
	}
}

func (it *item) writer() owner.Manager { return cmp.Or(it.PreviousManager, it.manager) }

// mayBeCustom also holds for the CRDs in groups such as gateway.networking.k8s.io.
func (it *item) mayBeCustom() bool { return it.row.Kind == "" || it.row.IsOptional() }

func (it *item) isWellFormed() bool { return !it.malformed }

func (it *item) hasNoError() bool { return it.Err == nil }

func (it *item) isDeferred() bool { return it.dependencies != nil }

func (it *item) hasFailed() bool { return it.Err != nil && !it.isDeferred() }

// isPending reports whether the object is still to be written, or may be.
func (it *item) isPending() bool { return !it.Done && (it.body != nil || it.Err != nil) }

// isUnblocked reports a deferred item whose dependencies have all been written.
func (it *item) isUnblocked() bool {
	return it.isDeferred() && !slices.ContainsFunc(it.dependencies, (*item).isPending)
}

func (s *set) filter(keep func(*item) bool) []*item { return filter(s.items, keep) }

// filter returns nil if it keeps none.
func filter(items []*item, keep func(*item) bool) (kept []*item) {
	for _, it := range items {
		if keep(it) {
			kept = append(kept, it)
		}
	}
	return kept
}

func (s *set) failed() bool { return slices.ContainsFunc(s.items, (*item).hasFailed) }

func (s *set) warn(it *item, message string) {
	s.Warn(fmt.Sprintf("%s: %s", it.Ref, it.secrets.ShortValues(it.Desired, message)))
}

func (s *set) admit(it *item) error {
	if s.Admit == nil || it.Live == nil {
		return nil
	}
	return s.Admit(it.Live, &it.Handling)
}

// checkSuspension comes before an action on an object is allowed.
func (s *set) checkSuspension(ctx context.Context, it *item, action Action) error {
	if s.CheckSuspension == nil || s.OnlyLooks || action == Unchanged {
		return nil
	}
	return s.CheckSuspension(ctx, Change{Object: it.Object, Action: action})
}
