package engine

import (
	"context"
	"slices"
	"strings"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
)

// A Plan is a set of changes that the server has checked, and that have not been written. It is a value:
// nothing changes it, not even Execute.
type Plan struct {
	Changes Changes
	set     *set
}

// Apply plans a set and executes the plan. The changes say what was done even when there is an error.
func (e *Engine) Apply(ctx context.Context, objects []Object, opts Options) (Changes, error) {
	plan, err := e.Plan(ctx, objects, opts)
	if err != nil {
		return plan.Changes, err
	}
	return plan.Execute(ctx, nil)
}

// Plan works out what it takes to make the cluster hold a set, and writes nothing.
// With an error, the plan's changes say which objects were rejected.
func (e *Engine) Plan(ctx context.Context, objects []Object, opts Options) (Plan, error) {
	s := e.newSet(objects, opts)
	err := s.run(ctx, "applied", s.planAll)
	return Plan{s.changesOf(s.items), s}, err
}

// HasWork reports whether there is anything to write or to wait for, if only a change of ownership.
func (p Plan) HasWork() bool {
	return p.set != nil && slices.ContainsFunc(p.set.items, (*item).isPending)
}

// String lists the changes with their diffs, in which secrets are hidden.
func (p Plan) String() string {
	var text strings.Builder
	for _, change := range p.Changes {
		if change.Action != Unchanged {
			text.WriteString(strings.TrimSpace(change.Action.String()+" "+change.Ref.String()+"\n"+change.Diff) + "\n")
		}
	}
	return text.String()
}

// Equal reports whether two plans would make the same changes to the same objects, hidden values included.
func (p Plan) Equal(other Plan) bool { return slices.EqualFunc(p.Changes, other.Changes, Change.equal) }

// Execute writes the plan, unless the client can only dry-run. beforeStage, if set, is given the changes of
// each stage before they are written, and its error ends the run. The changes say what was done even then.
// The steps are in the order of their waves.
func (p Plan) Execute(
	ctx context.Context, beforeStage func(context.Context, Changes) error, steps ...WaveStep,
) (Changes, error) {
	if p.set == nil || p.set.Client.IsDryRun() {
		return slices.Clone(p.Changes), nil
	}
	s := p.set.clone()
	s.beforeStage, s.waveSteps = beforeStage, steps
	err := s.run(ctx, "applied", s.writeInStages)
	return s.changesOf(s.items), err
}

func (s *set) planAll(ctx context.Context) error {
	if err := s.normalise(ctx); err != nil {
		return err
	}
	if err := s.orderWrites(); err != nil {
		return err
	}
	if s.mayWait() {
		if err := s.CompileHealthChecks(s.changesOf(s.items)); err != nil {
			return err
		}
	}
	if err := s.validate(ctx, s.filter((*item).isWellFormed)); err != nil || s.failed() || !s.Client.IsDryRun() {
		return err
	}
	if err := s.validateInDefaultNamespace(ctx); err != nil || s.failed() {
		return err
	}
	pending := s.filter((*item).isPending)
	if err := s.awaitPredecessors(ctx, pending, s.untilReady); err != nil {
		return err
	}
	s.Predictions.add(s.Client, pending)
	return nil
}

func (s *set) writeInStages(ctx context.Context) (err error) {
	for err == nil && !s.failed() {
		if err = s.enterSyncWave(ctx); err != nil {
			break
		}
		// What has just become checkable is checked before anything else is written.
		if unblocked := s.checkable(); unblocked != nil {
			err = s.validate(ctx, unblocked)
		} else if stage := s.nextStage(); stage != nil {
			err = s.runStage(ctx, stage, s.untilReady, s.write)
		} else {
			// The objects that are still deferred wait only for each other, so their rejections stand.
			for _, it := range s.items {
				it.dependencies = nil
			}
			break
		}
	}
	return err
}

// checkable returns the deferred items that can be checked now. A webhook need not be up until its sync wave is over.
func (s *set) checkable() []*item {
	syncWave := s.currentSyncWave()
	return s.filter(func(it *item) bool {
		return it.isUnblocked() && (it.stage.syncWave == syncWave || !kube.IsWebhookDown(it.Err))
	})
}
