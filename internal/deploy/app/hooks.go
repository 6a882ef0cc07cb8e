package app

import (
	"context"
	"fmt"
	"slices"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy/hookrun"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/hook"
)

func (a App) hookRunner(hooks []object.Object) *hookrun.Runner {
	return &hookrun.Runner{
		Hooks: hooks, Client: a.Client, Namespace: a.Namespace, Manager: a.manager(), Waiter: a.Waiter.ForHooks(), Owns: a.owns,
	}
}

// chooseOperation goes by the set alone, so that to mend drift runs no hook.
func (p *plan) chooseOperation() hook.Operation {
	good := p.record.lastGood()
	isOtherSet := func(r Revision) bool { return r.Number >= good.Number && r.Digest != p.digest }
	switch {
	// A set that has lost its hooks is stored anew too, or a deletion would still run them.
	case p.Hooks.Steady == nil && p.record.Latest().Hooks == 0:
		return ""
	case good.Number == 0:
		return hook.Install
	case !slices.ContainsFunc(p.record.Revisions, isOtherSet):
		return ""
	case p.restores != 0:
		return hook.Rollback
	default:
		return hook.Upgrade
	}
}

func (p *plan) dueHooks() []object.Object {
	switch {
	case p.SkipHooks || p.operation == "":
		return nil
	case p.operation == hook.Install && slices.ContainsFunc(p.entries, func(e *entry) bool { return p.owns(e.live) && !isFoundation(e) }):
		return hook.Resuming(p.Hooks.Hooks)
	default:
		return p.Hooks.Hooks
	}
}

func (p *plan) dueRunner() *hookrun.Runner {
	runner := p.hookRunner(p.dueHooks())
	runner.TakeOver = p.TakeOver
	return runner
}

func isFoundation(e *entry) bool {
	return registry.For(e.ref().GroupKind()).Stage == registry.Foundations
}

func (p *plan) rollOutAmidHooks(ctx context.Context, result *Result) (err error) {
	runner := p.dueRunner()
	defer func() { result.Hooks = runner.Ran }()
	if hook.Of(runner.Hooks, p.operation.Pre()) != nil {
		// A hook may be in a new Namespace, or of a new kind.
		result.Applied, err = p.createAhead(ctx, isFoundation)
		if err == nil {
			err = runner.Run(ctx, p.operation.Pre())
		}
		if err == nil {
			err = p.planAgain(ctx)
		}
		if err != nil {
			return err
		}
	}
	applied, err := p.rollOut(ctx)
	if result.Applied = applied.After(result.Applied); err != nil {
		return err
	}
	return runner.Run(ctx, p.operation.Post())
}

// planAgain follows hooks, which may have made, changed or deleted any of the set's objects.
func (p *plan) planAgain(ctx context.Context) error {
	if err := p.read(ctx); err != nil {
		return err
	}
	if _, err := p.Waiter.Bounded(ctx, func(ctx context.Context) (engine.Report, error) { return nil, p.planWrites(ctx) }); err != nil {
		return err
	}
	p.enlist(p.record.Latest().Number)
	return p.save(ctx, p.record)
}

// loadHooks finds those of the set that is running.
func (r *removal) loadHooks(ctx context.Context) error {
	revision := r.record.Running()
	if !r.isWhole || r.SkipHooks || revision.Hooks == 0 {
		return nil
	}
	set, err := r.loadSet(ctx, revision.Number)
	if due := slices.Concat(hook.Of(set.Hooks, hook.Delete.Pre()), hook.Of(set.Hooks, hook.Delete.Post())); slices.ContainsFunc(due, r.isKeptElsewhere) {
		err = r.restoreSecrets(ctx, r.record, &set)
	}
	if err != nil {
		return fmt.Errorf("%w; set skip_hooks: true to delete the app without its hooks", err)
	}
	r.hooks.Hooks = set.Hooks
	return nil
}

func (r *removal) sweepAmidHooks(ctx context.Context, result *Result) (err error) {
	defer func() { result.Hooks = r.hooks.Ran }()
	if !r.record.Deleting {
		if err := r.hooks.Run(ctx, hook.Delete.Pre()); err != nil {
			return err
		}
	}
	r.record.Deleting = r.record.Deleting || r.hooks.Ran != nil
	if err := r.save(ctx, r.record); err != nil {
		return err
	}
	if result.Deleted, result.Released, err = r.sweepAway(ctx, r.sweep); err != nil {
		return err
	}
	if hook.Of(r.hooks.Hooks, hook.Delete.Post()) != nil {
		if err := r.Waiter.UntilGone(ctx, result.Deleted); err != nil {
			return err
		}
	}
	return r.hooks.Run(ctx, hook.Delete.Post())
}
