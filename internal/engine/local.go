package engine

import (
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/owner"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
)

// The server grants a dry run only to those who may write. For a caller that only looks, the engine then compares
// by itself. That cannot tell what is invalid or immutable, or what a webhook would change.

// mayDoWithout reports the error of a dry run that the caller has no right to, and does not need.
func (e *Engine) mayDoWithout(err error) bool { return e.OnlyLooks && kube.IsDenied(err) }

// unlessDenied returns the error of a dry run, unless the item can do without that.
func (s *set) unlessDenied(it *item, err error) error {
	if !s.mayDoWithout(err) {
		return err
	}
	it.IsUnchecked = true
	return nil
}

func (s *set) planLocally(it *item, body object.Object, before owner.ManagedFields) error {
	if it.Live == nil {
		it.Action, it.body, it.Result = Create, body, body
		return nil
	}
	stored := before.AsStored(body)
	it.Result = before.Applied(stored)
	if !s.applyOptions(it).Force {
		if _, lost := before.ResolveConflicts(before.ConflictsIn(stored, it.Result), stored, it.Result); lost != nil {
			return s.ConflictError(lost)
		}
	}
	for _, keys := range it.unwantedKeys(it.Result, body) {
		remove(it.Result, keys)
	}
	if registry.StoredAlike(it.Ref, ContentOf(it.Resource, it.Live), ContentOf(it.Resource, it.Result)) {
		it.Result = it.Live
	}
	if it.noteUpdate(); it.Action == Update {
		it.body = body
	}
	if it.Action == Update && it.ReplaceOnChange != "" && it.whyIrreplaceable(body, before) == "" {
		it.Action = Replace
	}
	return nil
}
