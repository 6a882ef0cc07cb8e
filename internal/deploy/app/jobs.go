package app

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/kapp"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/status/ready"
)

// A run is what became of a Job, which its time to live may have removed since.
type run struct {
	Hash   string `json:"hash"`
	Failed bool   `json:"failed,omitempty"`
	// Unknown says that it may have started, and was not seen to end.
	Unknown bool `json:"unknown,omitempty"`
}

func (r *run) hasSucceeded() bool { return r != nil && !r.Failed && !r.Unknown }

func (p *plan) handleJob(e *entry) error {
	if !kapp.Versioned.In(e.desired) {
		e.desired.Set(p.hashManifest(e.desired), "metadata", "annotations", manifestHash)
	}
	hash, earlier := hashOf(e.desired), e.member.Run
	e.handling.Replace, e.handling.Retry = true, p.RetryFailed
	// Under another record's key, the same manifest has another hash.
	if _, isKnown := p.known[e.ref().Identity()]; isKnown && p.owns(e.live) && hashOf(e.live) != hash {
		e.handling.ReplaceOnChange = "its manifest has changed"
	}
	if earlier != nil && earlier.Hash == hash && e.live.Terminating() && hashOf(e.live) == hash && earlier.Unknown {
		earlier = runOf(e.live)
		e.member.Run = earlier
	}
	hasExpired := (e.live == nil || e.live.Terminating()) && ready.Expires(e.desired)
	switch {
	case !hasExpired || earlier == nil || earlier.Hash != hash || !earlier.hasSucceeded() && p.RetryFailed:
	case earlier.Failed:
		return errors.New("it failed, and its time to live has removed it; change it, or set retry_failed: true to run it again")
	case earlier.Unknown && p.restores == 0:
		return errors.New("its outcome is unknown, since its time to live has removed it before any run saw it end; " +
			"change or drop it, or set retry_failed: true to run it again")
	case earlier.Unknown: // which must not stand in the way of a rollback
		p.Engine.Warn(fmt.Sprintf("%s is not run again, although its outcome is unknown", e.ref()))
		fallthrough
	default:
		e.handling.Leave = true
	}
	return nil
}

// runOf returns what a Job shows of its outcome.
func runOf(job object.Object) *run {
	lack, failure := ready.Check(job)
	return &run{Hash: hashOf(job), Failed: failure != nil, Unknown: lack != "" && failure == nil}
}

// noteStarting records the Jobs that are about to be made and will expire, so that a run that is killed does not lose them.
func (p *plan) noteStarting(ctx context.Context, stage engine.Report) error {
	var hasAny bool
	for _, change := range stage {
		if !ready.Expires(change.Desired) || change.Action != engine.Create && change.Action != engine.Replace {
			continue
		}
		if i := slices.IndexFunc(p.record.Members, func(m Member) bool { return m.ref() == change.Ref }); i >= 0 {
			p.record.Members[i].Run, hasAny = &run{Hash: hashOf(change.Desired), Unknown: true}, true
		}
	}
	if !hasAny {
		return nil
	}
	return p.save(ctx, p.record)
}

// runAfter returns what is known of a member's Job after a deploy, which has made or tried a change to it.
func (p *plan) runAfter(change engine.Change, m Member) *run {
	hash := hashOf(change.Desired)
	switch {
	case change.Ref.GroupKind() != registry.Job || hash == "" || errors.Is(change.Err, kube.ErrOutcomeUnknown):
		return m.Run
	case hashOf(change.Result) == hash && (change.Done || change.Action == engine.Unchanged):
		return runOf(change.Result)
	case change.Action == engine.Unchanged:
		return m.Run
	default: // it was not made after all
		return p.known[change.Ref.Identity()].Run
	}
}

// hasOutcomeToRecord reports a Job whose time to live would erase an end that the record lacks, or that the call is about to wait for.
func (p *plan) hasOutcomeToRecord(recorded *run, live object.Object) bool {
	if recorded == nil || recorded.Hash != hashOf(live) || !ready.Expires(live) {
		return false
	}
	if now := runOf(live); !now.Unknown {
		return *now != *recorded
	}
	policy, _ := ready.PolicyOf(live) // the wait reports what is malformed
	return recorded.Unknown && p.Waiter.Waits() && !policy.Skip
}
