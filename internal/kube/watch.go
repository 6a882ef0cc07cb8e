package kube

import (
	"context"
	"encoding/json"
	"time"

	"github.com/go-logr/logr"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/tools/cache"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
)

// PollInterval is the pause after a watch that was refused, or cut before its first event.
const PollInterval = 500 * time.Millisecond

// Named is the field selector of one object.
func Named(name string) string { return fields.OneTermEqualSelector("metadata.name", name).String() }

// Track lists the matching objects and then watches them, and resumes a watch that is cut. It returns when the watch
// cannot be resumed without a new list, or ctx ends; the error is the list's. Unlike Follow it never starts from the
// server's cache, where an object that has since been changed could still look ready.
func (c *Client) Track(ctx context.Context, r Resource, opts ListOptions, observer Observer) error {
	all, version, err := c.listAt(ctx, r, opts)
	if err != nil {
		return err
	}
	observer.Listed(all)
	for ctx.Err() == nil {
		before := version
		resumable := c.watch(ctx, r, opts, version, func(change watch.EventType, o object.Object) bool {
			version = o.Version()
			switch change {
			case watch.Added, watch.Modified:
				observer.Changed(o)
			case watch.Deleted:
				observer.Deleted(o)
			}
			return true
		})
		if !resumable || version == before && !Pause(ctx) {
			break
		}
	}
	return nil
}

// Pause waits for PollInterval, and reports whether ctx lasted.
func Pause(ctx context.Context) bool { return sleep(ctx, PollInterval) == nil }

// LastState returns an object as it was when it was deleted, if the server still
// remembers what has happened since known, or else nil.
func (c *Client) LastState(ctx context.Context, r Resource, known object.Object) (last object.Object) {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	opts := ListOptions{Namespace: known.Ref().Namespace, FieldSelector: Named(known.Ref().Name)}
	c.watch(ctx, r, opts, known.Version(), func(change watch.EventType, o object.Object) bool {
		if change == watch.Deleted {
			last = o
		}
		return last == nil
	})
	return last
}

// watch yields each change after a version, and reports whether it was merely cut. It returns no error, since the next
// list reports the same one.
func (c *Client) watch(
	ctx context.Context, r Resource, opts ListOptions, version string, yield func(watch.EventType, object.Object) bool,
) (resumable bool) {
	// The server ends the watch by then too, unless the connection has died unnoticed.
	ctx, cancel := context.WithTimeout(ctx, c.limit+grace)
	defer cancel()
	stream, err := c.narrowed(r, opts).
		Param("watch", "true").Param("resourceVersion", version).Param("allowWatchBookmarks", "true").Stream(ctx)
	if err != nil {
		return false
	}
	defer stream.Close() //nolint:errcheck // it is only read
	for events := json.NewDecoder(stream); ; {
		var event struct {
			Type   watch.EventType
			Object json.RawMessage
		}
		var changed map[string]any
		if events.Decode(&event) != nil {
			return true
		}
		if event.Type == watch.Error || utiljson.Unmarshal(event.Object, &changed) != nil {
			return false
		}
		if !yield(event.Type, changed) {
			return true
		}
	}
}

// IsKindGone reports whether a request failed because the kind's CRD has been deleted.
func (c *Client) IsKindGone(ctx context.Context, r Resource, err error) bool {
	if !apierrors.IsNotFound(err) {
		return false
	}
	c.InvalidateDiscovery()
	_, err = c.Resource(ctx, r.APIVersion, r.Kind)
	return AsNotServed(err) != nil && AsNotServed(err).Other == nil
}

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
