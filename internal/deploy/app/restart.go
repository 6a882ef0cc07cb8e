package app

import (
	"cmp"
	"slices"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/ops/workload"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
)

// configHash is the annotation of a Pod template whose change restarts the Pods.
const configHash = domain + "config-hash"

// markConfiguration annotates the workloads whose configuration has changed. The annotation follows from
// their ConfigHashes alone. So the next run finishes what a killed one began, and
// undoing a change restores the old template.
func (u *update) markConfiguration() {
	sources := map[object.Ref]*deploy.Object{}
	for _, o := range u.desired.Objects {
		if registry.For(o.Ref.GroupKind()).UsedAt != nil && o.Writes() && !u.source.NoRestart {
			sources[o.Ref.Identity()] = o
		}
	}
	at := []string{"spec", "template", "metadata", "annotations", configHash}
	for _, o := range u.desired.Objects {
		if !slices.Contains(workload.Revisioned.Members, o.Ref.GroupKind()) || !o.Writes() {
			continue
		}
		earlier := cmp.Or(o.Member.Config, &deploy.ConfigHashes{Found: o.Live.Text(at...)})
		o.Member.Config = &deploy.ConfigHashes{Found: earlier.Found, Uses: u.usesOf(o, earlier, sources)}
		changed := map[string]string{}
		for name, hashes := range o.Member.Config.Uses {
			if hashes[0] != hashes[1] {
				changed[name] = hashes[1]
			}
		}
		if len(changed) > 0 {
			o.Desired.Set(u.record.hash(changed), at...)
		} else if earlier.Found != "" {
			o.Desired.Set(earlier.Found, at...)
		}
	}
}

// usesOf keeps the hashes of what is no longer among sources, since that is no change to the Pods.
func (u *update) usesOf(
	o *deploy.Object, earlier *deploy.ConfigHashes, sources map[object.Ref]*deploy.Object,
) map[string][2]string {
	uses := map[string][2]string{}
	registry.VisitUses(o.Desired, func(used object.Ref, _ map[string]any, _ string) {
		name, source := used.Kind+"/"+used.Name, sources[used.Identity()]
		hashes, isKnown := earlier.Uses[name]
		if source != nil {
			declared := u.withoutIgnored(source.Desired)
			hashes[1] = u.record.hash(dataOf(declared, declared))
			if !isKnown {
				hashes[0] = hashes[1]
			}
			if !isKnown && registry.Uses(o.Live, used) {
				hashes[0] = u.record.hash(dataOf(source.Live, declared))
			}
		}
		if isKnown || source != nil {
			uses[name] = hashes
		}
	})
	return uses
}

// dataOf returns what o has under the keys of declared. Keys that others set do not count.
func dataOf(o, declared object.Object) map[string]any {
	data := map[string]any{}
	for _, field := range []string{"data", "binaryData"} {
		for key := range declared.Map(field) {
			data[field+"/"+key] = o.Get(field, key)
		}
	}
	return data
}
