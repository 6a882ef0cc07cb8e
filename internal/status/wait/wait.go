// Package wait watches objects until all are ready or gone, one has failed, or
// time is up, and says why. It knows nothing of Salt.
package wait

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/status/ready"
)

// A Goal is one object to wait for.
type Goal struct {
	Resource kube.Resource
	Ref      object.Ref
	// Known is the object as it was just read or written. If it is nil the
	// object need not exist yet, and may come and go.
	Known object.Object
	// MayBeOutdated says that Known is no proof that the object is still ready.
	MayBeOutdated bool
	// WrittenAt is when Known was written, if it was. Before is the object as it was then, or nil if it is new.
	WrittenAt time.Time
	Before    object.Object
	// GoneUID, if set, makes it a wait for that object to be gone. Its name may be in use again.
	GoneUID string
	ready.Policy
	// Only, if set, takes the place of Policy, and of every other reason to end the wait.
	Only ready.Rule
	// OrGone lets the absence of the object meet the goal.
	OrGone bool
	// Text, if set, ends the sentence "Timeout waiting for".
	Text string
	// Remedy, if set, is the last line after a timeout.
	Remedy string
}

// Options govern a wait.
type Options struct {
	// Timeout counts from Since, or from now if that is zero. 0 is no limit.
	Timeout time.Duration
	Since   time.Time
	// IsDefault lets a goal's own timeout be longer.
	IsDefault bool
	// AfterWrite says that the objects were just written, so a deadline that was exceeded before does not count.
	AfterWrite bool
	// NoFailFast keeps waiting through the faults that may clear up.
	NoFailFast bool
	// Progress, if set, is told what has changed, one call at a time. It may be slow.
	Progress func(Progress)
}

// For waits for all goals, and returns their objects as they were last seen.
func For(ctx context.Context, c *kube.Client, goals []Goal, opts Options) ([]object.Object, error) {
	w := newWaiter(c, goals, opts)
	err := w.run(ctx)
	last := make([]object.Object, len(goals))
	for i, g := range w.goals {
		last[i] = g.live
	}
	return last, err
}

// Within is context.WithTimeout, with 0 for no limit.
func Within(ctx context.Context, timeout time.Duration) (context.Context, context.CancelFunc) {
	if timeout == 0 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeout(ctx, timeout)
}

type waiter struct {
	Options
	client   *kube.Client
	goals    []*goal
	watchers map[watchKey]*watcher
	// workloadPendingAt is when a goal that runs Pods was last not met.
	workloadPendingAt time.Time
	// kindsWithStatus caches showsStatus.
	kindsWithStatus sync.Map
	// updates are run by the one goroutine that touches goals and watchers.
	updates chan func()
}

func newWaiter(c *kube.Client, goals []Goal, opts Options) *waiter {
	if opts.Since.IsZero() {
		opts.Since = time.Now()
	}
	w := &waiter{
		Options: opts, client: c,
		watchers: map[watchKey]*watcher{}, updates: make(chan func()),
	}
	for _, each := range goals {
		g := &goal{Goal: each, reason: unanswered, timeout: opts.Timeout}
		g.history = map[faultKey]faultRecord{}
		if own := each.Timeout; own != 0 && (opts.IsDefault || opts.Timeout == 0 || own < opts.Timeout) {
			g.timeout = own
		}
		w.goals = append(w.goals, g)
	}
	return w
}

// tick is how often faults and timeouts are checked. A goal's own object is checked as each change arrives.
const tick = 100 * time.Millisecond

func (w *waiter) run(ctx context.Context) error {
	for _, g := range w.goals {
		if g.Known != nil {
			w.observe(ctx, g, g.Known)
		}
		if g.isUnconfirmed = g.MayBeOutdated && g.reason == "" && g.failure == nil && g.mayRegress(); g.isUnconfirmed {
			g.reason = unanswered
		}
	}
	if over, err := w.outcome(ctx); over {
		return err
	}
	if err := w.client.EndSharedReads(); err != nil {
		return err
	}
	watching, stop := context.WithCancel(ctx)
	defer stop()
	w.startWatchers(watching)
	reports := startReporter(w.Progress)
	defer reports.stop()
	for ticker := time.NewTicker(tick); ; {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case update := <-w.updates:
			update()
		case <-ticker.C:
			w.checkFaults(ctx)
			reports.offer(w)
		}
		if over, err := w.outcome(ctx); over {
			return err
		}
	}
}

// pending returns the goals that are not met.
func (w *waiter) pending() []*goal {
	return slices.DeleteFunc(slices.Clone(w.goals), func(g *goal) bool { return g.reason == "" && g.failure == nil })
}

func (w *waiter) outcome(ctx context.Context) (over bool, err error) {
	pending := w.pending()
	for _, isPaused := range []bool{false, true} { // a pause must not keep a failure from being rolled back
		for _, g := range pending {
			if g.failure != nil && ready.IsPaused(g.failure) == isPaused {
				return true, w.explain(ctx, g)
			}
		}
	}
	for _, g := range pending {
		if g.isLate(w.Since) {
			return true, w.explain(ctx, w.likeliestCause(g))
		}
	}
	return len(pending) == 0, nil
}

const (
	// minInterval keeps a large rollout from flooding the listener.
	minInterval = time.Second
	heartbeat   = time.Minute
)

// Progress is a report on a wait that is under way.
type Progress struct {
	// Objects are those that have changed or, in a heartbeat, all that are pending.
	Objects []ObjectProgress
	Pending int
	Elapsed time.Duration
}

// ObjectProgress is one line on one object.
type ObjectProgress struct {
	Ref  object.Ref
	Text string
}

// A reporter passes progress on from a goroutine of its own, so that a slow listener does not delay the wait.
type reporter struct {
	queue    chan Progress
	done     chan struct{}
	reported map[*goal]string
	last     time.Time
}

func startReporter(listen func(Progress)) *reporter {
	r := &reporter{queue: make(chan Progress), done: make(chan struct{}), reported: map[*goal]string{}}
	go func() {
		defer close(r.done)
		for progress := range r.queue {
			if listen != nil {
				listen(progress)
			}
		}
	}()
	return r
}

func (r *reporter) stop() {
	close(r.queue)
	<-r.done
}

// offer sends what is new, unless it is too soon or the listener is busy.
func (r *reporter) offer(w *waiter) {
	hasFailed := slices.ContainsFunc(w.goals, func(g *goal) bool { return g.failure != nil })
	if hasFailed || time.Since(r.last) < minInterval {
		return
	}
	progress := Progress{Pending: len(w.pending()), Elapsed: time.Since(w.Since)}
	isDue, texts := time.Since(r.last) >= heartbeat, map[*goal]string{}
	for _, g := range w.goals {
		reported, wasPending := r.reported[g]
		if text := g.summary(); text != reported && (wasPending || !g.isSettled()) || isDue && !g.isSettled() {
			texts[g], progress.Objects = text, append(progress.Objects, ObjectProgress{g.Ref, text})
		}
	}
	if len(texts) == 0 {
		return
	}
	select {
	case r.queue <- progress:
		maps.Copy(r.reported, texts)
		r.last = time.Now()
	default:
	}
}
