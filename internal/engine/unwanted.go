package engine

import (
	"context"
	"slices"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
)

// strays returns the chains of keys that o has, body lacks, and Exclusive or Unwanted rules out.
func (s *set) strays(it *item, o, body object.Object) (strays [][]string) {
	candidates := slices.Concat(s.Unwanted, it.handling.Unwanted)
	for _, field := range s.Exclusive {
		for key := range o.Map(field) {
			candidates = append(candidates, []string{field, key})
		}
	}
	for _, keys := range candidates {
		if o.Get(keys...) != nil && body.Get(keys...) == nil {
			strays = append(strays, keys)
		}
	}
	return strays
}

// removalOf returns a merge patch.
func removalOf(strays [][]string) object.Object {
	patch := object.Object{}
	for _, keys := range strays {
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

// previewSweep takes the strays out of the item's predicted result, if the
// server would let them go.
func (s *set) previewSweep(ctx context.Context, it *item, body object.Object) error {
	strays := s.strays(it, it.Result, body)
	if strays == nil {
		return nil
	}
	for _, keys := range strays {
		remove(it.Result, keys)
	}
	_, err := s.client.DryRun().Merge(ctx, it.resource, it.Ref, removalOf(strays), string(s.Manager))
	return err
}

// sweep removes the strays from an object that has just been applied. An apply
// cannot, since it removes only what its manager alone owns.
func (s *set) sweep(ctx context.Context, it *item) error {
	strays := s.strays(it, it.Result, it.body)
	if strays == nil {
		return nil
	}
	result, err := s.client.Merge(ctx, it.resource, it.Ref, removalOf(strays), string(s.Manager))
	if err == nil {
		it.Result = result
	}
	return err
}
