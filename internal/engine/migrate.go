package engine

import (
	"context"
	"fmt"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/owner"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
)

// Some objects need their managedFields migrated before an apply: those that Helm has written in other ways, and those
// with an entry of a version that is gone. A dry run cannot do that first, so it is given a patch with the same result.
// Just before such an object is written, it is migrated, and planned again as any other.

// migrationOf returns the one that an object may need.
func (s *set) migrationOf(it *item) owner.Migration {
	m := owner.Migration{Versions: it.hasLostVersions, FromOwnUpdates: it.IsFromChart && !it.IsOfHelm3}
	switch {
	case s.isOfRelease():
		m.FromHelm, m.Previous, m.Desired = !it.IsOfHelm3, it.PreviousManifests, it.Desired
	case it.TakesOver && s.Owns != nil && it.Ref.GroupKind() != registry.Secret:
		m.FromHelm = true
	default: // a manifest may be a part of the object, and a Secret may have keys that the chart has generated
		m.FromHelm, m.Desired = it.TakesOver, it.Desired
	}
	return m
}

func (s *set) isOfRelease() bool { return s.Manager == owner.Helm && s.Owns != nil }

// migrate stores the owners that an object is to have.
func (s *set) migrate(ctx context.Context, it *item) error {
	return Migrate(ctx, s.Client, it.Object, it.writer(), s.migrationOf(it))
}

// Migrate rewrites the managedFields of a live object for a manager.
func Migrate(ctx context.Context, c *kube.Client, o Object, m owner.Manager, migration owner.Migration) error {
	err := editManagedFields(ctx, c, o, m, func(f owner.ManagedFields) (object.Object, error) {
		if migrated, isChanged := f.Migrated(migration); isChanged {
			return migrated.Patch()
		}
		return nil, nil
	})
	if err != nil {
		return fmt.Errorf("migrate its managedFields: %w", err)
	}
	return nil
}

// MayHaveLostVersions reports the error of an apply that the server could not convert to an entry's version.
func MayHaveLostVersions(err error) bool { return isSchemaError(err) && !IsUnfitForApply(err) }

// dryRunByPatch is dryRun for an object that no apply can be tried on as it is. fields are the owners that it is to have.
func (s *set) dryRunByPatch(
	ctx context.Context, it *item, body object.Object, fields owner.ManagedFields,
) (conflicts []string, err error) {
	applied := fields.Applied(it.withoutDuplicates(body))
	it.restoreDuplicates(applied, body)
	if it.leavesRollingUpdate(body) {
		delete(applied.Map("spec", it.row.Strategy), "rollingUpdate")
	}
	owners, err := fields.Patch()
	if err != nil {
		return nil, err
	}
	patch := it.patchTo(applied)
	patch.Set(owners.Get("metadata", "managedFields"), "metadata", "managedFields")
	it.Result, err = s.Client.DryRun().Merge(ctx, it.Resource, it.Ref, patch, string(it.writer()))
	if err == nil && !s.applyOptions(it).Force {
		conflicts = fields.ConflictsIn(body, it.Result)
	}
	return conflicts, err
}

// patchTo returns the merge patch that gives the live object the content of another.
func (it *item) patchTo(target object.Object) object.Object {
	return mergePatch(ContentOf(it.Resource, it.Live), ContentOf(it.Resource, target))
}
