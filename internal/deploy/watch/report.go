package watch

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine"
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

// signaturesOf is made of no secret value. A Secret that has been edited again is known by its version.
func signaturesOf(d engine.Drift) (signatures []string) {
	if d.Action != engine.Unchanged {
		text := d.Action.String() + d.Diff
		if d.HasHiddenChange() {
			text += d.Live.Version()
		}
		signatures = append(signatures, fmt.Sprintf("%.8x", sha256.Sum256([]byte(text))))
	}
	for _, field := range d.ManualFields {
		signatures = append(signatures, field.Field)
	}
	return signatures
}

// reportDrift sends an event if there is a difference that none has told of.
func (l *look) reportDrift() error {
	now, isNews := map[string][]string{}, false
	for _, d := range l.report.Drifted() {
		key := d.Ref.Key()
		now[key] = signaturesOf(d)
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
