package wait

import (
	"maps"
	"slices"
	"time"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
)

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
