package app

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/owner"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
)

// Rename gives an app another name, and restarts nothing. Until it is done both
// records say so and refuse all else, and it can be run again.
func (a App) Rename(ctx context.Context, name string) error {
	target := a.named(name)
	if _, _, err := a.checkRename(ctx, target); err != nil || a.Client.IsDryRun() {
		return err
	}
	return a.Lifecycle().WithLock(ctx, func(ctx context.Context, _ bool) error {
		return target.Lifecycle().WithLock(ctx, func(ctx context.Context, _ bool) error {
			old, renamed, err := a.checkRename(ctx, target)
			if err == nil && old.parent != nil {
				renamed, err = a.moveTo(ctx, target, old, renamed)
			}
			if err != nil {
				return err
			}
			renamed.Renaming = nil
			return target.save(ctx, renamed)
		})
	})
}

func (a App) checkRename(ctx context.Context, target App) (old, renamed *Record, err error) {
	if old, err = a.load(ctx); err != nil {
		return nil, nil, err
	}
	if renamed, err = target.load(ctx); err != nil {
		return nil, nil, err
	}
	switch names := []string{a.Name, target.Name}; {
	case slices.Equal(renamed.Renaming, names):
	case old.parent == nil:
		err = a.absent()
	case renamed.parent != nil:
		err = fmt.Errorf("app %s already exists", target.ID)
	case old.Suspension != nil:
		err = a.Lifecycle().CheckNotSuspended(old.Suspension)
	case !slices.Equal(old.Renaming, names):
		_, err = a.loadUnlessRenaming(ctx)
	}
	return old, renamed, err
}

// moveTo returns the new name's record, once the old one is gone.
func (a App) moveTo(ctx context.Context, target App, old, renamed *Record) (*Record, error) {
	old.Renaming = []string{a.Name, target.Name}
	if err := a.save(ctx, old); err != nil {
		return nil, err
	}
	copied := *old
	copied.parent = renamed.parent
	if !strings.HasPrefix(target.Name, old.Group+"-") {
		copied.Group = ""
	}
	if err := target.save(ctx, &copied); err != nil {
		return nil, err
	}
	for _, revision := range old.Revisions {
		set, err := a.loadSet(ctx, revision.Number)
		if err == nil {
			err = target.storeSet(ctx, revision.Number, set, 0)
		}
		if err != nil && !errors.Is(err, kube.ErrAbsent) { // it is copied already, or was never stored
			return nil, err
		}
	}
	found, err := a.FindMembers(ctx, old.Members)
	for _, o := range found {
		if err == nil && (a.owns(o.Live) || target.owns(o.Live)) {
			err = kube.Explain(o.Ref, "relabel", a.relabel(ctx, target, o))
		}
	}
	if err == nil {
		err = a.dropSets(ctx, nil, false) // the new name has the Secrets in other namespaces now
	}
	if err == nil {
		_, err = a.Client.Delete(ctx, kube.Secrets, old.parent, kube.DeleteOptions{})
	}
	return &copied, err
}

// relabel takes two writes, since the server gives a changed label to whoever changed it.
func (a App) relabel(ctx context.Context, target App, o engine.Object) error {
	patch := object.Object{"metadata": map[string]any{"uid": o.Live.UID()}}
	patch.Set(target.label(), "metadata", "labels", owner.PartOf)
	if _, err := a.Client.Merge(ctx, o.Resource, o.Live.Ref(), patch, owner.Update); err != nil {
		return err
	}
	return engine.TransferFields(ctx, a.Client, o, a.manager(), target.manager())
}
