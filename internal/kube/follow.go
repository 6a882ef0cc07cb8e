package kube

import (
	"context"

	"github.com/go-logr/logr"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/tools/cache"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
)

// An Observer receives the changes to a collection of objects, one call at a time.
type Observer interface {
	// Listed gives all the objects that there are.
	Listed(all []object.Object)
	Changed(o object.Object)
	Deleted(o object.Object)
}

// Follow lists the matching objects and then watches them, and resumes a watch that is cut. It returns when the watch
// cannot be resumed without a new list, or ctx ends.
func (c *Client) Follow(ctx context.Context, r Resource, opts ListOptions, observer Observer) error {
	name := schema.FromAPIVersionAndKind(r.APIVersion, r.Kind).GroupVersion().WithResource(r.Plural)
	source := listWatch(dynamic.New(c.api).Resource(name).Namespace(opts.Namespace), opts)
	if opts.MetadataOnly {
		client, err := metadata.NewForConfigAndClient(c.config, c.api.Client)
		if err != nil {
			return err
		}
		source = listWatch(client.Resource(name).Namespace(opts.Namespace), opts)
	}
	quiet, store := logr.Discard(), observerStore{r, observer}
	reflector := cache.NewReflectorWithOptions(source, nil, store, cache.ReflectorOptions{Logger: &quiet})
	return reflector.ListAndWatchWithContext(logr.NewContext(ctx, quiet))
}

type collectionOf[List runtime.Object] interface {
	List(context.Context, metav1.ListOptions) (List, error)
	Watch(context.Context, metav1.ListOptions) (watch.Interface, error)
}

func listWatch[List runtime.Object](collection collectionOf[List], opts ListOptions) *cache.ListWatch {
	narrowed := func(o metav1.ListOptions) metav1.ListOptions {
		o.LabelSelector, o.FieldSelector = opts.LabelSelector, opts.FieldSelector
		return o
	}
	return &cache.ListWatch{
		ListWithContextFunc: func(ctx context.Context, o metav1.ListOptions) (runtime.Object, error) {
			return collection.List(ctx, narrowed(o))
		},
		WatchFuncWithContext: func(ctx context.Context, o metav1.ListOptions) (watch.Interface, error) {
			return collection.Watch(ctx, narrowed(o))
		},
	}
}

// An observerStore is what a Reflector writes to.
type observerStore struct {
	resource Resource
	observer Observer
}

func (s observerStore) Add(item any) error    { return s.pass(item, s.observer.Changed) }
func (s observerStore) Update(item any) error { return s.pass(item, s.observer.Changed) }
func (s observerStore) Delete(item any) error { return s.pass(item, s.observer.Deleted) }
func (observerStore) Resync() error           { return nil }

func (s observerStore) Replace(items []any, _ string) error {
	var all []object.Object
	for _, item := range items {
		if err := s.pass(item, func(o object.Object) { all = append(all, o) }); err != nil {
			return err
		}
	}
	s.observer.Listed(all)
	return nil
}

func (s observerStore) pass(item any, to func(object.Object)) error {
	o, err := runtime.DefaultUnstructuredConverter.ToUnstructured(item)
	if err == nil {
		o["apiVersion"], o["kind"] = s.resource.APIVersion, s.resource.Kind
		to(o)
	}
	return err
}
