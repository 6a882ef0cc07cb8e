package watch

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/digest"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/status/wait"
)

const (
	// recoveryTime is how long all must stay ready. A Pod that has no probe is ready from each start to the next crash.
	recoveryTime = 10 * time.Second
	// longestProgress is how long an object may be unready even if it seems to make progress.
	longestProgress = 10 * time.Minute
)

// reported is what events have said of a target, and is still true. Objects are known by their keys.
type reported struct {
	// Drift has a signature for each difference of an object.
	Drift   map[string][]string `json:"drift,omitempty"`
	Unready []string            `json:"unready,omitempty"`
}

func decodeReported(text string) (r reported) {
	r.Drift = map[string][]string{}
	_ = json.Unmarshal([]byte(text), &r) // it is empty if nothing was reported
	return r
}

func (r reported) encode() string {
	if len(r.Drift)+len(r.Unready) == 0 {
		return ""
	}
	data, _ := json.Marshal(r) // it has only texts
	return string(data)
}

// signaturesOf has a hash of each field that differs, with its live value. They never leave the minion's memory.
func signaturesOf(d engine.Drift) (declared, manual []string) {
	signature := func(field string, value any) string { return fmt.Sprintf("%.8x", digest.Sum(nil, field, value)) }
	if d.Action != engine.Unchanged {
		declared = []string{d.Action.String()}
	}
	if live, stored := d.Sides(); d.Action == engine.Update {
		object.Compare(live, stored, nil, func(each object.Difference) {
			declared = append(declared, signature(each.Field, each.Before))
		})
	}
	for _, field := range d.ManualFields {
		manual = append(manual, signature(field.Field, field.Value))
	}
	return declared, manual
}

// reportDrift sends an event if there is a difference that none has told of.
func (l *look) reportDrift() error {
	now, isNews := map[string][]string{}, false
	for _, d := range l.report.Drifted() {
		key := d.Ref.Key()
		now[key] = slices.Concat(signaturesOf(d))
		isNews = isNews || slices.ContainsFunc(now[key], func(s string) bool { return !slices.Contains(l.Drift[key], s) })
	}
	if isNews {
		if err := l.send(Event{Type: Drift}); err != nil {
			return err
		}
	}
	l.Drift = now
	return nil
}

// A healthState has the times that decide when a change of health is news.
type healthState struct {
	readySince time.Time
	unready    map[object.Ref]unreadyRecord
}

type unreadyRecord struct {
	// since is when the object became unready, and reasonSince when it got this reason.
	since, reasonSince time.Time
	reason             string
}

func (l *look) reportHealth() error {
	if l.report.Unready == nil {
		return l.reportRecovery()
	}
	earlier, isNews := l.health.unready, false
	l.health = healthState{unready: map[object.Ref]unreadyRecord{}}
	for _, u := range l.report.Unready {
		if slices.Contains(l.Unready, u.Ref.Key()) {
			continue
		}
		record := earlier[u.Ref].updatedBy(u)
		l.health.unready[u.Ref] = record
		if left := l.Grace - time.Since(record.reasonSince); u.State == wait.Failed || left <= 0 {
			isNews = true
		} else {
			l.queue.AddAfter(l.target, left)
		}
	}
	if !isNews {
		return nil
	}
	if err := l.send(Event{Type: Health}); err != nil {
		return err
	}
	for ref := range l.health.unready {
		l.Unready = append(l.Unready, ref.Key())
	}
	return nil
}

// updatedBy takes a new reason for progress, as in a rollout.
func (r unreadyRecord) updatedBy(u deploy.Unready) unreadyRecord {
	reason, _, _ := strings.Cut(u.Message, "\n")
	if r.since.IsZero() {
		r.since = time.Now()
	}
	if r.reasonSince.IsZero() || reason != r.reason && time.Since(r.since) < longestProgress {
		r.reason, r.reasonSince = reason, time.Now()
	}
	return r
}

func (l *look) reportRecovery() error {
	if l.health.unready = nil; l.Unready == nil {
		return nil
	}
	if l.health.readySince.IsZero() {
		l.health.readySince = time.Now()
	}
	if left := min(recoveryTime, l.Grace) - time.Since(l.health.readySince); left > 0 {
		l.queue.AddAfter(l.target, left)
		return nil
	}
	err := l.send(Event{Type: Health})
	if err == nil {
		l.Unready, l.health = nil, healthState{}
	}
	return err
}
