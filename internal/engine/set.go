package engine

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/owner"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/manifest"
)

// A set is one run of the engine.
type set struct {
	Options
	client *kube.Client
	items  []*item
	// foreseen are the changes that earlier dry runs predicted.
	foreseen predictions
	// autoscalers has a function that lists them for each namespace.
	autoscalers sync.Map
}

// An item is one object on its way through the engine.
type item struct {
	Change
	manager owner.Manager
	row     registry.Row
	// resource is empty until the kind is known, from the server or from a CRD of the set.
	resource kube.Resource
	live     object.Object
	isRead   bool
	// err is why the object was rejected. While awaits is set, that is provisional.
	err error
	// awaits are the pending changes that could cure err.
	awaits []*item
	// awaited are those that it waited for before its latest check.
	awaited     []*item
	ambiguities []manifest.Ambiguity
	// malformed marks an error that the document alone shows, and nothing can cure.
	malformed bool

	handling Handling
	turn     turn
	// after are those that must be ready, or gone, first. isAwaited says that this one has been.
	after     []*item
	isAwaited bool

	// body and handover are what to send. body is nil if nothing needs writing.
	body, handover object.Object
	// attempted says that a real write was sent, whatever came of it.
	attempted bool
}

func newSet(c *kube.Client, documents []manifest.Document, opts Options) *set {
	s := &set{Options: opts, client: c, foreseen: opts.Predictions.of(c)}
	for _, document := range documents {
		desired := document.Object()
		it := &item{Change: Change{Ref: desired.Ref(), Desired: desired, Origin: document.Origin, secrets: c.Secrets()}, manager: opts.Manager}
		it.row, it.ambiguities = registry.For(it.Ref.GroupKind()), document.Ambiguities
		it.refuse(manifest.Check(desired))
		s.items = append(s.items, it)
	}
	return s
}

func (it *item) refuse(err error) {
	if err != nil {
		it.err, it.malformed = err, true
	}
}

func (it *item) writer() owner.Manager { return cmp.Or(it.handling.Predecessor, it.manager) }

// mayBeCustom also holds for the CRDs in groups such as gateway.networking.k8s.io.
func (it *item) mayBeCustom() bool { return it.row.Kind == "" || it.row.IsOptional() }

func (it *item) isAddressed() bool { return !it.malformed }

func (it *item) hasFailed() bool { return it.err != nil && it.awaits == nil }

// isPending reports whether the object is still to be written, or may be.
func (it *item) isPending() bool { return !it.Done && (it.body != nil || it.err != nil) }

func (it *item) isCured() bool {
	return it.awaits != nil && !slices.ContainsFunc(it.awaits, (*item).isPending)
}

func (s *set) filter(keep func(*item) bool) []*item { return filter(s.items, keep) }

func filter(items []*item, keep func(*item) bool) []*item {
	var kept []*item
	for _, it := range items {
		if keep(it) {
			kept = append(kept, it)
		}
	}
	return kept
}

func (s *set) sound() []*item { return s.filter(func(it *item) bool { return it.err == nil }) }

func (s *set) failed() bool { return slices.ContainsFunc(s.items, (*item).hasFailed) }

func (s *set) warn(it *item, message string) {
	s.Warn(fmt.Sprintf("%s: %s", it.Ref, s.client.Secrets().ShortValues(it.Desired, message)))
}

func (s *set) admit(it *item) error {
	if s.Admit == nil || it.live == nil {
		return nil
	}
	return s.Admit(it.live, &it.handling)
}

// resolve finds the items' resources, with one lookup for each kind.
func (s *set) resolve(ctx context.Context, items []*item) error {
	byVersion := map[string]map[string][]*item{}
	for _, it := range items {
		if byVersion[it.Ref.APIVersion] == nil {
			byVersion[it.Ref.APIVersion] = map[string][]*item{}
		}
		byVersion[it.Ref.APIVersion][it.Ref.Kind] = append(byVersion[it.Ref.APIVersion][it.Ref.Kind], it)
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(concurrency)
	for apiVersion, byKind := range byVersion {
		// The kinds of one version take turns, so that they share its discovery.
		group.Go(func() error {
			for kind, items := range byKind {
				resource, err := s.client.Resource(ctx, apiVersion, kind)
				if kube.IsOutage(err) {
					return err
				}
				for _, it := range items {
					it.resource, it.err = resource, err
				}
			}
			return nil
		})
	}
	return group.Wait()
}

// address settles each object's namespace, which depends on its kind's scope.
func (s *set) address() {
	definitions := s.definitions()
	for _, it := range s.filter((*item).isAddressed) {
		if crd := definitions[it.Ref.GroupKind()]; crd != nil && kube.AsNotServed(it.err) != nil {
			it.resource = definedResource(crd.Desired, it.Ref.APIVersion)
		}
		if it.resource.Plural == "" {
			it.refuse(it.err)
		} else {
			it.refuse(it.place(s.Namespace))
		}
		it.handling = s.Handling[it.Ref.Identity()]
		s.client.Secrets().Learn(it.Desired)
	}
}

func (it *item) place(namespace string) error {
	metadata := it.Desired.Map("metadata")
	switch {
	case !it.resource.Namespaced:
		delete(metadata, "namespace")
	case it.Ref.Namespace == "" && namespace == "":
		return fmt.Errorf("namespaced kind %s requires 'metadata.namespace', or the 'namespace' argument", it.Ref.Kind)
	case it.Ref.Namespace == "":
		metadata["namespace"] = namespace
	}
	it.Ref = it.Desired.Ref()
	return nil
}

// dropRepeats keeps one item for each object.
func (s *set) dropRepeats(mustAgree bool) {
	seen := map[object.Ref]*item{}
	s.items = slices.DeleteFunc(s.items, func(it *item) bool {
		first := seen[it.Ref.Identity()]
		switch {
		case it.malformed:
		case first == nil:
			seen[it.Ref.Identity()] = it
		case mustAgree && !reflect.DeepEqual(first.Desired, it.Desired):
			it.refuse(fmt.Errorf("also defined, differently, at %s", first.Origin))
		default:
			return true
		}
		return false
	})
}
