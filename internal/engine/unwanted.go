package engine

import (
	"context"
	"slices"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
)

// unwantedKeys returns the chains of keys that o has, body lacks, and Handling.Unwanted rules out.
func (it *item) unwantedKeys(o, body object.Object) (unwanted [][]string) {
	for _, chain := range it.Unwanted {
		parent := chain[:max(len(chain)-1, 1)]
		for key, value := range o.Map(parent...) {
			if (len(chain) == 1 || key == chain[len(chain)-1]) && value != nil && body.Map(parent...)[key] == nil {
				unwanted = append(unwanted, append(slices.Clone(parent), key))
			}
		}
	}
	return unwanted
}

// removalOf returns a merge patch.
func removalOf(unwanted [][]string) object.Object {
	patch := object.Object{}
	for _, keys := range unwanted {
		patch.Set(nil, keys...)
	}
	return patch
}

// remove deletes a key, and the maps that this leaves empty, as the server would.
func remove(m map[string]any, keys []string) {
	inner, _ := m[keys[0]].(map[string]any)
	if len(keys) > 1 {
		remove(inner, keys[1:])
	}
	if len(keys) == 1 || len(inner) == 0 {
		delete(m, keys[0])
	}
}

// dryRunRemoval takes the unwanted keys out of the item's predicted result, if the
// server would let them go.
func (s *set) dryRunRemoval(ctx context.Context, it *item, body object.Object) error {
	unwanted := it.unwantedKeys(it.Result, body)
	if unwanted == nil {
		return nil
	}
	for _, keys := range unwanted {
		remove(it.Result, keys)
	}
	_, err := s.Client.DryRun().Merge(ctx, it.Resource, it.Ref, removalOf(unwanted), string(s.Manager))
	return err
}

// removeUnwanted removes the unwanted keys from an object that has just been applied. An apply
// cannot, since it removes only what its manager alone owns.
func (s *set) removeUnwanted(ctx context.Context, it *item) error {
	unwanted := it.unwantedKeys(it.Result, it.body)
	if unwanted == nil {
		return nil
	}
	result, err := s.Client.Merge(ctx, it.Resource, it.Ref, removalOf(unwanted), string(s.Manager))
	if err == nil {
		it.Result = result
	}
	return err
}
