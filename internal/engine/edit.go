package engine

import (
	"cmp"
	"context"
	"reflect"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/owner"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
)

// An EditFunc changes an object in place.
type EditFunc = func(object.Object) error

// Edit is for what an apply cannot do, such as removing a field of another manager. edit changes a copy of the live
// object, and the difference is written unless the object has changed meanwhile. Only o's name counts.
// An object that does not exist gives kube.ErrAbsent.
func (e *Engine) Edit(ctx context.Context, o Object, m owner.Manager, edit EditFunc) (Changes, error) {
	s := e.newSet([]Object{o}, Options{Manager: m})
	return s.editWith(ctx, func(ctx context.Context, it *item) error { return s.edit(ctx, it, edit) })
}

// EditOrCreate is Edit, but gives edit a bare object if there is none.
// Of two callers that race to create it, the second edits the first's.
func (e *Engine) EditOrCreate(ctx context.Context, o Object, m owner.Manager, edit EditFunc) (Changes, error) {
	s := e.newSet([]Object{o}, Options{Manager: m})
	return s.editWith(ctx, func(ctx context.Context, it *item) (err error) {
		if it.Live != nil {
			return s.edit(ctx, it, edit)
		}
		body := it.Ref.Object()
		if err := cmp.Or(edit(body), s.checkSuspension(ctx, it, Create)); err != nil {
			return err
		}
		it.Result, err = e.Client.Create(ctx, it.Resource, body, string(m))
		namespace := kube.Namespaces.Ref("", it.Ref.Namespace)
		if err != nil && (!apierrors.IsNotFound(err) || e.Predicted(namespace) != Create) {
			return err
		}
		it.Action, it.Done = Create, !e.Client.IsDryRun()
		return nil
	})
}

func (s *set) editWith(ctx context.Context, step stepFunc) (Changes, error) {
	err := s.run(ctx, "applied", func(ctx context.Context) error {
		if err := s.find(ctx); err != nil {
			return err
		}
		return s.each(ctx, s.filter((*item).hasNoError), func(ctx context.Context, it *item) error {
			for retry := kube.ConflictRetries(ctx); ; {
				err := step(ctx, it)
				if isStale := apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err); !isStale || !retry() {
					return err
				}
				if err := s.get(ctx, it); err != nil {
					return err
				}
			}
		})
	})
	s.Predictions.add(s.Client, s.filter(func(it *item) bool { return it.Action != Unchanged }))
	return s.changesOf(s.items), err
}

func (s *set) edit(ctx context.Context, it *item, edit EditFunc) error {
	it.Result = it.Live
	if it.Live == nil {
		return kube.ErrAbsent
	}
	edited := it.Live.Copy()
	if err := edit(edited); err != nil {
		return err
	}
	it.secrets.Learn(edited)
	patch := object.Object(mergePatch(it.Live, edited))
	if len(patch) == 0 {
		return nil
	}
	if err := s.checkSuspension(ctx, it, Update); err != nil {
		return err
	}
	patch.Set(it.Live.Version(), "metadata", "resourceVersion")
	result, err := s.Client.Merge(ctx, it.Resource, it.Ref, patch, string(s.Manager))
	if err != nil {
		return err
	}
	it.Result = result
	it.noteUpdate() // there is none if the server has put a default back
	it.Done = it.Action == Update && !s.Client.IsDryRun()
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
