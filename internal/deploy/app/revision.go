package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy/podlogs"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
)

// maxReason bounds what the record keeps of a failure.
const maxReason = 4000

// carry writes a plan as a new revision. The Lease is held.
func (p *plan) carry(ctx context.Context) (result Result, err error) {
	if !p.hasWork() && p.isLatest() && p.record.Latest().Outcome == Succeeded {
		return p.look(ctx)
	}
	result.Remarks = p.interruption()
	if err := p.begin(ctx); err != nil {
		return result, err
	}
	result.Revision = p.record.Latest().Number
	err = p.rollOutAmidHooks(ctx, &result)
	p.noteResults(result.Applied, err == nil)
	mustRollBack := err != nil && p.wouldRollBack()
	if err == nil {
		err = p.prune(ctx, &result)
	}
	if ctx.Err() != nil { // the Lease may be another's, and so the record
		return result, errors.Join(err, context.Cause(ctx))
	}
	if failed := p.end(ctx, err, mustRollBack); failed != nil {
		return result, errors.Join(err, failed)
	}
	if mustRollBack {
		err = p.rollBackAfter(ctx, p.Request, &result, err)
	}
	return result, err
}

func (p *plan) interruption() []string {
	if latest := p.record.Latest(); latest.Outcome == Deploying {
		return []string{fmt.Sprintf("Revision %d did not end, so a new one takes its place", latest.Number)}
	}
	return nil
}

// begin widens the record to all that may be written, so that a run that is killed leaves nothing untracked.
func (p *plan) begin(ctx context.Context) error {
	r := p.record
	number := r.Latest().Number + 1
	p.enlist(number)
	r.Group, r.Deleting, r.Deleted = p.group(r), false, false
	if r.Latest().Outcome == Deploying {
		r.Revisions[len(r.Revisions)-1].Outcome = Interrupted
	}
	r.Limit, r.Masks = cmp.Or(p.HistoryLimit, r.Limit), r.Masks.With(p.config.DiffMaskRules)
	revision := Revision{
		Number: number, Time: time.Now().UTC().Truncate(time.Second), Outcome: Deploying, Actor: p.Actor,
		Restores: p.restores, Objects: len(p.entries), Hooks: len(p.Hooks.Steady), Digest: p.digest, Versions: p.Versions,
	}
	r.Revisions = append(r.Revisions, revision)
	if err := p.save(ctx, r); err != nil {
		return err
	}
	if err := p.storeSource(ctx, number); err != nil {
		return errors.Join(err, p.end(ctx, err, false))
	}
	return nil
}

// enlist makes members of the set's objects, as the plan has found them.
func (p *plan) enlist(revision int) {
	inSet := map[object.Ref]bool{}
	var members []Member
	for i, e := range p.entries {
		change := p.forecast[i]
		e.member.UID = change.Live.UID()
		if change.Action == engine.Replace || change.Awaits != nil {
			e.member.UID = ""
		}
		if change.Live == nil {
			e.member.Adopted, e.member.Tentative = 0, false
		} else if !p.owns(change.Live) {
			e.member.Adopted, e.member.Tentative = revision, true
		}
		if inSet[e.ref().Identity()] = true; p.isMember(e) {
			members = append(members, e.member)
		}
	}
	p.record.forget(inSet)
	p.record.Members = append(members, p.record.Members...)
}

func (p *plan) rollOut(ctx context.Context) (engine.Report, error) {
	desired := make([]object.Object, len(p.entries))
	for i, e := range p.entries {
		desired[i] = e.desired
	}
	defer podlogs.Start(ctx, p.Client, desired, podlogs.Options{Warn: p.Engine.Warn, Show: p.Logs})()
	report, err := p.Waiter.Bounded(ctx, p.writes.Execute)
	if err != nil {
		return report, err
	}
	awaited := p.awaited(report)
	err = p.Waiter.Ready(ctx, awaited)
	lastSeen := map[object.Ref]object.Object{}
	for _, change := range awaited {
		lastSeen[change.Ref] = change.Result
	}
	for i, change := range report {
		if last := lastSeen[change.Ref]; last != nil {
			report[i].Result = last
		}
	}
	return report, err
}

// noteResults tells the record which objects the app has made, and which Jobs have run.
func (p *plan) noteResults(report engine.Report, hasSucceeded bool) {
	changes := map[object.Ref]engine.Change{}
	for _, change := range report {
		changes[change.Ref.Identity()] = change
	}
	for i, m := range p.record.Members {
		change, isInSet := changes[m.ref().Identity()]
		m.Tentative = m.Tentative && (!hasSucceeded || !isInSet)
		// Any other Result is that of a dry run, with a UID of its own.
		if change.Result != nil && (change.Done || change.Action == engine.Unchanged) {
			m.UID = change.Result.UID()
		}
		m.Run = p.runAfter(change, m)
		p.record.Members[i] = m
	}
}

// prune judges the leavers anew, since the rollout may have taken minutes.
func (p *plan) prune(ctx context.Context, result *Result) error {
	leavers, err := p.findLeavers(ctx, nil)
	if err != nil {
		return err
	}
	result.Remarks = slices.Concat(result.Remarks, leavers.remarks, leavers.strangers)
	if result.Deleted, result.Released, err = p.sweepAway(ctx, leavers); err == nil {
		p.record.forget(leavers.leaving)
	}
	return err
}

func (p *plan) end(ctx context.Context, failure error, isRejected bool) error {
	r := p.record
	revision := &r.Revisions[len(r.Revisions)-1]
	if revision.Outcome = Succeeded; failure != nil {
		revision.Outcome, revision.Reason = Failed, fmt.Sprintf("%.*s", maxReason, p.Client.Secrets().Scrub(failure.Error()))
	}
	if failure == nil {
		r.Masks = p.config.DiffMaskRules
	}
	switch {
	case isRejected:
		r.Rejected = new(*revision)
	case failure == nil && (p.restores == 0 || r.Rejected != nil && r.Rejected.Digest == p.digest):
		r.Rejected = nil
	}
	revision.Reason, _, _ = strings.Cut(revision.Reason, "\n")
	r.trim()
	p.storeLate(ctx)
	p.migrate(ctx, r)
	if err := p.save(ctx, r); err != nil {
		return err
	}
	// What is left over does no harm, and goes with the next revision.
	if err := p.dropSets(ctx, r.Revisions, true); err != nil {
		p.Engine.Warn(err.Error())
	}
	return nil
}
