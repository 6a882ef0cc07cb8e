package engine

import (
	"context"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
)

// Read returns each object as it would be applied, and as it is now, for a caller whose desired objects depend on
// the live ones. An object that only a pending change could make readable is no error, and is not IsRead.
func (e *Engine) Read(ctx context.Context, objects []Object, opts Options) ([]Object, error) {
	s := e.newSet(objects, opts)
	err := s.run(ctx, "applied", func(ctx context.Context) error {
		err := s.normalise(ctx)
		if err == nil {
			err = s.read(ctx, s.filter((*item).hasNoError))
		}
		if err == nil {
			err = s.each(ctx, s.filter((*item).isStatefulSet), s.readSaved)
		}
		for _, it := range s.filter(func(it *item) bool { return err == nil && !it.malformed }) {
			if kube.AsNotServed(it.Err) != nil || apierrors.IsForbidden(it.Err) {
				it.Err, it.IsRead = nil, false
			}
			it.refuse(s.refuseMissing(it))
		}
		return err
	})
	return s.objects(), err
}

// Find reads objects of which only the names count. It takes one whose kind is not served for absent.
func (e *Engine) Find(ctx context.Context, objects []Object, namespace string) ([]Object, error) {
	s := e.newSet(objects, Options{Namespace: namespace})
	err := s.failure("read", s.find(ctx))
	return s.objects(), err
}

func (s *set) objects() []Object { return objectsOf(s.items) }

func objectsOf(items []*item) []Object {
	objects := make([]Object, len(items))
	for i, it := range items {
		objects[i] = it.Object
	}
	return objects
}

func (s *set) find(ctx context.Context) error {
	if err := s.resolve(ctx, s.filter((*item).hasNoError)); err != nil {
		return err
	}
	for _, it := range s.filter((*item).isWellFormed) {
		// The object may well exist although the manifest's version of its kind does not.
		if notServed := kube.AsNotServed(it.Err); notServed != nil && notServed.Other != nil {
			it.Resource, it.Err = *notServed.Other, nil
		}
		switch notServed := kube.AsNotServed(it.Err); {
		case notServed != nil && notServed.Suggestion == "":
			it.Err = nil
		case it.Err == nil:
			it.refuse(it.setNamespace(s.Namespace))
		}
	}
	s.dropDuplicates(false)
	return s.read(ctx, s.filter(func(it *item) bool { return it.Err == nil && it.Resource.Plural != "" }))
}

// A collection is the objects of one kind in one namespace.
type collection struct {
	resource  kube.Resource
	namespace string
}

func (it *item) collection() collection { return collection{it.Resource, it.Ref.Namespace} }

// read fetches the items' live objects.
func (s *set) read(ctx context.Context, items []*item) error {
	items = filter(items, func(it *item) bool { return s.hasRead || !it.IsRead })
	s.hasRead = true
	members := map[collection][]*item{}
	for _, it := range items {
		it.Live, it.IsRead = nil, false
		members[it.collection()] = append(members[it.collection()], it)
	}
	isListed := func(it *item) bool { return len(members[it.collection()]) >= kube.ListFrom }
	lists := filter(items, func(it *item) bool { return isListed(it) && members[it.collection()][0] == it })
	single := filter(items, func(it *item) bool { return !isListed(it) })
	err := s.each(ctx, slices.Concat(lists, single), func(ctx context.Context, it *item) error {
		if isListed(it) {
			return s.list(ctx, members[it.collection()])
		}
		return s.get(ctx, it)
	})
	if err != nil {
		return err
	}
	return s.each(ctx, filter(items, func(it *item) bool { return isListed(it) && !it.IsRead }), s.get)
}

// list reads the items of one collection as far as it can.
func (s *set) list(ctx context.Context, items []*item) error {
	names := make([]string, len(items))
	for i, it := range items {
		names[i] = it.Ref.Name
	}
	found, err := s.Client.GetMany(ctx, items[0].Resource, items[0].Ref.Namespace, names)
	for _, it := range items {
		it.Live, it.IsRead = found[it.Ref.Name]
		it.secrets.Learn(it.Live)
	}
	return err
}

func (s *set) get(ctx context.Context, it *item) (err error) {
	it.Live, err = s.Client.Get(ctx, it.Resource, it.Ref)
	it.IsRead = err == nil
	return err
}
