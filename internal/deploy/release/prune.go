package release

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy/lease"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy/prune"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/owner"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/manifest"
)

// A pruning is one pass over the objects that a release no longer wants.
type pruning struct {
	Release
	record *record
	// leavers are the objects of earlier revisions. Those that the record has retained are added.
	leavers []manifest.Document
	// staying are the objects that the release still wants.
	staying engine.Report
	// restores is the revision that a rollback returns to, or 0.
	restores int
	rules    prune.Rules
}

func (r Release) newPruning(rec *record, leavers []manifest.Document, staying engine.Report) pruning {
	rules := prune.Rules{Client: r.Client, Foresight: r.Engine.Predictions, Self: r.String(), PruneData: r.PruneData}
	return pruning{Release: r, record: rec, leavers: leavers, staying: staying, rules: rules}
}

// decide reads the objects anew. It also returns all that it has considered.
func (p pruning) decide(ctx context.Context) (d prune.Decision, found engine.Report, err error) {
	if found, err = engine.Find(ctx, p.Client, slices.Concat(p.leavers, p.record.retained()), p.engine()); err != nil {
		return d, nil, err
	}
	uids := map[string]bool{}
	p.rules.Staying = map[object.Ref]bool{}
	for _, change := range p.staying {
		p.rules.Staying[change.Ref.Identity()], uids[change.Live.UID()] = true, true // which may be reached by another API group
	}
	found = slices.DeleteFunc(found, func(change engine.Change) bool { return p.rules.Staying[change.Ref.Identity()] })
	var candidates []prune.Candidate
	var strangers []string
	for _, change := range found {
		switch live := change.Live; {
		case live == nil || uids[live.UID()]:
		case !p.owns(live) || owner.Holder(live, p.String()) != "":
			p.rules.Staying[change.Ref.Identity()] = true
			strangers = append(strangers, fmt.Sprintf("%s stays: it is not this release's", change.Ref))
		default:
			candidates = append(candidates, prune.Candidate{Change: change, Spared: p.whySpared(change.Ref)})
		}
	}
	d, err = p.rules.Decide(ctx, candidates)
	d.Remarks = slices.Sorted(slices.Values(append(d.Remarks, strangers...)))
	return d, found, err
}

func (p pruning) whySpared(ref object.Ref) string {
	switch {
	case p.isGivenBack(ref):
		return fmt.Sprintf("it was there before revision %d adopted it", p.record.of(ref).Adopted)
	case ref == p.home():
		return "the release itself is in it"
	default:
		return ""
	}
}

// isGivenBack reports an object whose adoption has not succeeded, or is being undone.
func (p pruning) isGivenBack(ref object.Ref) bool {
	f := p.record.of(ref)
	return f.Tentative || p.restores != 0 && f.Adopted > p.restores
}

// run adds what it does to result, and has the record retain what must wait. It does not wait for the deletions.
func (p pruning) run(ctx context.Context, result *Result) error {
	d, found, err := p.decide(ctx)
	if err == nil && d.Delete != nil {
		_, err = p.Waiter.ConfirmSource(ctx)
	}
	if err != nil {
		return err
	}
	// What an earlier pass has said of these objects no longer holds.
	result.Remarks = append(slices.DeleteFunc(result.Remarks, func(remark string) bool {
		return slices.ContainsFunc(found, func(change engine.Change) bool { return strings.HasPrefix(remark, change.Ref.String()+" stays: ") })
	}), d.Remarks...)
	for _, change := range d.Release {
		if !p.isGivenBack(change.Ref) {
			continue // as with Helm it keeps its marks, so that the release can have it again
		}
		if err := p.giveBack(ctx, change); err != nil {
			return err
		}
		result.Released = append(result.Released, change.Ref)
	}
	deleted, err := p.delete(ctx, d.Delete)
	if result.Deleted = append(result.Deleted, deleted...); err != nil {
		return err
	}
	p.note(found, d)
	return p.saveRecord(ctx, p.record)
}

// note forgets all that a decision has dealt with.
func (p pruning) note(found engine.Report, d prune.Decision) {
	for _, change := range found {
		isRetained := slices.ContainsFunc(d.Retain, func(other engine.Change) bool { return other.Ref == change.Ref })
		p.record.set(change.Ref, facts{Retained: isRetained})
	}
}

func (p pruning) giveBack(ctx context.Context, change engine.Change) error {
	if err := lease.Check(ctx); err != nil {
		return err
	}
	patch := object.Object{"metadata": map[string]any{
		"uid":         change.Live.UID(),
		"labels":      map[string]any{managedBy: nil},
		"annotations": map[string]any{owner.ReleaseName: nil, owner.ReleaseNamespace: nil},
	}}
	_, err := p.Client.Merge(ctx, change.Resource, change.Live.Ref(), patch, owner.Update)
	return kube.Explain(change.Ref, "release", err)
}

func (p pruning) delete(ctx context.Context, doomed engine.Report) (engine.Report, error) {
	documents, uids := make([]manifest.Document, len(doomed)), map[string]bool{}
	for i, change := range doomed {
		documents[i], uids[change.Live.UID()] = manifest.FromObject(change.Live).From(change.Origin), true
	}
	opts := p.engine()
	opts.Admit = func(live object.Object, _ *engine.Handling) error {
		if !uids[live.UID()] || !p.owns(live) || len(owner.OtherTrackers(live, p.String())) > 0 {
			return errors.New("it has just been replaced or taken over")
		}
		return nil
	}
	return p.Waiter.Bounded(ctx, func(ctx context.Context) (engine.Report, error) { return engine.Absent(ctx, p.Client, documents, opts) })
}

// finish is run for the last pass, which waits for its own deletions if the call asks for that.
func (p pruning) finish(ctx context.Context, result *Result) error {
	earlier := len(result.Deleted)
	if err := p.run(ctx, result); err != nil {
		return err
	}
	return p.Waiter.Gone(ctx, result.Deleted[earlier:])
}
