package deploy

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/hook"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/status/ready"
)

// A hookRunner runs the hooks for one operation.
type hookRunner struct {
	Lifecycle
	// tests are due after all the others.
	all, tests []object.Object
	tool       hook.Tool
	operation  hook.Operation
	// skipsPre says that the hooks which come first have run before.
	skipsPre bool
	onEnd    func(o object.Object, started time.Time, err error)
	// beforeDeletion, if set, is shown each hook that has ended.
	beforeDeletion func(o, live object.Object, err error)
	// ran lists those that have been started.
	ran []string
	// succeeded are those that have, and are yet to be deleted if their policy says so.
	succeeded engine.Changes
}

func (r *run) newHookRunner() hookRunner {
	d := r.desired
	h := hookRunner{Lifecycle: r.Lifecycle, all: d.Hooks, tool: d.HookTool, operation: d.Operation, onEnd: d.OnHookEnd}
	switch {
	case r.SkipHooks || h.operation == "":
		h.all = nil
	case d.Resumes && h.operation == hook.Install:
		h.all = h.tool.Resuming(h.all)
	case d.Resumes:
		h.skipsPre = true
	}
	if r.RunTests && (h.operation == hook.Install || h.operation == hook.Upgrade) {
		h.useTestsOf(d)
	}
	return h
}

// due returns the hooks of an event that are to run, in order.
func (h *hookRunner) due(event hook.Event) []object.Object {
	switch {
	case event == hook.Test:
		return h.tests
	case h.skipsPre && event == h.operation.Pre():
		return nil
	default:
		return h.tool.Of(h.all, event)
	}
}

// events returns those of a successful operation.
func (h *hookRunner) events() []hook.Event { return append(h.operation.Events(), hook.Test) }

// planned lists the hooks as ran would after a success.
func (h *hookRunner) planned() (lines []string) {
	for _, event := range h.events() {
		for _, o := range h.due(event) {
			lines = append(lines, h.tool.Describe(o, event))
		}
	}
	return lines
}

// waiting returns an engine that waits whether or not the call does, and has none of the call's criteria,
// which are about the revision's own objects.
func (h *hookRunner) waiting() *engine.Engine {
	e := *h.Engine
	e.Wait.Enabled, e.Wait.Criteria = true, nil
	return &e
}

// check has the server validate the hooks, as far as it can before they run.
func (h *hookRunner) check(ctx context.Context) error {
	if h.skipsPre { // a resumed removal runs the remaining hooks in any case
		return nil
	}
	events := h.events()
	if h.operation != hook.Delete {
		events = append(events, hook.SyncFail)
	}
	for _, event := range events {
		for _, o := range h.due(event) {
			change, err := h.address(ctx, o)
			if err == nil {
				err = h.dryRun(ctx, change, event)
			}
			// What is missing or forbidden, an earlier hook or the set itself may bring.
			if err != nil && !engine.DependsOnPendingChange(err) {
				return h.failure(o, event, err)
			}
		}
	}
	return nil
}

func (h *hookRunner) dryRun(ctx context.Context, change engine.Change, event hook.Event) error {
	dry := h.Client.DryRun()
	ctx = kube.WithUnknownFields(ctx, h.tool == hook.Helm)
	_, err := dry.Create(kube.WithoutWebhookRetries(ctx), change.Resource, change.Desired, string(h.Manager))
	if !apierrors.IsAlreadyExists(err) {
		return err
	}
	change.Live, err = h.findEarlier(ctx, change)
	if err == nil && h.isForeign(change.Live) {
		_, err = h.write(ctx, dry, change, event)
	}
	return err
}

// run runs the hooks of an event, and stops after the first batch in which one fails.
func (h *hookRunner) run(ctx context.Context, event hook.Event) (err error) {
	for _, batch := range h.tool.Batches(h.due(event)) {
		if err = h.runBatch(ctx, batch, event); err != nil {
			break
		}
	}
	// Not before now, since a later hook may need an earlier one's ServiceAccount. Argo CD keeps them even longer.
	if h.tool == hook.Helm || h.operation == hook.Delete {
		err = errors.Join(err, h.deleteSucceeded(ctx))
	}
	return err
}

// waveSteps returns the hooks that run among the writes.
func (h *hookRunner) waveSteps() (steps []engine.WaveStep) {
	for _, batch := range h.tool.Batches(h.due(hook.Sync)) {
		run := func(ctx context.Context) error { return h.runBatch(ctx, batch, hook.Sync) }
		steps = append(steps, engine.WaveStep{Wave: h.tool.Wave(batch[0]), Run: run})
	}
	return steps
}

// runBatch starts some hooks, and waits for all of them.
func (h *hookRunner) runBatch(ctx context.Context, batch []object.Object, event hook.Event) (err error) {
	started, changes, failures := time.Now(), make(engine.Changes, len(batch)), make([]error, len(batch))
	var waits sync.WaitGroup
	for i, o := range batch {
		if changes[i], failures[i] = h.start(ctx, o, event); failures[i] != nil {
			batch = batch[:i+1]
			break
		}
		// The next hook may be of its kind.
		if changes[i].Ref.GroupKind() == registry.CRD {
			failures[i] = h.await(ctx, &changes[i])
		} else {
			waits.Go(func() { failures[i] = h.await(ctx, &changes[i]) })
		}
	}
	waits.Wait()
	for i, o := range batch {
		if h.onEnd != nil {
			h.onEnd(o, started, failures[i])
		}
		if h.beforeDeletion != nil {
			h.beforeDeletion(o, changes[i].Result, failures[i])
		}
		if failures[i] == nil {
			h.succeeded = append(h.succeeded, changes[i])
			continue
		}
		err = errors.Join(err, h.failure(o, event, failures[i]))
		// For Argo CD, a hook that is paused, or still at work when time is up, has not failed.
		if !ready.IsPaused(failures[i]) && (h.tool == hook.Helm || !isAtWork(changes[i].Result)) {
			err = errors.Join(err, h.deleteOn(ctx, changes[i], hook.OnFailure))
		}
	}
	return err
}

func (h *hookRunner) deleteSucceeded(ctx context.Context) (err error) {
	for _, change := range slices.Backward(h.succeeded) {
		err = errors.Join(err, h.deleteOn(ctx, change, hook.OnSuccess))
	}
	h.succeeded = nil
	return err
}

// end runs the hooks that are for a failure, with a timeout of their own, and deletes those that have succeeded.
func (h *hookRunner) end(ctx context.Context, failure error) error {
	if failure != nil && !ready.IsPaused(failure) && ctx.Err() == nil && len(h.due(hook.SyncFail)) > 0 {
		h.Engine = new(*h.Engine)
		h.StartTimeoutAt(time.Now())
		if err := h.run(ctx, hook.SyncFail); err != nil {
			failure = fmt.Errorf("%w\n%s", failure, err.Error()) // so that the failure alone decides on a rollback
		}
	}
	return errors.Join(failure, h.deleteSucceeded(ctx))
}

func (h *hookRunner) failure(o object.Object, event hook.Event, err error) error {
	why := h.Client.Secrets().ShortValues(o, err.Error())
	return ready.Reword(err, fmt.Sprintf("the %s hook %s: %s", h.tool.Word(event), hook.Name(o), why))
}
