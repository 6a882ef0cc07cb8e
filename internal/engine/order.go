package engine

import (
	"context"
	"errors"
	"slices"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/order"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
)

// A Waiter waits between objects of which one comes after another, whether or not the run waits at its end.
type Waiter interface {
	// UntilReady puts the objects as last seen in the report. On a dry-run client it only looks.
	UntilReady(ctx context.Context, report Report) error
	UntilGone(ctx context.Context, report Report) error
}

// A turn is when an object is written or deleted: by its wave, and then by its stage.
type turn struct {
	wave  int
	stage registry.Stage
}

func (t turn) isBefore(other turn) bool {
	return t.wave < other.wave || t.wave == other.wave && t.stage < other.stage
}

func desiredOf(items []*item) []object.Object {
	objects := make([]object.Object, len(items))
	for i, it := range items {
		objects[i] = it.Desired
	}
	return objects
}

func assign(items []*item, places []order.Place) {
	for i, place := range places {
		items[i].turn.wave = place.Wave
		for _, earlier := range place.After {
			items[i].after = append(items[i].after, items[earlier])
		}
	}
}

func (s *set) orderWrites() error {
	for _, it := range s.items {
		if it.turn.stage = it.row.Stage; it.handling.Expect {
			it.turn.stage = registry.Interceptors + 1
		}
	}
	if s.Between == nil {
		return nil
	}
	places, err := order.Writing(desiredOf(s.items),
		func(i int) bool { return s.items[i].handling.Expect }, func(i int, message string) { s.warn(s.items[i], message) })
	assign(s.items, places)
	return err
}

func (s *set) orderDeletions() error {
	for _, it := range s.items {
		it.turn.stage = -it.row.Stage
	}
	if s.Between == nil {
		return nil
	}
	places, err := order.Deleting(desiredOf(s.items), func(i int) bool {
		return s.WaitForDeletion && s.items[i].mayBeCustom() && s.items[i].live.Get("metadata", "finalizers") != nil
	})
	assign(s.items, places)
	return err
}

// earliest returns the items whose turn comes first.
func earliest(items []*item) (first []*item) {
	for _, it := range items {
		if first == nil || it.turn.isBefore(first[0].turn) {
			first = []*item{it}
		} else if it.turn == first[0].turn {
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
	hasDeferred := slices.ContainsFunc(s.items, func(it *item) bool { return it.awaits != nil })
	return earliest(s.filter(func(it *item) bool {
		return it.isPending() && it.awaits == nil && (!hasDeferred || !slices.ContainsFunc(predecessors(it), (*item).isPending))
	}))
}

// awaitPredecessors waits for unchanged objects too, so that a Job which failed in an earlier run still holds the rest back.
func (s *set) awaitPredecessors(ctx context.Context, items []*item, until func(Waiter, context.Context, Report) error) error {
	earlier := filter(predecessors(items...), func(it *item) bool { return it.Result != nil && !it.isAwaited })
	if earlier == nil {
		return nil
	}
	report := s.changesOf(earlier, true)
	err := until(s.Between, ctx, report)
	for i, it := range earlier {
		it.Result, it.isAwaited = report[i].Result, true
	}
	return err
}

// expect waits for an object that others are to make.
func (s *set) expect(ctx context.Context, it *item) error {
	if s.Between == nil {
		return errors.New("it does not exist")
	}
	report := s.changesOf([]*item{it}, true)
	report[0].Readiness = func(object.Object) (string, error) { return "", nil }
	if err := s.Between.UntilReady(ctx, report); err != nil {
		return err
	}
	if it.Result, it.body, it.isAwaited = report[0].Result, nil, true; it.row.GroupKind() == registry.CRD {
		return s.establish(ctx, it)
	}
	return nil
}
