package app

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/kapp"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
)

// A shelf is a kind in a namespace.
type shelf struct{ kind, namespace string }

func shelfOf(ref object.Ref) shelf { return shelf{ref.GroupKind().String(), ref.Namespace} }

// nameVersions gives each versioned object the name of its latest version, or of
// the next if it has changed, and makes all objects refer to those.
func (p *plan) nameVersions(ctx context.Context, now time.Time) error {
	// What is referred to must have its name first.
	rank := func(e *entry) int {
		switch kind := e.ref().GroupKind(); {
		case !kapp.Versioned.In(e.desired):
			return 3
		case kind != registry.ConfigMap && kind != registry.Secret:
			return 2
		case kapp.HasExplicitRefs(e.desired):
			return 1
		default:
			return 0
		}
	}
	names, shelves := kapp.Names{}, map[shelf][]object.Object{}
	for _, e := range slices.SortedStableFunc(slices.Values(p.entries), func(a, b *entry) int { return rank(a) - rank(b) }) {
		if err := names.Rewrite(e.desired); err != nil {
			return e.explain(err)
		}
		if !kapp.Versioned.In(e.desired) || e.isLeftAlone() {
			kapp.Stamp(e.desired, e.live, now)
			continue
		}
		if kapp.KeepOriginal.In(e.desired) {
			original := *e
			original.desired = e.desired.Copy()
			delete(original.desired.Map("metadata", "annotations"), kapp.Versioned.Key())
			kapp.Stamp(original.desired, e.live, now)
			p.entries = append(p.entries, &original)
		}
		base := e.ref()
		if err := p.chooseVersion(ctx, e, shelves, now); err != nil {
			return e.explain(err)
		}
		names[base.Identity()] = e.ref().Name
	}
	return nil
}

func (p *plan) chooseVersion(ctx context.Context, e *entry, shelves map[shelf][]object.Object, now time.Time) error {
	base := e.ref()
	latest, number, err := p.latestVersion(ctx, base, shelves)
	if err != nil {
		return err
	}
	if latest != nil && p.restores == 0 {
		if err := p.admit(latest, &engine.Handling{}); err != nil {
			return fmt.Errorf("%s: %w", latest.Ref(), err)
		}
	}
	kapp.Stamp(e.desired, latest, now)
	hash := p.hashManifest(e.desired)
	// A rollback returns to the very version, or it would restart the Pods that still run on that.
	for _, o := range shelves[shelfOf(base)] {
		if of, n := kapp.SplitVersion(o.Ref()); p.restores != 0 && of == base && n > 0 && p.owns(o) && hashOf(o) == hash {
			found, err := p.find(ctx, []Member{Member{}.at(o.Ref())})
			p.nameVersion(e, n, hash, found[0].Live)
			return err
		}
	}
	// A Job that its time to live has removed is still the latest version.
	for _, m := range p.record.Members {
		if of, n := kapp.SplitVersion(m.ref()); of.Identity() == base.Identity() && n > number && m.Run != nil {
			latest, number = object.Object{}, n
			latest.Set(m.Run.Hash, "metadata", "annotations", manifestHash)
		}
	}
	isOurs := hashOf(latest) != "" && (p.owns(latest) || latest.UID() == "")
	if latest == nil || latest.Terminating() || isOurs && hashOf(latest) != hash || !isOurs && !hasContentOf(latest, e.desired) {
		latest, number = nil, number+1
	}
	p.nameVersion(e, number, hash, latest)
	return nil
}

func (p *plan) nameVersion(e *entry, number int, hash string, live object.Object) {
	p.retainEarlier(e.ref(), number, kapp.VersionsToKeep(e.desired)-1)
	e.desired.Set(kapp.VersionName(e.ref().Name, number), "metadata", "name")
	e.desired.Set(hash, "metadata", "annotations", manifestHash)
	if e.live, e.isRead = live, live.UID() != ""; !e.isRead {
		e.live = nil
	}
}

// latestVersion asks the cluster and not the record, since kapp may have made it.
func (p *plan) latestVersion(ctx context.Context, base object.Ref, shelves map[shelf][]object.Object) (latest object.Object, number int, err error) {
	resource, err := p.Client.Resource(ctx, base.APIVersion, base.Kind)
	if kube.AsNotServed(err) != nil {
		return nil, 0, nil //nolint:nilerr // its CRD is still to come, so it has no versions
	}
	at := shelfOf(base)
	if _, isListed := shelves[at]; !isListed && err == nil {
		shelves[at], err = p.Client.List(ctx, resource, kube.ListOptions{Namespace: base.Namespace, MetadataOnly: true})
	}
	if err != nil {
		return nil, 0, fmt.Errorf("list its versions: %w", err)
	}
	for _, o := range shelves[at] {
		if of, n := kapp.SplitVersion(o.Ref()); of == base {
			number = max(number, n)
		}
	}
	if number > 0 {
		latest, err = p.Client.Get(ctx, resource, resource.Ref(base.Namespace, kapp.VersionName(base.Name, number)))
		p.Client.Secrets().Learn(latest)
	}
	return latest, number, err
}

func (p *plan) retainEarlier(base object.Ref, current, count int) {
	var earlier []object.Ref
	numberOf := func(ref object.Ref) int { _, n := kapp.SplitVersion(ref); return n }
	for identity := range p.known {
		if of, n := kapp.SplitVersion(identity); of == base.Identity() && n > 0 && n < current {
			earlier = append(earlier, identity)
		}
	}
	slices.SortFunc(earlier, func(a, b object.Ref) int { return cmp.Compare(numberOf(b), numberOf(a)) })
	for _, identity := range earlier[:min(count, len(earlier))] {
		p.retained[identity] = true
	}
}

// hasContentOf compares a version that has no hash of ours with the manifest.
func hasContentOf(live, desired object.Object) bool {
	for key, value := range desired {
		if key != "metadata" && !object.Includes(live[key], value) {
			return false
		}
	}
	return len(live.Map("data")) == len(desired.Map("data")) && len(live.Map("binaryData")) == len(desired.Map("binaryData"))
}
