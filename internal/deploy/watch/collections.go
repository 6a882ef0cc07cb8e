package watch

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"strings"
	"time"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy/deployed"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/digest"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/status/ready"
)

// A collectionKey is a kind in a namespace, or in all.
type collectionKey struct {
	resource  kube.Resource
	namespace string
}

// A collection is the one watch of a key, for all targets. It has no selector, since an edit may remove any label.
// The watcher's lock guards it.
type collection struct {
	collectionKey
	watcher *watcher
	stop    context.CancelFunc
	// versions has that of each object. changedAt is when the latest of them came or went.
	versions  map[object.Ref]string
	changedAt time.Time
	members   map[object.Ref]map[deployed.Target]*member
	hasWarned bool
}

// A member is a target's object as it was last seen.
type member struct {
	fingerprint string
	// fingerprintOf is given nil for an object that is absent.
	fingerprintOf func(object.Object) string
}

// isMetadataOnly holds where any change is news anyway, so that no content, and no Secret's, has to be sent.
// CRDs are large, and their status hardly changes.
func (k collectionKey) isMetadataOnly() bool {
	return !k.resource.HasStatus || k.resource.GroupKind() == registry.CRD
}

// memberOf goes by an object's content and its readiness, and so passes over most changes of a status.
func (k collectionKey) memberOf(live object.Object, policy ready.Policy) *member {
	fingerprintOf := func(o object.Object) string {
		if o == nil || k.isMetadataOnly() {
			return o.Version()
		}
		reason, failure := policy.Check(o)
		return string(digest.Sum(nil, engine.ContentOf(k.resource, o), o.UID(), o.Terminating(), reason == "", failure == nil))
	}
	return &member{fingerprintOf(live), fingerprintOf}
}

// followAutoscaler is for one that need not be a member. Without it, the replicas that it has set are drift.
func (w *watcher) followAutoscaler(ctx context.Context, t deployed.Target, d engine.Drift) {
	resource := kube.ResourceOf(registry.For(registry.Autoscaler))
	resource.HasStatus = true
	_, name, isKnown := strings.Cut(d.Autoscaler, "/")
	if !isKnown {
		return
	}
	c, ref := w.collectionOf(ctx, resource, d.Ref.Namespace), resource.Ref(d.Ref.Namespace, name)
	if c.members[ref][t] == nil {
		c.add(ref, t, &member{d.Ref.Name, func(o object.Object) string { return o.Text("spec", "scaleTargetRef", "name") }})
	}
}

func (c *collection) add(ref object.Ref, t deployed.Target, m *member) {
	if c.members[ref] == nil {
		c.members[ref] = map[deployed.Target]*member{}
	}
	c.members[ref][t] = m
}

// followRecords starts the watches of Secrets, which never stop.
func (w *watcher) followRecords(ctx context.Context) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.Namespaces == nil {
		w.collectionOf(ctx, kube.Secrets, "")
	}
	for _, namespace := range w.Namespaces {
		w.collectionOf(ctx, kube.Secrets, namespace)
	}
}

func (k collectionKey) hasRecords() bool { return k.resource.GroupKind() == registry.Secret }

func (w *watcher) collectionOf(ctx context.Context, resource kube.Resource, namespace string) *collection {
	key := collectionKey{resource, namespace}
	if w.Namespaces == nil {
		key.namespace = ""
	}
	if key.hasRecords() {
		key.resource = kube.Secrets
	}
	if w.collections[key] != nil {
		return w.collections[key]
	}
	c := &collection{collectionKey: key, watcher: w, members: map[object.Ref]map[deployed.Target]*member{}}
	w.collections[key] = c
	ctx, c.stop = context.WithCancel(ctx)
	connect := func() (*kube.Client, error) {
		opts, _, err := w.host.Open()
		if err != nil {
			return nil, err
		}
		return opts.Client, nil
	}
	opts := kube.ListOptions{Namespace: key.namespace, MetadataOnly: key.isMetadataOnly()}
	w.running.Go(func() { kube.KeepFollowing(ctx, connect, key.resource, opts, c, c.failed) })
	return c
}

