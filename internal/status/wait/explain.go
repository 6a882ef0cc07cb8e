package wait

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/client-go/util/workqueue"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/status/diagnose"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/status/ready"
)

const (
	// diagnosisTime bounds the reads that follow the end of a wait.
	diagnosisTime = 3 * time.Second
	// fewOthers is how many objects are named besides the one that is diagnosed.
	fewOthers = 3
)

// unreadable is a failure of the wait, and not of its object.
type unreadable struct{ error }

func (u unreadable) Unwrap() error { return u.error }

// likeliestCause returns the timed-out goal whose Pods have the worst fault, since the others may be waiting for it.
func (w *waiter) likeliestCause(first *goal) *goal {
	for _, g := range w.pending() {
		if g.isLate(w.Since) && g.worst() > first.worst() {
			first = g
		}
	}
	return first
}

// explain returns the error of a wait that g has made fail.
func (w *waiter) explain(ctx context.Context, g *goal) error {
	if errors.As(g.failure, &unreadable{}) {
		return g.failure
	}
	lines := append([]string{w.headline(g)}, w.diagnosis(ctx, g)...)
	others := slices.DeleteFunc(w.pending(), func(other *goal) bool { return other == g })
	for _, other := range others[:min(len(others), fewOthers)] {
		lines = append(lines, fmt.Sprintf("Still waiting for %s: %s", other.Ref, other.summary()))
	}
	if len(others) > fewOthers {
		lines = append(lines, fmt.Sprintf("Still waiting for %d more", len(others)-fewOthers))
	}
	if g.failure == nil && g.Remedy != "" {
		lines = append(lines, g.Remedy)
	}
	return ready.Reword(g.failure, strings.Join(lines, "\n"))
}

// ending words the failure of an object.
func ending(ref object.Ref, isPaused bool, why string) string {
	if isPaused {
		return fmt.Sprintf("%s is paused: %s", ref, why)
	}
	return fmt.Sprintf("%s failed: %s", ref, why)
}

func (w *waiter) headline(g *goal) string {
	if g.failure != nil {
		return ending(g.Ref, ready.IsPaused(g.failure), g.failure.Error())
	}
	what := g.Ref.String() + " to be ready"
	if g.GoneUID != "" {
		what = g.Ref.String() + " to be deleted"
	}
	text := fmt.Sprintf("Timeout waiting for %s after %gs: %s", cmp.Or(g.Text, what), g.timeout.Seconds(), g.reason)
	const stale = "\n  That may be out of date: "
	if outage := w.client.LastOutage(); outage != nil {
		text += stale + outage.Error()
	} else if f := w.watchers[watchKeyOf(g.Resource, g.Ref.Namespace)]; f != nil && f.readErr != nil {
		text += stale + f.readErr.Error()
	}
	return text
}

// summary is one line on how far a goal has got.
func (g *goal) summary() string {
	switch {
	case g.failure != nil:
		return g.failure.Error()
	case g.reason == "" && g.GoneUID != "":
		return "gone"
	case g.reason == "":
		return "ready"
	case len(g.faults) > 0 && g.worst() > ready.Progressing:
		return g.reason + "; " + diagnose.Causes(g.faults)[0]
	default:
		return g.reason
	}
}

func (w *waiter) diagnosis(ctx context.Context, g *goal) (lines []string) {
	ctx, cancel := context.WithTimeout(ctx, diagnosisTime)
	defer cancel()
	switch {
	case g.live == nil:
	case g.GoneUID != "" || g.live.Terminating() && g.failure == nil:
		lines = diagnose.NotGone(ctx, w.client, g.live)
	default:
		related := diagnose.Related(ctx, w.client, g.live)
		// The fault that ended the wait may not show at this instant.
		if now := related.Faults(g.live); len(now) > 0 && now[0].Severity >= g.worst() {
			g.faults = now
		}
		lines = diagnose.NotReady(ctx, w.client, g.live, related, g.faults)
	}
	for i, line := range lines {
		lines[i] = "  " + line
	}
	return lines
}

// A State is the outcome of one check of an object.
type State string

// The states.
const (
	Ready   State = "ready"
	Waiting State = "waiting"
	Paused  State = "paused"
	Failed  State = "failed"
	Absent  State = "absent"
)

// OrWorse returns the worse of two.
func (s State) OrWorse(other State) State {
	bestFirst := []State{Ready, Waiting, Paused, Absent, Failed}
	return bestFirst[max(slices.Index(bestFirst, s), slices.Index(bestFirst, other))]
}

// A Status is a State and, for an object that is not ready, what a wait would say of it.
type Status struct {
	State   State
	Message string
	// IsFinal says that a wait would fail at once.
	IsFinal bool
}

// Err is the error with which a wait would fail at once.
func (s Status) Err(ref object.Ref) error {
	return errors.New(ending(ref, s.State == Paused, s.Message))
}

// Check evaluates each goal's Known object once, without waiting.
func Check(ctx context.Context, c *kube.Client, goals []Goal, opts Options) []Status {
	w := newWaiter(c, goals, opts)
	statuses := make([]Status, len(goals))
	check := func(i int) { statuses[i] = w.check(ctx, w.goals[i]) }
	workqueue.ParallelizeUntil(context.WithoutCancel(ctx), 8, len(goals), check)
	return statuses
}

func (w *waiter) check(ctx context.Context, g *goal) Status {
	w.observe(ctx, g, g.Known)
	switch {
	case g.live == nil:
		return Status{State: Absent, Message: absent}
	case g.reason == "" && g.failure == nil:
		return Status{State: Ready}
	}
	message := strings.Join(append([]string{g.summary()}, w.diagnosis(ctx, g)...), "\n")
	status := Status{Waiting, message, g.failure != nil || !g.IgnorePods && g.worst() == ready.Fatal}
	switch e := g.retried.Retrying; {
	case ready.IsPaused(g.failure):
		status.State = Paused
	case status.IsFinal, !g.IgnorePods && slices.ContainsFunc(g.faults, w.hasPersisted),
		e != nil && w.client.Since(cmp.Or(e.Since, g.live.Created())) > faultGrace:
		status.State = Failed
	}
	return status
}

// hasPersisted goes by the fault's own count or its Pod's age, since a single check has no history of it.
func (w *waiter) hasPersisted(f ready.Fault) bool {
	return f.Severity == ready.Recurring && f.Count >= minRepeats ||
		f.Severity == ready.Persistent && f.Pod != nil && w.client.Since(f.Pod.Created()) > faultGrace
}
