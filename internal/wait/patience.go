package wait

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/ready"
)

const (
	// patience is how long a fault that may heal is given. The kubelet's third
	// try at a pull, a start or a mount comes just after it.
	patience = 25 * time.Second
	// enough is how often a recurring fault must have happened.
	enough = 3
)

// A sighting is a fault as this wait has known it. What happened before does
// not count, since the write that was just made may be the cure.
type sighting struct {
	since time.Time
	// count is how often it had happened when patience ran out.
	count int64
	// excused says that help is on its way.
	excused bool
}

// examine looks at the Pods of the goals, and at what only time changes.
func (w *waiter) examine(ctx context.Context) {
	scenes := w.changedScenes()
	pending := w.pending()
	for _, g := range pending {
		if g.lack == noStatus {
			w.see(ctx, g, g.live)
		}
		if scene, changed := scenes[g.Ref.Namespace]; changed && g.GoneUID == "" {
			g.faults = scene.Faults(g.live)
		}
	}
	// A program often crashes until the database or the migration beside it is there.
	othersStart := slices.ContainsFunc(pending, func(g *goal) bool {
		return ready.RunsPods(g.Ref) && g.GoneUID == "" && len(g.sightings) == 0 && g.worst() == ready.Passing
	})
	for _, g := range pending {
		if g.IgnorePods || g.Only != nil || g.isSettled() {
			continue
		}
		if f := w.hopeless(ctx, g); f != nil && (f.Cause != ready.Crash || !othersStart) {
			g.failure = errors.New(g.lack)
		}
	}
}

func (g *goal) worst() ready.Outlook {
	if len(g.faults) == 0 {
		return ready.Passing
	}
	return g.faults[0].Outlook
}

// hopeless returns a fault that is fatal or has clearly repeated, or nil.
func (w *waiter) hopeless(ctx context.Context, g *goal) (found *ready.Fault) {
	current := map[string]sighting{}
	for key, s := range g.sightings {
		if s.count > 0 { // a container that crashes may be ready in between
			current[key] = s
		}
	}
	for _, f := range g.faults {
		if f.Outlook == ready.Passing {
			break
		}
		key := f.Pod.UID() + "/" + f.Container + "/" + f.Cause
		s, known := g.sightings[key]
		switch {
		case f.Outlook == ready.Fatal:
			return &f
		case !known:
			s = sighting{since: time.Now(), count: f.Count}
		case time.Since(s.since) < patience:
			s.count = f.Count
		case w.Patient || s.excused || found != nil:
		case f.Cause == ready.NoNode && w.hasEvent(ctx, f.Pod, "TriggeredScaleUp", "Nominated"):
			s.excused = true // by Cluster Autoscaler or Karpenter
		case f.Outlook == ready.Standing || f.Count > s.count && f.Count >= enough:
			found = &f
		}
		current[key] = s
	}
	g.sightings = current
	return found
}
