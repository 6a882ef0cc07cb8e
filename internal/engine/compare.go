package engine

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"strings"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/diff"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/owner"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
)

// rereads bounds how often an object that others keep changing is planned anew.
const rereads = 8

var errTerminating = errors.New("it is being deleted, and cannot be applied until it is gone")

// plan decides what to do about an object that has been read. A difference
// counts only if the dry run saw the same version, or another writer's change
// would be reported as ours.
func (s *set) plan(ctx context.Context, it *item) error {
	if it.live != nil && s.foreseen.deletionOf(it) != nil {
		if it.live = nil; s.Part != nil {
			return fmt.Errorf("%w, as %w", kube.ErrAbsent, errDeletedFirst)
		}
		return errDeletedFirst
	}
	for attempt := 1; ; attempt++ {
		it.Action, it.Diff, it.Result, it.body, it.handover = Unchanged, "", nil, nil, nil
		err := s.compare(ctx, it)
		settled := it.Result == nil || it.Result.Version() == it.live.Version() || err == nil && it.body == nil
		if settled || attempt == rereads {
			return err
		}
		if err := s.get(ctx, it); err != nil {
			return err
		}
	}
}

func (s *set) compare(ctx context.Context, it *item) error {
	if !it.handling.Writes() {
		if it.Result = it.live; it.live == nil && it.handling.Expect {
			it.body = it.Desired
		}
		return nil
	}
	if err := s.admit(it); err != nil {
		return err
	}
	if it.live == nil && s.Part != nil {
		return kube.ErrAbsent
	}
	if it.live.Terminating() && s.Part == nil {
		return errTerminating
	}
	if err := s.refuseMissing(it); err != nil {
		return err
	}
	before, err := it.writer().Read(it.live)
	if err != nil {
		return err
	}
	body, before := s.bodyOf(it, before.AsPart(s.Part))
	if err := s.leaveCount(ctx, it, body, before); err != nil {
		return err
	}
	if it.Ref.GroupKind() == registry.NetworkPolicy {
		if err := derivePolicyTypes(body, it.live, before); err != nil {
			return err
		}
		s.dropIgnored(body, before)
	}
	if it.isDueForRetry() && s.Part == nil {
		return s.planReplacement(ctx, it, body, "it has failed")
	}
	if it.live != nil && it.writer() == s.Manager && before.Holds(body) && s.strays(it, it.live, body) == nil {
		it.Result = it.live
		return nil
	}
	return s.askServer(ctx, it, body, before)
}

// askServer plans by dry runs.
func (s *set) askServer(ctx context.Context, it *item, body object.Object, before owner.ManagedFields) error {
	conflicts, err := s.preview(ctx, it, body)
	if it.leavesRollingUpdate(body) {
		before, err = s.previewSwitch(ctx, it, body, before, err)
	}
	if why := immutableFields(err); why != "" && it.live != nil {
		return s.planImmutable(ctx, it, body, before, why, conflicts)
	}
	if err != nil {
		return err
	}
	if it.live == nil {
		it.Action, it.body = Create, body
		return nil
	}
	if err := s.previewSweep(ctx, it, body); err != nil {
		return err
	}
	if before.InheritsFromUpdate() {
		before = before.WithDefaultsOf(s.pristine(ctx, it, body))
	}
	if err := s.planUpdate(it, body, before, conflicts); err != nil || it.Action != Update || it.handling.ReplaceOnChange == "" {
		return err
	}
	if s.whyIrreplaceable(it, body, before) != "" {
		return nil
	}
	return s.planReplacement(ctx, it, body, it.handling.ReplaceOnChange+"\n"+it.Diff)
}

// pristine returns body with the server's defaults and nothing else. It is nil
// if body is not a whole object, or cannot replace the live one.
func (s *set) pristine(ctx context.Context, it *item, body object.Object) object.Object {
	body = body.Copy()
	body.Set(it.live.Version(), "metadata", "resourceVersion")
	result, _ := s.client.DryRun().Replace(ctx, it.resource, body, string(s.Manager))
	return result
}

// preview puts the result of a dry run in it.Result. If there are conflicts it
// returns their fields, and the result is that of forcing them.
func (s *set) preview(ctx context.Context, it *item, body object.Object) (conflicts []string, err error) {
	dry, opts := s.client.DryRun(), s.applyOptions(it)
	it.Result, err = dry.Apply(ctx, it.resource, body, opts)
	if conflicts = kube.Conflicts(err); conflicts == nil {
		return nil, err
	}
	opts.Force = true
	it.Result, err = dry.Apply(ctx, it.resource, body, opts)
	return conflicts, err
}

func (s *set) planUpdate(it *item, body object.Object, before owner.ManagedFields, conflicts []string) error {
	won, lost := before.ResolveConflicts(conflicts, body, it.Result)
	if lost != nil {
		return s.ConflictError(lost)
	}
	after, err := it.writer().Read(it.Result)
	if err != nil {
		return err
	}
	after = after.WithoutResolved(conflicts, body)
	if it.handover, err = before.Handover(after, won); err != nil {
		return err
	}
	if it.Diff = s.describe(it, it.Result); it.Diff != "" {
		it.Action = Update
	}
	// A change of ownership alone is written too, but is no change to report.
	if it.Action == Update || !before.OwnsSameAs(after) || it.writer() != s.Manager {
		it.body = body
	}
	for _, kept := range before.KeptByOthers(after) {
		s.warn(it, kept.String()+" too, so it stays although it is no longer declared; if it is not wanted, delete it by hand")
	}
	return nil
}

func (s *set) applyOptions(it *item) kube.ApplyOptions {
	force := s.Force || it.handling.Force || it.Desired.IsAnnotated("pulumi.com/patchForce", "true")
	return kube.ApplyOptions{Manager: string(it.writer()), Force: force}
}

func (s *set) describe(it *item, result object.Object) string {
	return diff.Objects(contentOf(it.resource, it.live), contentOf(it.resource, result), s.client.Secrets())
}

// contentOf returns the part of an object that an apply can change.
func contentOf(resource kube.Resource, o object.Object) object.Object {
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

// ConflictError names the owners, and what can be done.
func (o Options) ConflictError(lost []owner.Conflict) error {
	fields := make([]string, len(lost))
	for i, dispute := range lost {
		fields[i] = dispute.String()
	}
	text := fmt.Sprintf("conflict: %s; set force_conflicts: true to take it", strings.Join(fields, ", "))
	if o.Part == nil {
		text += ", or list it in ignore_fields"
	}
	return errors.New(text)
}
