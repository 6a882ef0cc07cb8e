package wait

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/status/ready"
)

const (
	// patience is how long a fault that may heal is given. The kubelet's third
	// try at a pull, a start or a mount comes just after it.
	patience = 25 * time.Second
	// enough is how often a recurring fault must have happened.
	enough = 3
)

type sightingKey struct{ podUID, container, cause string }

// A sighting is a fault as this wait has known it. What happened before does
// not count, since the write that was just made may be the cure.
type sighting struct {
	since time.Time
	// tolerated is the fault's count as last seen within patience. It is 0 for one that has no count.
	tolerated int64
	// excused says that help is on its way.
	excused bool
}

func (s sighting) hasRepeated(f ready.Fault) bool {
	return time.Since(s.since) >= patience && (f.Outlook == ready.Standing || f.Count > s.tolerated && f.Count >= enough)
}

// examine looks at the Pods of the goals, and at what only time changes.
func (w *waiter) examine(ctx context.Context) {
	scenes := w.changedScenes()
	for _, g := range w.goals {
		if scene, changed := scenes[g.Ref.Namespace]; changed && g.GoneUID == "" {
			g.faults = scene.Faults(g.live)
		}
		if g.noteFaults(); g.isOnProbation {
			w.see(ctx, g, g.live)
		}
	}
	// A program often crashes until the database or the migration beside it is there.
	othersStart := slices.ContainsFunc(w.pending(), func(g *goal) bool {
		return ready.RunsPods(g.Ref) && g.GoneUID == "" && len(g.sightings) == 0
	})
	for _, g := range w.pending() {
		isHopeless := func(f ready.Fault) bool { return w.isHopeless(ctx, g, f) && (f.Cause != ready.Crash || !othersStart) }
		if g.failure == nil && !g.IgnorePods && g.Only == nil && slices.ContainsFunc(g.faults, isHopeless) {
			g.failure = errors.New(g.lack)
		}
	}
}

func keyOf(f ready.Fault) sightingKey { return sightingKey{f.Pod.UID(), f.Container, f.Cause} }

// noteFaults brings the sightings up to date. One that recurs is kept while it does not show.
func (g *goal) noteFaults() {
	earlier := g.sightings
	g.sightings = maps.Clone(earlier)
	maps.DeleteFunc(g.sightings, func(_ sightingKey, s sighting) bool { return s.tolerated == 0 })
	for _, f := range g.faults {
		s, known := earlier[keyOf(f)]
		if !known {
			s.since = time.Now()
		}
		if time.Since(s.since) < patience {
			s.tolerated = f.Count
		}
		if f.Outlook > ready.Passing {
			g.sightings[keyOf(f)] = s
		}
	}
}

func (w *waiter) isHopeless(ctx context.Context, g *goal, f ready.Fault) bool {
	s, seen := g.sightings[keyOf(f)]
	if f.Outlook == ready.Fatal || f.Outlook == ready.Passing {
		return f.Outlook == ready.Fatal
	}
	if w.NoFailFast || !seen || s.excused || !s.hasRepeated(f) {
		return false
	}
	// These are how Cluster Autoscaler and Karpenter promise a node.
	s.excused = f.Cause == ready.NoNode && w.hasEvent(ctx, f.Pod, "TriggeredScaleUp", "Nominated")
	g.sightings[keyOf(f)] = s
	return !s.excused
}

func (g *goal) hasCrashed() bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(g.sightings)), func(key sightingKey) bool { return key.cause == ready.Crash })
}

func (g *goal) worst() ready.Severity {
	if len(g.faults) == 0 {
		return ready.Passing
	}
	return g.faults[0].Outlook
}
