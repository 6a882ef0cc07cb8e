package apply

import (
	"context"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/object"
)

// strays returns a merge patch that removes the keys which o has in the
// Exclusive maps and body lacks, or nil if there are none.
func (s *set) strays(o, body object.Object) (patch object.Object) {
	for _, field := range s.Exclusive {
		for key := range o.Map(field) {
			if body.Get(field, key) != nil {
				continue
			}
			if patch == nil {
				patch = object.Object{}
			}
			patch.Set(nil, field, key)
		}
	}
	return patch
}

// previewSweep takes the strays out of the item's predicted result, if the
// server would let them go.
func (s *set) previewSweep(ctx context.Context, it *item, body object.Object) error {
	patch := s.strays(it.Result, body)
	if patch == nil {
		return nil
	}
	for field := range patch {
		for key := range patch.Map(field) {
			delete(it.Result.Map(field), key)
		}
		if len(it.Result.Map(field)) == 0 {
			delete(it.Result, field)
		}
	}
	_, err := s.client.DryRun().Merge(ctx, it.resource, it.Ref, patch, string(s.Manager))
	return err
}

// sweep removes the strays from an object that has just been applied. An apply
// cannot, since it removes only what its manager alone owns.
func (s *set) sweep(ctx context.Context, it *item) error {
	patch := s.strays(it.Result, it.body)
	if patch == nil {
		return nil
	}
	result, err := s.client.Merge(ctx, it.resource, it.Ref, patch, string(s.Manager))
	if err == nil {
		it.Result = result
	}
	return err
}
