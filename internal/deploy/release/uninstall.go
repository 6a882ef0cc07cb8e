package release

import (
	"context"
	"slices"

	"helm.sh/helm/v4/pkg/release/common"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy/hookrun"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/hook"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/manifest"
)

// Uninstall deletes a release's objects, and then its history. What holds data and stays is left in the
// record, so that a later call can still delete it. The result says what was done even when there is an error.
func (r Release) Uninstall(ctx context.Context) (result Result, err error) {
	history, rec, err := r.readAll(ctx)
	switch {
	case err != nil || !history.isInstalled() && rec.secret == nil:
		return result, err
	case r.Client.IsDryRun():
		return r.remove(ctx, history, rec)
	}
	if !history.isInstalled() {
		d, found, err := r.removal(rec, nil).decide(ctx)
		result.Remarks = d.Remarks
		if err != nil || len(d.Retain) == len(found) && len(found) == len(rec.Entries) {
			return result, err
		}
	}
	err = r.exclusively(ctx, func(ctx context.Context, _ lock) (err error) {
		if history, rec, err = r.readAll(ctx); err == nil {
			result, err = r.remove(ctx, history, rec)
		}
		return err
	})
	return result, err
}

func (r Release) readAll(ctx context.Context) (History, *record, error) {
	history, err := r.history(ctx)
	if err != nil {
		return nil, nil, err
	}
	rec, err := r.loadRecord(ctx)
	return history, rec, err
}

func (h History) isInstalled() bool { return h != nil && !isUninstalled(h.Latest()) }

func (r Release) removal(rec *record, objects []manifest.Document) pruning {
	p := r.newPruning(rec, objects, nil)
	p.rules.IsRemoval = true
	return p
}

func (r Release) remove(ctx context.Context, history History, rec *record) (result Result, err error) {
	if !history.isInstalled() {
		rec.Entries = slices.DeleteFunc(rec.Entries, func(e entry) bool { return !e.Retained })
		err = r.removal(rec, nil).finish(ctx, &result)
		return result, err
	}
	hooks, err := r.hookRunner(history.Latest())
	if err != nil {
		return result, err
	}
	objects, err := r.documents(history.inForce()...)
	if err != nil {
		return result, err
	}
	if p := r.removal(rec, objects); r.Client.IsDryRun() {
		result.Hooks = hook.Planned(hooks.Hooks, hook.Delete)
		if history.Latest().Info.Status != common.StatusUninstalling {
			err = hooks.Check(ctx, hook.Delete)
		}
		if err == nil {
			err = p.run(ctx, &result)
		}
	} else {
		err = p.runAmidHooks(ctx, history.Latest(), hooks, &result)
		if result.Hooks = hooks.Ran; err == nil {
			err = r.purge(ctx, history)
		}
	}
	if err == nil {
		result.Operation, result.Before = hook.Delete, history.Latest()
	}
	return result, err
}

func (p pruning) runAmidHooks(ctx context.Context, latest *Revision, hooks *hookrun.Runner, result *Result) error {
	// A run that goes on from an earlier one must not repeat these: what they need may be gone.
	if latest.Info.Status != common.StatusUninstalling {
		if err := hooks.Run(ctx, hook.Delete.Pre()); err != nil {
			return err
		}
		if err := p.mark(ctx, latest, common.StatusUninstalling, "Deletion in progress"); err != nil {
			return err
		}
	}
	if err := p.run(ctx, result); err != nil {
		return err
	}
	wait := p.Waiter.Gone
	if hook.Of(hooks.Hooks, hook.Delete.Post()) != nil {
		wait = p.Waiter.UntilGone
	}
	if err := wait(ctx, result.Deleted); err != nil {
		return err
	}
	return hooks.Run(ctx, hook.Delete.Post())
}
