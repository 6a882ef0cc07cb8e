package engine

import (
	"context"
	"errors"
	"fmt"
	"maps"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/diff"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/owner"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry/annotation"
)

// maxReads bounds how often an object that others keep changing is planned anew.
const maxReads = 8

var errTerminating = errors.New("it is being deleted, and cannot be applied until it is gone")

// planIfAllowed is plan, with what holds for any change that comes of it.
func (s *set) planIfAllowed(ctx context.Context, it *item) error {
	if err := s.plan(ctx, it); err != nil {
		return err
	}
	if err := s.refuseEmptying(it); err != nil {
		return err
	}
	s.warnOfUndeclaredContainers(it)
	return s.checkSuspension(ctx, it, it.Action)
}

// plan decides what to do about an object that has been read. A difference counts only if
// the dry run saw the same version, or another writer's change would be reported as ours.
func (s *set) plan(ctx context.Context, it *item) error {
	if it.terminating != nil {
		it.Live = nil
		return errTerminating
	}
	if it.Live != nil && s.predicted.deletionOf(it) != nil {
		it.Live = nil
		if s.Part != nil {
			return fmt.Errorf("%w, as %w", kube.ErrAbsent, errDeletedFirst)
		}
		return errDeletedFirst
	}
	for attempt := 1; ; attempt++ {
		it.Action, it.Diff, it.Result, it.body, it.handover = Unchanged, "", nil, nil, nil
		it.Recreates, it.KeptSizes, it.growth = false, nil, claimSizes{}
		it.isMigrating, it.hasLostVersions, it.duplicates, it.skipsApply = false, false, nil, false
		err := s.compare(ctx, it)
		if MayHaveLostVersions(err) && it.Live != nil {
			it.hasLostVersions, it.duplicates = true, nil
			err = s.compare(ctx, it)
		}
		if err == nil && len(it.growth) > 0 && !it.isInterrupted && !it.IsUnchecked {
			err = s.planExpansion(ctx, it)
		}
		if err == nil {
			err = s.planManualRemoval(ctx, it)
		}
		if it.IsOfHelm3 && it.isLenient && it.Live != nil && isSchemaError(err) {
			s.Warn(fmt.Sprintf("%s (%s) cannot be checked for drift: %s", it.Ref, it.Origin, it.describeError(err)))
			it.Result, err = it.Live, nil
		}
		isCurrent := it.Result == nil || it.Result.Version() == it.Live.Version() || err == nil && it.body == nil
		if isCurrent || attempt == maxReads {
			return err
		}
		if err := s.get(ctx, it); err != nil {
			return err
		}
	}
}

func (s *set) compare(ctx context.Context, it *item) error {
	if s.FollowsFlux {
		if warning := it.FollowFlux(); warning != "" {
			s.Warn(warning)
		}
	}
	if !it.Writes() {
		it.Result = it.Live
		if it.Live == nil && it.Expect {
			it.body = it.Desired
		}
		return nil
	}
	if err := s.readSaved(ctx, it); err != nil {
		return err
	}
	switch err := s.admit(it); {
	case err != nil:
		return err
	case it.Live == nil && s.Part != nil:
		return kube.ErrAbsent
	case it.Live.Terminating() && s.Part == nil:
		return errTerminating
	}
	before, err := it.writer().Read(it.Live)
	if err != nil {
		return err
	}
	before, it.isMigrating = before.Migrated(s.migrationOf(it))
	if err := s.refuseMissing(it); err != nil {
		return err
	}
	body, before := s.bodyOf(it, before.AsPart(s.Part))
	if err := s.leaveReplicas(ctx, it, body, before); err != nil {
		return err
	}
	if it.Ref.GroupKind() == registry.NetworkPolicy {
		if err := derivePolicyTypes(body, it.Live, before); err != nil {
			return err
		}
		s.dropIgnored(body, before)
	}
	switch err := s.keepLiveSizes(it, body); {
	case err != nil:
		return it.explainInterrupted(err)
	case it.isInterrupted:
		return s.planResumption(ctx, it, body)
	case it.isDueForRetry() && s.Part == nil:
		if it.IsFromChart {
			if _, err := s.dryRun(ctx, it, body); IsUnfitForApply(err) {
				return err
			}
		}
		return s.planReplacement(ctx, it, body, "it has failed")
	case it.Live != nil && !it.isMigrating && it.writer() == s.Manager && before.IsUpToDate(body) &&
		it.unwantedKeys(it.Live, body) == nil:
		it.Result = it.Live
		return nil
	default:
		return s.planByDryRun(ctx, it, body, before)
	}
}

