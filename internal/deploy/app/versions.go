package app

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/kapp"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry/annotation"
)

// A collection is a kind in a namespace.
type collection struct{ kind, namespace string }

// listings hold the metadata of the collections that have been listed.
type listings map[collection][]object.Object

func collectionOf(ref object.Ref) collection {
	return collection{ref.GroupKind().String(), ref.Namespace}
}

// nameVersions gives each versioned object the name of its latest version, or of
// the next if it has changed, and makes all objects refer to those.
func (u *update) nameVersions(ctx context.Context, now time.Time) error {
	// What is referred to must have its name first.
	rank := func(e *deploy.Object) int {
		switch kind := e.Ref.GroupKind(); {
		case !annotation.KappVersioned.In(e.Desired):
			return 3
		case kind != registry.ConfigMap && kind != registry.Secret:
			return 2
		case kapp.HasExplicitRefs(e.Desired):
			return 1
		default:
			return 0
		}
	}
	names, listed := kapp.Names{}, listings{}
	byRank := func(a, b *deploy.Object) int { return rank(a) - rank(b) }
	for _, e := range slices.SortedStableFunc(slices.Values(u.desired.Objects), byRank) {
		if err := names.Rewrite(e.Desired); err != nil {
			return e.Explain(err)
		}
		if !annotation.KappVersioned.In(e.Desired) || isOnlyNamed(e.Desired) {
			u.stamp(e.Desired, e.Live, now)
			continue
		}
		if annotation.KappKeepOriginal.In(e.Desired) {
			original := *e
			original.Desired = e.Desired.Copy()
			annotation.KappVersioned.Delete(original.Desired)
			u.stamp(original.Desired, e.Live, now)
			u.desired.Objects = append(u.desired.Objects, &original)
		}
		base := e.Ref
		if err := u.chooseVersion(ctx, e, listed, now); err != nil {
			return e.Explain(err)
		}
		names[base.Identity()] = e.Ref.Name
	}
	return nil
}

func (u *update) chooseVersion(ctx context.Context, e *deploy.Object, listed listings, now time.Time) error {
	if u.goal.AsStored {
		return u.chooseStoredVersion(ctx, e, now)
	}
	base := e.Ref
	latest, number, err := u.latestVersion(ctx, base, listed)
	if err != nil {
		return err
	}
	if latest != nil && u.goal.Restores == 0 {
		if err := u.admit(latest, &engine.Handling{}); err != nil {
			return fmt.Errorf("%s: %w", latest.Ref(), err)
		}
	}
	kapp.Stamp(e.Desired, latest, now)
	hash := u.hashManifest(e.Desired)
	// A rollback returns to the very version, or it would restart the Pods that still run on that.
	for _, o := range listed[collectionOf(base)] {
		of, n := kapp.SplitVersion(o.Ref())
		if u.goal.Restores != 0 && of == base && n > 0 && u.owns(o) && deploy.ManifestHashOf(o) == hash {
			found, err := u.FindMembers(ctx, deploy.Inventory{{Address: deploy.Address(o.Ref())}})
			u.nameVersion(e, n, hash, found[0].Live)
			return err
		}
	}
	// A Job that its time to live has removed is still the latest version.
	for _, m := range u.record.Members {
		if of, n := kapp.SplitVersion(m.Ref()); of.Identity() == base.Identity() && n > number && m.Run != nil {
			latest, number = object.Object{}, n
			latest.Set(m.Run.Hash, "metadata", "annotations", deploy.ManifestHash)
		}
	}
	isOurs := deploy.ManifestHashOf(latest) != "" && (u.owns(latest) || latest.UID() == "")
	isSame := isOurs && deploy.ManifestHashOf(latest) == hash || !isOurs && hasContentOf(latest, e.Desired)
	if latest == nil || latest.Terminating() || !isSame {
		latest, number = nil, number+1
	}
	u.nameVersion(e, number, hash, latest)
	return nil
}

