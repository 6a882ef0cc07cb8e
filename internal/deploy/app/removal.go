package app

import (
	"context"
	"fmt"
	"slices"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/kapp"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/hook"
)

// describeRemoval says which members a removal is to prune, and which hooks it runs.
func (u *update) describeRemoval(ctx context.Context) error {
	r, d := u.record, u.desired
	switch {
	case r.parent == nil:
		return nil
	case u.goal.IsPartial:
		return u.retainUnfiltered(ctx)
	case r.Deleted: // only what holds data is left of it
		d.IsRepair, d.IsNew = true, len(r.Members) == 0
	default:
		d.Operation, d.Resumes = hook.Delete, r.Deleting
	}
	if err := u.loadDeleteHooks(ctx); err != nil {
		return fmt.Errorf("%w; set skip_hooks: true to delete the app without its hooks", err)
	}
	if err := u.addOwnedForDeletion(ctx); err != nil {
		return err
	}
	for identity := range u.known {
		if u.siblings.want(identity) && !r.hasLaterVersion(identity) {
			d.WhyKept[identity] = "another app of the group names it"
			// In a real run the other app has taken it by now. A preview passes over it, as if that had happened.
			d.Retained[identity] = u.Client.IsDryRun()
		}
	}
	r.Members.Forget(d.Retained)
	return nil
}

func (u *update) retainUnfiltered(ctx context.Context) error {
	chosen, err := u.choose(ctx, u.record.Members, u.filter)
	for identity := range u.known {
		u.desired.Retained[identity] = true
	}
	for _, o := range chosen {
		delete(u.desired.Retained, o.Ref.Identity())
	}
	if len(chosen) == 0 {
		u.desired.Remarks = []string{"No object of the app passes the filters"}
	}
	return err
}

func (r *Record) hasLaterVersion(identity object.Ref) bool {
	base, number := kapp.SplitVersion(identity)
	return number > 0 && slices.ContainsFunc(r.Members, func(m deploy.Member) bool {
		of, n := kapp.SplitVersion(m.Ref().Identity())
		return of == base && n > number
	})
}

// loadDeleteHooks finds those of the set that is running.
func (u *update) loadDeleteHooks(ctx context.Context) error {
	revision := u.record.Revisions.Running()
	if u.SkipHooks || revision.Hooks == 0 {
		return nil
	}
	set, err := u.loadSet(ctx, revision.Number)
	due := slices.Concat(set.Tool.Of(set.Hooks, hook.Delete.Pre()), set.Tool.Of(set.Hooks, hook.Delete.Post()))
	if slices.ContainsFunc(due, u.isSecretOfOtherNamespace) {
		err = u.restoreSecrets(ctx, u.record, &set)
	}
	u.desired.Hooks, u.desired.HookTool = set.Hooks, set.Tool
	return err
}

func (u *update) finishRemoval(ctx context.Context) error {
	r := u.record
	if u.goal.IsPartial {
		return u.save(ctx, r)
	}
	r.Deleted, r.Removing, r.Deleting = true, false, false
	r.Revisions, r.Rejected, r.Controls = nil, nil, deploy.Controls{}
	if err := u.save(ctx, r); err != nil {
		return err
	}
	if err := u.dropSets(ctx, nil, true); err != nil || len(r.Members) > 0 {
		return err
	}
	return u.deleteSecret(ctx, r.parent)
}