// followObjects makes the objects of a report those of its target. started is from before they were read.
// The error names those that cannot be watched.
func (w *watcher) followObjects(
	ctx context.Context, t deployed.Target, report deploy.Report, started time.Time,
) (unwatched error) {
	policies := map[object.Ref]ready.Policy{}
	for _, goal := range report.Goals {
		policies[goal.Ref] = goal.Policy
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.dropMembers(t)
	w.states[t].isUnderWay = false
	for _, d := range report.Objects {
		if d.Resource.Plural == "" {
			unwatched = errors.Join(unwatched, fmt.Errorf("%s cannot be watched, since its kind is not served", d.Ref))
			continue
		}
		c := w.collectionOf(ctx, d.Resource, d.Ref.Namespace)
		c.add(d.Ref, t, c.memberOf(d.Live, policies[d.Ref]))
		w.followAutoscaler(ctx, t, d)
		if d.IsRead && c.changedAt.After(started) && c.versions[d.Ref] != d.Live.Version() { // since it was read
			w.queue.Add(t)
		}
	}
	w.stopUnused()
	return unwatched
}

func (w *watcher) pause(s *state) {
	w.mu.Lock()
	defer w.mu.Unlock()
	s.isUnderWay = true
}

func (w *watcher) forget(t deployed.Target) {
	w.mu.Lock()
	defer w.mu.Unlock()
	delete(w.states, t)
	w.dropMembers(t)
	w.stopUnused()
}

func (w *watcher) dropMembers(t deployed.Target) {
	for _, c := range w.collections {
		maps.DeleteFunc(c.members, func(_ object.Ref, targets map[deployed.Target]*member) bool {
			delete(targets, t)
			return len(targets) == 0
		})
	}
}

func (w *watcher) stopUnused() {
	for key, c := range w.collections {
		if len(c.members) == 0 && !c.hasRecords() {
			c.stop()
			delete(w.collections, key)
		}
	}
}

// Listed finds what has changed while there was no watch.
func (c *collection) Listed(all []object.Object) {
	c.watcher.mu.Lock()
	defer c.watcher.mu.Unlock()
	listed := make(map[object.Ref]object.Object, len(all))
	for ref := range c.members {
		listed[ref] = nil
	}
	for ref := range c.versions {
		listed[ref] = nil
	}
	for _, o := range all {
		listed[o.Ref()] = o
	}
	if c.versions == nil {
		c.versions = map[object.Ref]string{}
	}
	c.changedAt, c.hasWarned = time.Now(), false
	for ref, o := range listed {
		c.note(ref, o)
	}
}

func (c *collection) Changed(o object.Object) { c.noteLocking(o.Ref(), o) }

func (c *collection) Deleted(o object.Object) { c.noteLocking(o.Ref(), nil) }

func (c *collection) noteLocking(ref object.Ref, o object.Object) {
	c.watcher.mu.Lock()
	defer c.watcher.mu.Unlock()
	c.changedAt = time.Now()
	c.note(ref, o)
}

// note has the targets looked at for which an object is news. o is nil if it is absent.
func (c *collection) note(ref object.Ref, o object.Object) {
	w := c.watcher
	if t, isRecord := deployed.OfSecret(ref); c.hasRecords() && isRecord && c.versions[ref] != o.Version() {
		w.queue.Forget(t)
		w.queue.Add(t)
	}
	if c.versions[ref] = o.Version(); o == nil {
		delete(c.versions, ref)
	}
	for t, m := range c.members[ref] {
		if fingerprint := m.fingerprintOf(o); fingerprint != m.fingerprint && !w.states[t].isUnderWay {
			m.fingerprint = fingerprint
			w.queue.Add(t)
		}
	}
}

// failed falls back on a look at each target whenever the watch is refused.
func (c *collection) failed(err error) {
	w := c.watcher
	w.mu.Lock()
	hasWarned := c.hasWarned
	c.hasWarned = true
	for _, targets := range c.members {
		for t := range targets {
			if kube.IsUnlistable(err) {
				w.queue.Add(t)
			}
		}
	}
	w.mu.Unlock()
	if !hasWarned {
		w.host.Warn(fmt.Sprintf("changes of %s may be seen late, since they cannot be watched: %v", c.resource.Plural, err))
	}
}
