package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/kapp"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/hook"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/manifest"
)

func (u *update) Desired(ctx context.Context) (*deploy.Desired, error) {
	isFirstCall := u.desired == nil
	d := cmp.Or(u.desired, &deploy.Desired{Inventory: &u.record.Members})
	u.desired, d.Needed, d.IsInGroup = d, u.siblings.wanted(), u.siblings.has
	d.Retained, d.WhyKept = map[object.Ref]bool{}, map[object.Ref]string{}
	if u.goal.Remove {
		return d, u.describeRemoval(ctx)
	}
	if isFirstCall && u.goal.Restores != 0 {
		if err := u.restoreSource(ctx); err != nil {
			return nil, err
		}
	}
	if err := u.readObjects(ctx); err != nil {
		return nil, err
	}
	if isFirstCall {
		if err := u.describeRevision(ctx); err != nil {
			return nil, err
		}
	}
	for _, o := range d.Objects {
		o.PreviousManifests = u.previous[o.Ref.Identity()]
	}
	if err := u.shapeObjects(ctx); err != nil {
		return nil, err
	}
	for identity, m := range u.known {
		if m.Made || u.siblings.want(identity) {
			d.Retained[identity] = true
		}
	}
	d.IsNew = u.isRecordOutdated()
	return d, nil
}

// Inputs has no key before the first deploy, since each plan would make another.
func (u *update) Inputs(context.Context) (engine.Inputs, error) {
	in := engine.Inputs{Key: u.record.Key, Objects: slices.Concat(u.set.Objects, u.set.Stable)}
	in.Rest = map[string]any{"the arguments": u.set.Settings}
	if u.record.parent == nil {
		in.Key = u.Approval.Key
	}
	return in, nil
}

// readObjects starts from the source's documents, and the objects as they are now.
func (u *update) readObjects(ctx context.Context) error {
	s := u.source
	u.set, u.config, u.desired.Objects = snapshot{Settings: s.Settings, Set: s.Hooks}, kapp.Config{}, nil
	u.desired.Options = engine.Options{Force: s.Force, Replace: s.Replace, Ignore: s.Ignore, Admit: u.admit}
	objects, err := u.takeConfigs(s.Documents)
	if err != nil {
		return err
	}
	opts := engine.Options{Namespace: u.Namespace, Manager: u.manager(), Ignore: s.Ignore}
	opts.Earlier.Hooks = s.Hooks.Hooks // which may bring a CRD
	objects, err = u.Read(ctx, objects, opts)
	for _, o := range objects {
		u.set.Objects = append(u.set.Objects, o.Desired)
		o.Desired, o.Ambiguities = o.Desired.Copy(), nil
		u.desired.Objects = append(u.desired.Objects, &deploy.Object{Object: o})
	}
	return err
}

// takeConfigs reads kapp's Config documents, and returns the objects that are for the cluster.
func (u *update) takeConfigs(documents []manifest.Document) (objects []engine.Object, err error) {
	for _, o := range engine.FromDocuments(documents) {
		if err := u.config.Read(o.Desired, func(message string) { u.Warn(o.Origin + ": " + message) }); err != nil {
			return nil, fmt.Errorf("%s: %w", o.Origin, err)
		}
		if kapp.IsConfig(o.Desired) {
			u.set.Objects = append(u.set.Objects, o.Desired)
		} else {
			objects = append(objects, o)
		}
	}
	if objects == nil && !u.source.AllowEmpty {
		return nil, errors.New("the source holds no objects, and to deploy it would delete all of the app's objects; " +
			"set allow_empty: true if that is meant")
	}
	u.hide(u.record.Masks.With(u.config.DiffMaskRules))
	return objects, nil
}

// describeRevision works out which set this is, whether it may be deployed, and which of its hooks are due.
func (u *update) describeRevision(ctx context.Context) error {
	r, d, hashes := u.record, u.desired, []string{}
	for _, o := range slices.Concat(u.set.Objects, u.set.Stable) {
		hashes = append(hashes, r.hash(o))
	}
	u.digest = r.hash(slices.Sorted(slices.Values(hashes)))
	d.Number, d.Digest = r.Revisions.Latest().Number+1, u.digest
	d.Hooks, d.HookTool, d.Operation = u.set.Hooks, u.set.Tool, u.operation()
	d.Resumes = d.Operation == hook.Install &&
		slices.ContainsFunc(d.Objects, func(o *deploy.Object) bool { return u.owns(o.Live) && !o.IsFoundation() })
	switch err := u.readPrevious(ctx); {
	case err != nil:
		return err
	case u.isRejected() && !u.RetryFailed && u.goal.Restores == 0:
		return deploy.Rejection{Subject: "This source", Revision: *r.Rejected, OwesRollback: r.owesRollback()}
	case r.parent == nil || r.Deleted || r.Group == u.group() || u.TakeOver:
		return nil
	case r.Group == "":
		return engine.BelongsTo("no group")
	default:
		return engine.BelongsTo("the group " + r.Group)
	}
}

// operation goes by the set alone, so that a repair of drift runs no hook.
func (u *update) operation() hook.Operation {
	history := u.record.Revisions
	good := history.LastGood()
	isOtherSet := func(r deploy.Revision) bool { return r.Number >= good.Number && r.Digest != u.digest }
	switch {
	// A set that has lost its hooks is stored anew too, or a deletion would still run them.
	case u.set.Stable == nil && history.Latest().Hooks == 0:
		return ""
	case good.Number == 0:
		return hook.Install
	case !slices.ContainsFunc(history, isOtherSet):
		return ""
	case u.goal.Restores != 0:
		return hook.Rollback
	default:
		return hook.Upgrade
	}
}

// isRecordOutdated reports whether the deploy is worth a revision even if it changes no object.
func (u *update) isRecordOutdated() bool {
	r, latest := u.record, u.record.Revisions.Latest()
	isSameSet := latest.Digest == u.digest && (latest.Outcome == deploy.Succeeded || latest.Outcome == deploy.Failed)
	// Healing goes by the stored set, and so has to learn of an annotation that says to leave an object alone.
	isLeftAlone := func(o *deploy.Object) bool { return !o.Writes() }
	isWorthStoring := latest.Outcome != deploy.Succeeded || u.goal.Restores != 0 ||
		slices.ContainsFunc(u.desired.Objects, isLeftAlone)
	return r.Removing || !isSameSet && isWorthStoring ||
		len(u.desired.Objects) != latest.Objects || slices.ContainsFunc(u.desired.Objects, u.isMemberOutdated) ||
		!maps.Equal(u.source.Versions, latest.Versions) || u.group() != r.Group ||
		len(r.Masks.With(u.config.DiffMaskRules)) != len(r.Masks)
}

func (u *update) isMemberOutdated(o *deploy.Object) bool {
	m, isKnown := u.known[o.Desired.Ref().Identity()]
	if !u.owns(o.Live) {
		return !isKnown && o.Member.Run != nil
	}
	return !isKnown || m.UID != o.Live.UID() || m.Keep != o.Member.Keep
}
