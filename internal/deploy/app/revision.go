package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/kapp"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/hook"
)

// maxReason bounds what the record keeps of a failure.
const maxReason = 4000

// A store is the deploy.Store of an app, with what a call wants deployed or removed.
type store struct {
	source Source
	filter Filter
	// siblings is nil outside a group.
	siblings *siblings
}

// An update is the deploy.Record of an app: its record as it was loaded, and the revision that a run adds.
type update struct {
	App
	store
	goal   deploy.Goal
	record *Record
	// known are the record's members as they were loaded, by identity.
	known map[object.Ref]deploy.Member

	// set is the source as it is stored, digest tells it from others, and config is its kapp Config.
	set    snapshot
	digest string
	config kapp.Config
	// previous has each object's manifests from the last good revision on, by identity.
	previous map[object.Ref][]object.Object
	// desired is what Desired has last returned.
	desired *deploy.Desired
	// unstored are the set's Secrets in namespaces that could not take them before the rollout.
	unstored []namespaceSecrets
}

func (s store) Load(ctx context.Context, opts deploy.Options, goal deploy.Goal) (deploy.Record, error) {
	a := App{opts}
	record, err := a.loadUnlessRenaming(ctx)
	if err != nil {
		return nil, err
	}
	if s.siblings != nil && record.parent == nil {
		record.Key = s.siblings.key
	}
	for i := range record.Members {
		switch m := &record.Members[i]; {
		case !record.Deleted: // format 1 lacks Tentative, and a revision can fail after its rollout has cleared that
			m.Tentative = m.Tentative || m.Adopted > record.Revisions.LastGood().Number
		case !goal.Remove: // the revisions that Adopted counts in have gone, and the next starts from 1 again
			m.Adopted = 0
		}
	}
	if goal.AsStored {
		goal.Restores = cmp.Or(goal.Restores, record.Revisions.Running().Number)
	}
	return &update{App: a, store: s, goal: goal, record: record, known: record.Members.ByIdentity()}, nil
}

func (u *update) Identities() []object.Ref { return slices.Collect(maps.Keys(u.known)) }

func (u *update) State() deploy.State {
	return deploy.State{IsAbsent: len(u.record.Revisions) == 0, IsRemoving: u.record.Removing || u.record.Deleting}
}

func (u *update) Controls() deploy.Controls { return u.record.Controls }

func (u *update) SaveControls(ctx context.Context, controls deploy.Controls) error {
	u.record.Controls = controls
	return u.save(ctx, u.record)
}

func (u *update) History() deploy.History { return u.record.Revisions }

// IsCurrent goes by the record's version, as each deploy starts by writing the record.
func (u *update) IsCurrent(ctx context.Context) (bool, error) {
	record, err := u.load(ctx)
	return err == nil && record.parent.Version() == u.record.parent.Version(), err
}

// DryRun also lets later previews know whether the record would go.
func (u *update) DryRun(ctx context.Context) error {
	if err := u.save(ctx, u.record); err != nil && !apierrors.IsConflict(err) {
		return err
	}
	if !u.goal.Remove || u.goal.IsPartial || len(u.record.Members) > 0 {
		return nil
	}
	_, err := u.Delete(ctx, []engine.Object{{Desired: u.recordRef().Object()}}, engine.Options{}, engine.Deletion{})
	return err
}

func (u *update) Begin(ctx context.Context) error {
	r := u.record
	if u.goal.Remove {
		r.Deleting = r.Deleting || len(u.desired.HookTool.Of(u.desired.Hooks, hook.Delete.Pre())) > 0
		r.Removing = r.Removing || !u.goal.IsPartial
		return u.save(ctx, r)
	}
	r.Group, r.Removing, r.Deleting, r.Deleted = u.group(), false, false, false
	r.Limit, r.Masks = cmp.Or(u.HistoryLimit, r.Limit), r.Masks.With(u.config.DiffMaskRules)
	if r.Revisions.Latest().Outcome == deploy.Deploying {
		r.Revisions[len(r.Revisions)-1].Outcome = deploy.Interrupted
	}
	r.Revisions = append(r.Revisions, deploy.Revision{
		Number: u.desired.Number, Time: time.Now().UTC().Truncate(time.Second), Outcome: deploy.Deploying,
		Actor: u.Actor, Restores: u.goal.Restores, Objects: len(u.desired.Objects), Hooks: len(u.source.Hooks.Stable),
		Digest: u.digest, Versions: u.source.Versions, Description: u.Client.Secrets().Scrub(u.Description),
	})
	if err := u.save(ctx, r); err != nil {
		return err
	}
	if err := u.storeSource(ctx, u.desired.Number); err != nil {
		return errors.Join(err, u.Finish(ctx, deploy.Ending{Failure: u.Client.Secrets().Scrub(err.Error())}))
	}
	return nil
}

func (u *update) Save(ctx context.Context) error {
	if u.record.Deleted && len(u.record.Members) == 0 {
		return u.deleteSecret(ctx, u.record.parent)
	}
	return u.save(ctx, u.record)
}

func (u *update) Finish(ctx context.Context, end deploy.Ending) error {
	if u.goal.Remove {
		return u.finishRemoval(ctx)
	}
	r := u.record
	revision := &r.Revisions[len(r.Revisions)-1]
	revision.Outcome, revision.Reason = deploy.Failed, fmt.Sprintf("%.*s", maxReason, end.Failure)
	if end.WillRollBack {
		r.Rejected = new(*revision)
	}
	if end.Failure == "" {
		revision.Outcome, r.Masks = deploy.Succeeded, u.config.DiffMaskRules
		if u.goal.Restores == 0 || u.isRejected() {
			r.Rejected = nil
		}
	}
	revision.Reason, _, _ = strings.Cut(revision.Reason, "\n")
	r.trim()
	u.storeRemainingSecrets(ctx)
	u.migrate(ctx, r)
	if err := u.save(ctx, r); err != nil {
		return err
	}
	// What is left over does no harm, and goes with the next revision.
	if err := u.dropSets(ctx, r.Revisions, true); err != nil {
		u.Warn(err.Error())
	}
	return nil
}

func (u *update) isRejected() bool {
	return u.record.Rejected != nil && u.record.Rejected.Digest == u.digest
}

// group returns the one that the app is to be in.
func (u *update) group() string {
	switch {
	case u.goal.Restores != 0:
		return u.record.Group
	case u.siblings != nil:
		return u.siblings.group
	default:
		return ""
	}
}
