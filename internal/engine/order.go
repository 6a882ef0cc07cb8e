package engine

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/order"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/status/ready"
)

// A stage is when an object is written or deleted: by Argo CD's sync wave, then by the wave that follows from the
// annotations which name other objects, and then by its kind.
type stage struct {
	syncWave, wave int
	ofKind         registry.Stage
	// ofRole orders the deletion of aggregated ClusterRoles.
	ofRole int
}

func (s stage) isBefore(other stage) bool {
	return cmp.Or(cmp.Compare(s.syncWave, other.syncWave), cmp.Compare(s.wave, other.wave),
		cmp.Compare(s.ofKind, other.ofKind), cmp.Compare(s.ofRole, other.ofRole)) < 0
}

func (s *set) orderWrites() error {
	for _, it := range s.items {
		it.stage.ofKind = it.row.Stage
		if it.Expect {
			it.stage.ofKind = registry.Interceptors + 1
		}
	}
	if !s.Ordered {
		return nil
	}
	isExpected := func(i int) bool { return s.items[i].Expect }
	warn := func(i int, message string) { s.warn(s.items[i], message) }
	places, err := order.Writing(DesiredOf(s.objects()), isExpected, warn)
	s.assignWaves(places, false)
	return err
}

// orderDeletions puts custom objects with finalizers first, while their controllers still run, if the call waits.
func (s *set) orderDeletions() error {
	for _, it := range s.items {
		it.stage.ofKind = -it.row.Stage
	}
	s.orderAggregatedRoles()
	if !s.Ordered && s.Owns == nil {
		return nil
	}
	objects := DesiredOf(s.objects())
	for i, it := range s.items {
		if !s.Ordered { // so that no annotation counts
			objects[i] = it.Ref.Object()
		}
	}
	places, err := order.Deleting(objects, func(i int) bool {
		return s.waitsForDeletion() && s.items[i].mayBeCustom() && s.items[i].Live.Get("metadata", "finalizers") != nil
	})
	s.assignWaves(places, true)
	return err
}

func (s *set) waitsForDeletion() bool { return s.Wait.Enabled && !s.Client.IsDryRun() }

func (s *set) assignWaves(places []order.Place, isDeletion bool) {
	for i, place := range places {
		s.items[i].stage.wave = place.Wave
		for _, earlier := range place.After {
			s.items[i].after = append(s.items[i].after, s.items[earlier])
		}
	}
	if s.SyncWaves {
		s.assignSyncWaves(isDeletion)
	}
}

// earliest returns the items whose stage comes first.
func earliest(items []*item) (first []*item) {
	for _, it := range items {
		if first == nil || it.stage.isBefore(first[0].stage) {
			first = []*item{it}
		} else if it.stage == first[0].stage {
			first = append(first, it)
		}
	}
	return first
}

// predecessors returns all that items come after, directly or not.
func predecessors(items ...*item) (all []*item) {
	seen := map[*item]bool{}
	for queue := slices.Clone(items); len(queue) > 0; queue = queue[1:] {
		for _, earlier := range queue[0].after {
			if !seen[earlier] {
				seen[earlier], all, queue = true, append(all, earlier), append(queue, earlier)
			}
		}
	}
	return all
}

// nextStage returns the earliest objects that are validated, and free to be written.
func (s *set) nextStage() []*item {
	hasDeferred, syncWave := slices.ContainsFunc(s.items, (*item).isDeferred), s.currentSyncWave()
	return earliest(s.filter(func(it *item) bool {
		return it.isPending() && !it.isDeferred() && it.stage.syncWave == syncWave &&
			(!hasDeferred || !slices.ContainsFunc(predecessors(it), (*item).isPending))
	}))
}

// runStage writes or deletes the items of one stage, once those before them are ready or gone.
func (s *set) runStage(ctx context.Context, items []*item, until waitFunc, step stepFunc) error {
	if err := s.awaitPredecessors(ctx, items, until); err != nil {
		return err
	}
	if s.beforeStage != nil {
		if err := s.beforeStage(ctx, s.changesOf(items)); err != nil {
			return err
		}
	}
	return s.each(ctx, items, step)
}

// awaitPredecessors waits for unchanged objects too, so that a Job which failed earlier still blocks the rest.
func (s *set) awaitPredecessors(ctx context.Context, items []*item, until waitFunc) error {
	syncWave := math.MinInt
	for _, it := range items {
		syncWave = max(syncWave, it.stage.syncWave)
	}
	notBefore := func(it *item) bool { return !it.isAwaitedBefore(syncWave) }
	return s.await(ctx, append(s.before(syncWave), filter(predecessors(items...), notBefore)...), until)
}

// await waits for those of the items that exist, and that it has not waited for yet.
func (s *set) await(ctx context.Context, items []*item, until waitFunc) error {
	earlier := filter(items, func(it *item) bool { return it.Result != nil && !it.isAwaited })
	if earlier == nil {
		return nil
	}
	changes := s.changesOf(earlier)
	for i, it := range earlier {
		if it.Readiness != nil {
			changes[i].Readiness = Always(it.Readiness(it.Desired, true))
		}
	}
	err := s.waitBetweenStages(ctx, changes, until)
	for i, it := range earlier {
		it.Result, it.isAwaited = changes[i].Result, true
	}
	s.hasWaitFailed = err != nil
	return err
}

// Always returns the Handling.Readiness that gives one rule.
func Always(rule ready.Rule) func(object.Object, bool) ready.Rule {
	return func(object.Object, bool) ready.Rule { return rule }
}

// expect waits for an object that others are to create.
func (s *set) expect(ctx context.Context, it *item) error {
	if !s.Ordered {
		return errors.New("it does not exist")
	}
	changes := s.changesOf([]*item{it})
	changes[0].Readiness = Always(func(object.Object) (string, error) { return "", nil })
	if err := s.waitBetweenStages(ctx, changes, s.untilReady); err != nil {
		return err
	}
	it.Result, it.body, it.isAwaited = changes[0].Result, nil, true
	return s.awaitEstablished(ctx, it)
}
