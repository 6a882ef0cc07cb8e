package engine

import (
	"context"
	"reflect"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/manifest"
)

// Edit is for what an apply cannot do, such as removing a field of another manager. edit changes
// a copy of the live object, and the difference is written unless the object has changed meanwhile.
// An object that does not exist gives kube.ErrAbsent.
func Edit(ctx context.Context, c *kube.Client, ref object.Ref, edit func(o object.Object) error, opts Options) (Report, error) {
	return editWith(ctx, c, ref, opts, func(ctx context.Context, s *set, it *item) error { return s.edit(ctx, it, edit) })
}

// EditOrCreate gives edit a bare object if there is none. Of two that race to create it, the second edits the first's.
func EditOrCreate(ctx context.Context, c *kube.Client, ref object.Ref, edit func(o object.Object) error, opts Options) (Report, error) {
	return editWith(ctx, c, ref, opts, func(ctx context.Context, s *set, it *item) (err error) {
		if it.live != nil {
			return s.edit(ctx, it, edit)
		}
		body := ref.Object()
		if err := edit(body); err != nil {
			return err
		}
		it.Result, err = c.Create(ctx, it.resource, body, string(s.Manager))
		home := kube.Namespaces.Ref("", ref.Namespace)
		if err != nil && (!apierrors.IsNotFound(err) || !s.Predictions.Creates(c, home)) {
			return err
		}
		it.Action, it.Done = Create, !c.IsDryRun()
		return nil
	})
}

func editWith(ctx context.Context, c *kube.Client, ref object.Ref, opts Options, step func(context.Context, *set, *item) error) (Report, error) {
	s := newSet(c, []manifest.Document{manifest.FromObject(ref.Object())}, opts)
	err := s.find(ctx)
	if err == nil {
		err = s.each(ctx, s.sound(), func(ctx context.Context, it *item) error {
			for again := kube.ConflictRetries(ctx); ; {
				err := step(ctx, s, it)
				if isStale := apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err); !isStale || !again() {
					return err
				}
				if err := s.get(ctx, it); err != nil {
					return err
				}
			}
		})
	}
	if c.IsDryRun() {
		s.Predictions.add(c, s.filter(func(it *item) bool { return it.Action != Unchanged }))
	}
	return s.report("applied", err)
}

func (s *set) edit(ctx context.Context, it *item, edit func(object.Object) error) error {
	if it.Result = it.live; it.live == nil {
		return kube.ErrAbsent
	}
	edited := it.live.Copy()
	if err := edit(edited); err != nil {
		return err
	}
	s.client.Secrets().Learn(edited)
	patch := object.Object(mergePatch(it.live, edited))
	if len(patch) == 0 {
		return nil
	}
	patch.Set(it.live.Version(), "metadata", "resourceVersion")
	result, err := s.client.Merge(ctx, it.resource, it.Ref, patch, string(s.Manager))
	if err != nil {
		return err
	}
	// The server may have put a default back.
	if it.Result, it.Diff = result, s.describe(it, result); it.Diff != "" {
		it.Action, it.Done = Update, !s.client.IsDryRun()
	}
	return nil
}

// mergePatch works on objects, since a library's way through JSON would round large integers.
func mergePatch(before, after map[string]any) map[string]any {
	patch := map[string]any{}
	for key := range before {
		if _, stays := after[key]; !stays {
			patch[key] = nil
		}
	}
	for key, value := range after {
		oldMap, wasMap := before[key].(map[string]any)
		newMap, isMap := value.(map[string]any)
		switch {
		case reflect.DeepEqual(before[key], value):
		case wasMap && isMap:
			patch[key] = mergePatch(oldMap, newMap)
		default:
			patch[key] = value
		}
	}
	return patch
}
