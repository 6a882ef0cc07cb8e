package engine

import (
	"context"
	"fmt"

	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/strategicpatch"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/owner"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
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
	case it.TakesOver:
		m.FromHelm = true
	default:
		m.Previous, m.Desired = it.PreviousManifests, it.Desired
	}
	return m
}

func (s *set) isOfRelease() bool { return s.Manager == owner.Helm && s.Owns != nil }

// migrate stores the owners that an object is to have.
func (s *set) migrate(ctx context.Context, it *item) error {
	err := editManagedFields(ctx, s.Client, it.Object, it.writer(), func(f owner.ManagedFields) (object.Object, error) {
		if migrated, isChanged := f.Migrated(s.migrationOf(it)); isChanged {
			return migrated.Patch()
		}
		return nil, nil
	})
	if err != nil {
		return fmt.Errorf("migrate its managedFields: %w", err)
	}
	return nil
}

// dryRunMigrated is dryRun for an object whose owners are still to become those of fields.
func (s *set) dryRunMigrated(
	ctx context.Context, it *item, body object.Object, fields owner.ManagedFields,
) (conflicts []string, err error) {
	live := contentOf(it.Resource, fields.Without(body))
	if it.leavesRollingUpdate(body) {
		delete(live.Map("spec", it.row.Strategy), "rollingUpdate")
	}
	applied, err := merge(live, body)
	if err != nil {
		return nil, err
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
	return mergePatch(contentOf(it.Resource, it.Live), contentOf(it.Resource, target))
}

// merge puts body over live. The lists of a built-in kind are merged by their keys, and any others replaced.
func merge(live, body object.Object) (merged object.Object, err error) {
	model, unknown := scheme.Scheme.New(schema.FromAPIVersionAndKind(live.Ref().APIVersion, live.Ref().Kind))
	original, _ := json.Marshal(live) // both came from JSON
	patch, _ := json.Marshal(body)
	if unknown == nil {
		original, err = strategicpatch.StrategicMergePatch(original, patch, model)
	} else {
		original, err = jsonpatch.MergePatch(original, patch)
	}
	if err == nil {
		err = json.Unmarshal(original, (*map[string]any)(&merged))
	}
	return merged, err
}
