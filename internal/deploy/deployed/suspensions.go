package deployed

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/owner"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
)

// Suspensions keeps one call off the objects of the apps and releases that are suspended.
// A caller who may not read their records cannot know of them, and is not held up.
type Suspensions struct {
	Client *kube.Client
	// Self is the app or the release that is writing, if any. Its own lifecycle minds its suspension.
	Self deploy.ID

	// byNamespace has, for each namespace, a function that returns its suspended records.
	byNamespace sync.Map
}

// A suspended is an app or a release that is.
type suspended struct {
	Target
	members []object.Ref
	refusal error
}

// Check refuses a change to an object of one, and the deletion of its Namespace. An object that is absent, or that a
// hotfix has taken the marks off, is looked for in the records of its own namespace.
func (s *Suspensions) Check(ctx context.Context, change engine.Change) error {
	if err := s.Client.RequireFreshReads(); err != nil {
		return err
	}
	holder, namespace := holderOf(change.Live), change.Ref.Namespace
	takesAll := change.Action == engine.Delete && change.Ref.GroupKind() == registry.Namespace
	if takesAll {
		if err := s.checkIn(ctx, change.Ref.Name, func(suspended) bool { return true }); err != nil {
			return err
		}
	}
	if holder.Name != "" && holder.ID == s.Self {
		return nil
	}
	return s.checkIn(ctx, cmp.Or(holder.Namespace, namespace), func(each suspended) bool {
		return each.Target == holder || holder.Name == "" && slices.Contains(each.members, change.Ref.Identity())
	})
}

// holderOf returns the zero value for an object without the marks of an app or a release.
func holderOf(live object.Object) (t Target) {
	id, kind := owner.AppOf(live), App
	if id == "" && live.Controller() == nil {
		id, kind = owner.ReleaseOf(live), Release
	}
	if t.Namespace, t.Name, _ = strings.Cut(id, "/"); t.Check() != nil {
		return Target{}
	}
	t.Kind = kind
	return t
}

func (s *Suspensions) checkIn(ctx context.Context, namespace string, isAffected func(suspended) bool) error {
	if deploy.CheckNamespace(namespace) != nil { // so it has no records
		return nil //nolint:nilerr // the write itself reports a bad name
	}
	load, _ := s.byNamespace.LoadOrStore(namespace, sync.OnceValues(func() ([]suspended, error) {
		return s.load(ctx, namespace)
	}))
	all, err := load.(func() ([]suspended, error))()
	if i := slices.IndexFunc(all, isAffected); i >= 0 {
		return all[i].refusal
	}
	if apierrors.IsForbidden(err) {
		return nil
	}
	return err
}

func (s *Suspensions) load(ctx context.Context, namespace string) (all []suspended, _ error) {
	targets, err := list(ctx, s.Client, kube.ListOptions{Namespace: namespace, LabelSelector: deploy.SuspendedLabel})
	for _, t := range slices.DeleteFunc(targets, func(t Target) bool { return t.ID == s.Self }) {
		l := t.Lifecycle(deploy.Options{Engine: &engine.Engine{Client: s.Client}})
		record, err := l.Store.Load(ctx, l.Options, deploy.Goal{AsStored: true})
		if err != nil {
			return all, err
		}
		if !record.State().IsAbsent {
			all = append(all, suspended{t, record.Identities(), l.CheckNotSuspended(record.Controls().Suspension)})
		}
	}
	return all, err
}
