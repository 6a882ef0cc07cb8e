package engine

import (
	"context"
	"fmt"
	"slices"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/owner"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
)

// The fields that people have added are removed by a patch, after the apply. An apply that took them over and then
// dropped them would also drop what a webhook has put beside them.

// manualFieldsIn returns those of a version of the item's object.
func (s *set) manualFieldsIn(it *item, o object.Object) []owner.ManualField {
	fields, _ := it.writer().Read(o) // the plan reports what is malformed
	return fields.ManualFields(it.Desired, s.Ignore)
}

// findManualFields leaves out what the server would fill in again. With an error, it has had to guess that.
func (s *set) findManualFields(ctx context.Context, it *item) error {
	found := s.manualFieldsIn(it, it.Live)
	if it.ManualFields = nil; found == nil {
		return nil
	}
	patch := it.patchTo(owner.WithoutManual(it.Live, it.Desired, found))
	result, err := s.Client.DryRun().Merge(ctx, it.Resource, it.Ref, patch, string(s.Manager))
	it.ManualFields = slices.DeleteFunc(found, func(f owner.ManualField) bool {
		return err == nil && f.IsAlikeIn(it.Live, result) || err != nil && f.MayBeDefault()
	})
	return s.unlessDenied(it, err)
}

// planManualRemoval adds to the plan of an object that stays.
func (s *set) planManualRemoval(ctx context.Context, it *item) error {
	if it.ManualFields = nil; !s.RemoveManualFields || !it.Writes() || it.Live == nil || it.Result == nil {
		return nil
	}
	if err := s.findManualFields(ctx, it); err != nil {
		return fmt.Errorf("remove the fields that were added by hand: %w", err)
	}
	if len(it.ManualFields) > 0 {
		it.Result = owner.WithoutManual(it.Result, it.Desired, it.ManualFields)
		it.noteUpdate()
		if it.body == nil {
			it.body, it.skipsApply = it.Desired, true
		}
	}
	return nil
}

// removeManualFields removes those of the plan that are still nobody else's.
func (s *set) removeManualFields(ctx context.Context, it *item) error {
	if len(it.ManualFields) == 0 {
		return nil
	}
	isUnplanned := func(f owner.ManualField) bool {
		return !slices.ContainsFunc(it.ManualFields, func(planned owner.ManualField) bool { return planned.Field == f.Field })
	}
	return kube.RetryOnConflict(ctx, func() error {
		live, err := s.Client.Require(ctx, it.Resource, it.Ref)
		if err != nil {
			return err
		}
		rest := owner.WithoutManual(live, it.Desired, slices.DeleteFunc(s.manualFieldsIn(it, live), isUnplanned))
		patch := object.Object(mergePatch(live, rest))
		patch.Set(live.Version(), "metadata", "resourceVersion")
		it.attempted = true
		result, err := s.Client.Merge(ctx, it.Resource, it.Ref, patch, string(s.Manager))
		if err == nil {
			it.noteWritten(result)
		}
		return err
	})
}

// warnOfUndeclaredContainers is for a workload that is being adopted. An apply goes by the names of containers, so
// one that the manifest names differently would run twice.
func (s *set) warnOfUndeclaredContainers(it *item) {
	at := registry.PodSpecOf(it.Live)
	if at == nil || it.Action == Replace || s.Part != nil || !it.Writes() {
		return
	}
	if fields, err := it.writer().Read(it.Live); err != nil || fields.OwnsAny() {
		return
	}
	declared, before := containerNames(it.Desired, at), containerNames(it.Live, at)
	for _, name := range containerNames(it.Result, at) {
		if declared != nil && !slices.Contains(declared, name) && slices.Contains(before, name) {
			s.warn(it, fmt.Sprintf("the container '%s' is not declared, and stays; if it is not wanted, "+
				"remove it by hand or, if kubectl has added it, with remove_manual_fields: true", name))
		}
	}
}

func containerNames(o object.Object, podSpec object.Path) (names []string) {
	spec := object.Object(o.Map(podSpec...))
	for _, container := range slices.Concat(spec.Items("initContainers"), spec.Items("containers")) {
		names = append(names, container.Text("name"))
	}
	return names
}
