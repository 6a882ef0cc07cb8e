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
	heir := a
	heir.Name = name
	if _, _, err := a.checkRename(ctx, heir); err != nil || a.Client.IsDryRun() {
		return err
	}
	return a.exclusively(ctx, func(ctx context.Context, _ bool) error {
		return heir.exclusively(ctx, func(ctx context.Context, _ bool) error {
			old, renamed, err := a.checkRename(ctx, heir)
			if err == nil && old.parent != nil {
				renamed, err = a.handOver(ctx, heir, old, renamed)
			}
			if err != nil {
				return err
			}
			renamed.Renaming = nil
			return heir.save(ctx, renamed)
		})
	})
}

func (a App) checkRename(ctx context.Context, heir App) (old, renamed *Record, err error) {
	if old, err = a.load(ctx); err != nil {
		return nil, nil, err
	}
	if renamed, err = heir.load(ctx); err != nil {
		return nil, nil, err
	}
	switch names := []string{a.Name, heir.Name}; {
	case slices.Equal(renamed.Renaming, names):
	case old.parent == nil:
		err = a.absent()
	case renamed.parent != nil:
		err = fmt.Errorf("app %s already exists", heir.ID)
	case !slices.Equal(old.Renaming, names):
		_, err = a.loadSettled(ctx)
	}
	return old, renamed, err
}

// handOver returns the heir's record, once the old one is gone.
func (a App) handOver(ctx context.Context, heir App, old, renamed *Record) (*Record, error) {
	old.Renaming = []string{a.Name, heir.Name}
	if err := a.save(ctx, old); err != nil {
		return nil, err
	}
	copied := *old
	if copied.parent = renamed.parent; !strings.HasPrefix(heir.Name, old.Group+"-") {
		copied.Group = ""
	}
	if err := heir.save(ctx, &copied); err != nil {
		return nil, err
	}
	for _, revision := range old.Revisions {
		set, err := a.loadSet(ctx, revision.Number)
		if err == nil {
			err = heir.storeSet(ctx, revision.Number, set, 0)
		}
		if err != nil && !errors.Is(err, kube.ErrAbsent) { // it is copied already, or was never stored
			return nil, err
		}
	}
	found, err := a.find(ctx, old.Members)
	for _, change := range found {
		if err == nil && (a.owns(change.Live) || heir.owns(change.Live)) {
			err = kube.Explain(change.Ref, "relabel", a.bequeath(ctx, heir, change))
		}
	}
	if err == nil {
		err = a.dropSets(ctx, nil, false) // the heir has the Secrets in other namespaces now
	}
	if err == nil {
		_, err = a.Client.Delete(ctx, kube.Secrets, old.parent, kube.DeleteOptions{})
	}
	return &copied, err
}

// bequeath takes two writes, since the server gives a changed label to whoever changed it.
func (a App) bequeath(ctx context.Context, heir App, change engine.Change) error {
	relabel := object.Object{"metadata": map[string]any{"uid": change.Live.UID(), "labels": map[string]any{owner.PartOf: heir.label()}}}
	if _, err := a.Client.Merge(ctx, change.Resource, change.Live.Ref(), relabel, owner.Update); err != nil {
		return err
	}
	return engine.TransferFields(ctx, a.Client, change.Resource, change.Live.Ref(), a.manager(), heir.manager())
}
