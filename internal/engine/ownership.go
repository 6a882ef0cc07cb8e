package engine

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/owner"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
)

// Guard returns the Options.Admit that all writers share. It keeps them off the objects of other apps,
// releases and tools, and off Salt's records. self is the writer's ID as an owner.Tracker, if it is one.
//
// An object that is taken over loses the others' marks, or they would go on to prune it.
func Guard(self string, takeOver bool) func(live object.Object, h *Handling) error {
	return func(live object.Object, h *Handling) error {
		if takeOver {
			h.TakesOver = true
			for _, other := range owner.OtherTrackers(live, self) {
				h.Force, h.Unwanted = true, slices.Concat(h.Unwanted, other.Marks)
			}
			return nil
		}
		if holder := owner.Holder(live, self); holder != "" {
			return BelongsTo(holder)
		}
		if owner.IsRecord(live) {
			return BelongsTo("the records of an app or a release")
		}
		return nil
	}
}

// BelongsTo is the error for what is somebody else's.
func BelongsTo(whom string) error {
	return fmt.Errorf("it belongs to %s; set take_over: true to take it", whom)
}

// noVersion is a resourceVersion that no object has, since etcd is at that version before its first write. The server
// passes over the version in an apply that creates, so with this one an apply can only create.
const noVersion = "1"

// setPreconditions makes a write fail if another writer got in first, where that matters. seen is nil for a new object.
func (s *set) setPreconditions(body, seen object.Object) {
	switch {
	case s.Part != nil: // or the apply would create an object, or a container, that has just gone
		body.Set(seen.UID(), "metadata", "uid")
		body.Set(seen.Version(), "metadata", "resourceVersion")
	case s.Owns != nil && !s.Owns(seen): // or two apps could both take the object
		body.Set(cmp.Or(seen.Version(), noVersion), "metadata", "resourceVersion")
	}
}