// planByDryRun lets the server say what would change.
func (s *set) planByDryRun(ctx context.Context, it *item, body object.Object, before owner.ManagedFields) error {
	if it.IsUnchecked {
		return s.planLocally(it, body, before)
	}
	conflicts, err := s.dryRun(ctx, it, body)
	switch {
	case s.mayDoWithout(err):
		it.IsUnchecked = true
		return s.planLocally(it, body, before)
	case IsUnfitForApply(err) || isSchemaError(err) && !it.hasLostVersions || kube.IsOutage(err):
	// The apply has lacked the duplicates, which is a change that an immutable template refuses.
	case it.isMigrating, it.duplicates != nil && it.Live != nil && apierrors.IsInvalid(err):
		conflicts, err = s.dryRunByPatch(ctx, it, body, before)
	case it.duplicates != nil && err == nil:
		err = s.dryRunDuplicates(ctx, it, body)
	case it.leavesRollingUpdate(body):
		before, err = s.dryRunStrategyChange(ctx, it, body, before, err)
	}
	if why := immutableFields(err); why != "" && it.Live != nil {
		if s.planWithPlaceholdersFilled(ctx, it, body, before) {
			return nil
		}
		return s.planImmutable(ctx, it, body, before, why, conflicts)
	}
	if err != nil {
		return err
	}
	if it.Live == nil {
		it.Action, it.body = Create, body
		return nil
	}
	if err := s.dryRunRemoval(ctx, it, body); err != nil {
		return err
	}
	if before.InheritsFromUpdate() {
		before = before.WithDefaultsOf(s.withDefaults(ctx, it, body))
	}
	err = s.planUpdate(it, body, before, conflicts)
	if err != nil || it.Action != Update || it.ReplaceOnChange == "" || it.whyIrreplaceable(body, before) != "" {
		return err
	}
	return s.planReplacement(ctx, it, body, it.ReplaceOnChange+"\n"+it.Diff)
}

// withDefaults returns body with the server's defaults and nothing else. It is nil
// if body is not a whole object, or cannot replace the live one.
func (s *set) withDefaults(ctx context.Context, it *item, body object.Object) object.Object {
	body = body.Copy()
	body.Set(it.Live.Version(), "metadata", "resourceVersion")
	result, _ := s.Client.DryRun().Replace(ctx, it.Resource, body, string(s.Manager))
	return result
}

// dryRun puts the result of a dry run in it.Result. If there are conflicts it
// returns their fields, and the result is that of forcing them.
func (s *set) dryRun(ctx context.Context, it *item, body object.Object) (conflicts []string, err error) {
	dry, opts := s.Client.DryRun(), s.applyOptions(it)
	for isDue := true; isDue; isDue = s.tolerate(it, body, err) {
		it.Result, err = dry.Apply(ctx, it.Resource, it.withoutDuplicates(body), opts)
	}
	if conflicts = kube.Conflicts(err); conflicts == nil {
		return nil, err
	}
	opts.Force = true
	it.Result, err = dry.Apply(ctx, it.Resource, it.withoutDuplicates(body), opts)
	return conflicts, err
}

func (s *set) planUpdate(it *item, body object.Object, before owner.ManagedFields, conflicts []string) error {
	won, lost := before.ResolveConflicts(conflicts, body, it.Result)
	if lost != nil {
		return s.ConflictError(lost)
	}
	it.noteUpdate()
	if it.isMigrating || it.duplicates != nil { // so the result is that of a patch, and has other owners
		if it.Action == Update || it.isMigrating {
			it.body = body
		}
		return nil
	}
	after, err := it.writer().Read(it.Result)
	if err != nil {
		return err
	}
	after = after.WithoutResolved(conflicts, body)
	if it.handover, err = before.Handover(after, won); err != nil {
		return err
	}
	// A change of ownership alone is written too, but is no change to report.
	if it.Action == Update || !it.OnlyOnDrift && !before.OwnsSameAs(after) || it.writer() != s.Manager {
		it.body = body
	}
	for _, kept := range before.KeptByOthers(after) {
		s.warn(it, kept.String()+" too, so it stays although it is no longer declared; "+
			"if it is not wanted, delete it by hand")
	}
	return nil
}

func (s *set) applyOptions(it *item) kube.ApplyOptions {
	force := s.Force || it.Force || annotation.PulumiPatchForce.Has(it.Desired, "true")
	return kube.ApplyOptions{Manager: string(it.writer()), Force: force}
}

// noteUpdate makes the item an Update if its Result differs from the live object.
func (it *item) noteUpdate() {
	it.Diff = diff.Objects(ContentOf(it.Resource, it.Live), ContentOf(it.Resource, it.Result), it.secrets)
	if it.Diff != "" {
		it.Action = Update
	}
}

// ContentOf returns the part of an object that an apply can change.
func ContentOf(resource kube.Resource, o object.Object) object.Object {
	if o == nil {
		return nil
	}
	o = maps.Clone(o)
	o["metadata"] = maps.Clone(o.Map("metadata"))
	o.DropServerFields()
	if resource.HasStatus {
		delete(o, "status")
	}
	return o
}
