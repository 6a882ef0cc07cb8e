package app

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/hook"
)

// The history keeps each Secret in that Secret's own namespace,
// so that it shows no value to anyone who could not read it there.

// A pointer leads from a set to its Secrets in one other namespace.
type pointer struct {
	// Prefix is that of their parts.
	Prefix string `json:"prefix"`
	// Hash keeps whoever can write in that namespace from choosing what a rollback applies.
	Hash string `json:"hash"`
}

// namespaceSecrets are the Secrets of a set in one other namespace, in the set's order.
type namespaceSecrets struct {
	at      parts
	secrets []object.Object
}

func (a App) isSecretOfOtherNamespace(o object.Object) bool {
	ref := o.Ref()
	return ref.GroupKind() == registry.Secret && ref.Namespace != "" && ref.Namespace != a.Namespace
}

// replaceSecrets puts something else in the place of each Secret of another namespace, in copies of the set's lists.
func (a App) replaceSecrets(s *snapshot, replacement func(secret object.Object) object.Object) {
	for _, list := range []*[]object.Object{&s.Objects, &s.Hooks, &s.Stable} {
		*list = slices.Clone(*list)
		for i, o := range *list {
			if a.isSecretOfOtherNamespace(o) {
				(*list)[i] = replacement(o)
			}
		}
	}
}

// split takes the Secrets of other namespaces out of a revision's set.
func (a App) split(record *Record, revision int, s snapshot) (_ snapshot, elsewhere []namespaceSecrets) {
	taken := map[string][]object.Object{}
	a.replaceSecrets(&s, func(secret object.Object) object.Object {
		taken[secret.Ref().Namespace] = append(taken[secret.Ref().Namespace], secret)
		return hook.WithEventsOf(secret, secret.Ref().Object())
	})
	s.Elsewhere = map[string]pointer{}
	for _, namespace := range slices.Sorted(maps.Keys(taken)) {
		to := pointer{secretsPrefix + record.hash([]any{a.String(), revision}), record.hash(taken[namespace])}
		s.Elsewhere[namespace] = to
		elsewhere = append(elsewhere, namespaceSecrets{parts{namespace, to.Prefix}, taken[namespace]})
	}
	return s, elsewhere
}

func (a App) storeSecrets(ctx context.Context, in namespaceSecrets) error {
	return a.writeParts(ctx, in.at, in.secrets, 0)
}

// restoreSecrets undoes split.
func (a App) restoreSecrets(ctx context.Context, record *Record, s *snapshot) error {
	found := map[string][]object.Object{}
	for namespace, to := range s.Elsewhere {
		var secrets []object.Object
		switch err := a.readParts(ctx, parts{namespace, to.Prefix}, &secrets); {
		case errors.Is(err, kube.ErrAbsent):
			return fmt.Errorf("the values of its Secrets in the namespace '%s' were kept there, and are gone; "+
				"deploy from its source instead", namespace)
		case err != nil:
			return err
		case record.hash(secrets) != to.Hash:
			return fmt.Errorf("the stored values of its Secrets in the namespace '%s' have been altered", namespace)
		}
		found[namespace] = secrets
	}
	a.replaceSecrets(s, func(secret object.Object) object.Object {
		if left := found[secret.Ref().Namespace]; len(left) > 0 { // a set of format 1 has the Secret itself
			secret, found[secret.Ref().Namespace] = left[0], left[1:]
		}
		return secret
	})
	return nil
}

// dropSecrets deletes what a revision's set has in other namespaces. The rights to one may have gone with it.
func (a App) dropSecrets(ctx context.Context, revision int) error {
	set, err := a.loadSet(ctx, revision)
	if kube.IsOutage(err) {
		return err
	}
	for namespace, to := range set.Elsewhere {
		if err := a.deleteParts(ctx, parts{namespace, to.Prefix}); apierrors.IsForbidden(err) {
			a.Warn(err.Error())
		} else if err != nil {
			return err
		}
	}
	return nil
}

// migrate splits the sets of format 1. What it cannot do is left to the next deploy.
func (a App) migrate(ctx context.Context, r *Record) {
	var err error
	for i := 0; r.Migrating && i < len(r.Revisions); i++ {
		err = errors.Join(err, a.migrateSet(ctx, r, r.Revisions[i].Number))
	}
	r.Migrating = err != nil
	if err != nil {
		a.Warn("the app's history still holds Secrets of other namespaces: " + err.Error())
	}
}

// migrateSet lets the values of a namespace that is gone go with it, as they would have.
func (a App) migrateSet(ctx context.Context, r *Record, revision int) error {
	at := a.setParts(revision)
	first, err := a.Client.Find(ctx, kube.Secrets, at.ref(1))
	if first == nil {
		return err
	}
	old, err := a.loadSet(ctx, revision)
	if err != nil {
		return err
	}
	from, to := laterParts(first)
	set, elsewhere := a.split(r, revision, old)
	if old.Elsewhere != nil || elsewhere == nil {
		return a.deleteRange(ctx, at, 2, from-1) // which a killed run may have left
	}
	for _, each := range elsewhere {
		if err := a.storeSecrets(ctx, each); err != nil && !apierrors.IsNotFound(err) {
			return err
		}
	}
	if err := a.storeSet(ctx, revision, set, to-1); err != nil {
		return err
	}
	return a.deleteRange(ctx, at, from, to)
}