// chooseStoredVersion makes no new one. It takes the member that was made from the manifest or, failing that, the newest.
func (u *update) chooseStoredVersion(ctx context.Context, e *deploy.Object, now time.Time) error {
	versions := slices.DeleteFunc(slices.Clone(u.record.Members), func(m deploy.Member) bool {
		of, n := kapp.SplitVersion(m.Ref().Identity())
		return of != e.Ref.Identity() || n == 0
	})
	found, err := u.FindMembers(ctx, versions)
	if err != nil || len(found) == 0 {
		return err
	}
	hashFor := func(live object.Object) string {
		u.stamp(e.Desired, live, now)
		return u.hashManifest(e.Desired)
	}
	slices.SortFunc(found, func(a, b engine.Object) int { return newestFirst(a.Ref, b.Ref) })
	isMadeFromIt := func(o engine.Object) bool { return deploy.ManifestHashOf(o.Live) == hashFor(o.Live) }
	chosen := found[max(slices.IndexFunc(found, isMadeFromIt), 0)]
	_, number := kapp.SplitVersion(chosen.Ref)
	u.nameVersion(e, number, hashFor(chosen.Live), chosen.Live)
	return nil
}

// stamp leaves the stamps of a stored revision as they are, since only a deploy renews them.
func (u *update) stamp(o, live object.Object, now time.Time) {
	kapp.Stamp(o, live, now)
	for _, key := range []annotation.Key{annotation.KappNonce, annotation.KappLastRenewed} {
		if u.goal.AsStored && key.In(o) && key.In(live) {
			key.Set(o, key.Of(live))
		}
	}
}

func (u *update) nameVersion(e *deploy.Object, number int, hash string, live object.Object) {
	u.retainEarlier(e.Ref, number, kapp.VersionsToKeep(e.Desired)-1)
	e.Desired.Set(kapp.VersionName(e.Ref.Name, number), "metadata", "name")
	e.Desired.Set(hash, "metadata", "annotations", deploy.ManifestHash)
	e.Ref, e.Live, e.IsRead = e.Desired.Ref(), nil, live.UID() != ""
	if e.IsRead {
		e.Live = live
	}
}

// latestVersion asks the cluster and not the record, since kapp may have made it.
func (u *update) latestVersion(
	ctx context.Context, base object.Ref, listed listings,
) (latest object.Object, number int, err error) {
	resource, err := u.Client.Resource(ctx, base.APIVersion, base.Kind)
	if kube.AsNotServed(err) != nil {
		return nil, 0, nil //nolint:nilerr // its CRD is still to come, so it has no versions
	}
	at := collectionOf(base)
	if _, isListed := listed[at]; !isListed && err == nil {
		listed[at], err = u.Client.List(ctx, resource, kube.ListOptions{Namespace: base.Namespace, MetadataOnly: true})
	}
	if err != nil {
		return nil, 0, fmt.Errorf("list its versions: %w", err)
	}
	for _, o := range listed[at] {
		if of, n := kapp.SplitVersion(o.Ref()); of == base {
			number = max(number, n)
		}
	}
	if number > 0 {
		latest, err = u.Client.Get(ctx, resource, resource.Ref(base.Namespace, kapp.VersionName(base.Name, number)))
	}
	return latest, number, err
}

func (u *update) retainEarlier(base object.Ref, current, count int) {
	var earlier []object.Ref
	for identity := range u.known {
		if of, n := kapp.SplitVersion(identity); of == base.Identity() && n > 0 && n < current {
			earlier = append(earlier, identity)
		}
	}
	slices.SortFunc(earlier, newestFirst)
	for _, identity := range earlier[:min(count, len(earlier))] {
		u.desired.Retained[identity] = true
	}
}

// newestFirst orders the versions of one object.
func newestFirst(a, b object.Ref) int {
	_, first := kapp.SplitVersion(a)
	_, second := kapp.SplitVersion(b)
	return cmp.Compare(second, first)
}

// hasContentOf compares a version that has no hash of ours with the manifest.
func hasContentOf(live, desired object.Object) bool {
	for key, value := range desired {
		if key != "metadata" && !object.Includes(live[key], value) {
			return false
		}
	}
	return len(live.Map("data")) == len(desired.Map("data")) &&
		len(live.Map("binaryData")) == len(desired.Map("binaryData"))
}
