package release

import (
	"context"
	"slices"

	"helm.sh/helm/v4/pkg/release/common"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/apply"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/hook"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/hookrun"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/object"
)

// Uninstall deletes a release's objects, and then its history. The result says what was done even when there is an error.
func (r Release) Uninstall(ctx context.Context) (Result, error) { return r.uninstall(ctx, nil) }

// uninstall leaves the objects whose identities are spared.
func (r Release) uninstall(ctx context.Context, spared map[object.Ref]bool) (result Result, err error) {
	history, err := r.history(ctx)
	switch {
	case err != nil || !history.isInstalled():
		return result, err
	case r.Client.IsDryRun():
		return r.remove(ctx, history, spared)
	}
	err = r.exclusively(ctx, func(ctx context.Context, _ bool) (err error) {
		if history, err = r.history(ctx); history.isInstalled() {
			result, err = r.remove(ctx, history, spared)
		}
		return err
	})
	return result, err
}

func (h History) isInstalled() bool { return h != nil && !isUninstalled(h.Latest()) }

func (r Release) remove(ctx context.Context, history History, spared map[object.Ref]bool) (result Result, err error) {
	hooks, err := r.hookRunner(history.Latest())
	if err != nil {
		return result, err
	}
	if r.Client.IsDryRun() {
		result.Hooks = hook.Planned(hooks.Hooks, hook.Delete)
		if history.Latest().Info.Status != common.StatusUninstalling {
			err = hooks.Check(ctx, hook.Delete)
		}
		if err == nil {
			err = r.sweep(ctx, history, spared, &result)
		}
	} else {
		err = r.sweepAmidHooks(ctx, history, spared, hooks, &result)
		if result.Hooks = hooks.Ran; err == nil {
			err = r.purge(ctx, history)
		}
	}
	if err == nil {
		result.Operation, result.Before = hook.Delete, history.Latest()
	}
	return result, err
}

func (r Release) sweepAmidHooks(ctx context.Context, history History, spared map[object.Ref]bool, hooks *hookrun.Runner, result *Result) error {
	// A run that goes on from an earlier one must not repeat these: what they need may be gone.
	if latest := history.Latest(); latest.Info.Status != common.StatusUninstalling {
		if err := hooks.Run(ctx, hook.Delete.Pre()); err != nil {
			return err
		}
		if err := r.mark(ctx, latest, common.StatusUninstalling, "Deletion in progress"); err != nil {
			return err
		}
	}
	if err := r.sweep(ctx, history, spared, result); err != nil {
		return err
	}
	wait := r.Waiter.Gone
	if hook.Of(hooks.Hooks, hook.Delete.Post()) != nil {
		wait = r.Waiter.UntilGone
	}
	if err := wait(ctx, result.Deleted); err != nil {
		return err
	}
	return hooks.Run(ctx, hook.Delete.Post())
}

func (r Release) sweep(ctx context.Context, history History, spared map[object.Ref]bool, result *Result) error {
	found, err := r.Objects(ctx, history.inForce()...)
	if err != nil {
		return err
	}
	doomed, remarks := r.judge(slices.DeleteFunc(found, func(change apply.Change) bool { return spared[change.Ref.Identity()] }))
	result.Remarks = remarks
	result.Deleted, err = r.delete(ctx, doomed)
	return err
}
