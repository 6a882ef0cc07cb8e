package app

import (
	"cmp"
	"slices"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/ops/workload"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
)

// configHash is the annotation of a Pod template whose change restarts the Pods.
const configHash = domain + "config-hash"

// A configuration is what a workload's ConfigMaps and Secrets held when the app
// first saw it use them, and hold now. The annotation follows from it alone. So a
// run that was killed is made up for, and a change that is undone restores the old template.
type configuration struct {
	// Found is the annotation that the workload had when it was adopted.
	Found string `json:"found,omitempty"`
	// Uses has a pair of hashes, first and now, for each "Kind/name".
	Uses map[string][2]string `json:"uses"`
}

// markConfiguration annotates the workloads whose configuration has changed.
func (p *plan) markConfiguration() {
	sources := map[object.Ref]*entry{}
	for _, e := range p.entries {
		if registry.For(e.ref().GroupKind()).UsedAt != nil && e.handling.Writes() && !p.NoRestart {
			sources[e.ref().Identity()] = e
		}
	}
	at := []string{"spec", "template", "metadata", "annotations", configHash}
	for _, e := range p.entries {
		if !slices.Contains(workload.Revisioned.Members, e.ref().GroupKind()) || !e.handling.Writes() {
			continue
		}
		earlier := cmp.Or(e.member.Config, &configuration{Found: e.live.Text(at...)})
		e.member.Config = &configuration{Found: earlier.Found, Uses: p.usesOf(e, earlier, sources)}
		changed := map[string]string{}
		for name, hashes := range e.member.Config.Uses {
			if hashes[0] != hashes[1] {
				changed[name] = hashes[1]
			}
		}
		if len(changed) > 0 {
			e.desired.Set(p.record.hash(changed), at...)
		} else if earlier.Found != "" {
			e.desired.Set(earlier.Found, at...)
		}
	}
}

// usesOf keeps the hashes of what is no longer among sources, since that is no change to the Pods.
func (p *plan) usesOf(e *entry, earlier *configuration, sources map[object.Ref]*entry) map[string][2]string {
	uses := map[string][2]string{}
	registry.VisitUses(e.desired, func(used object.Ref, _ map[string]any, _ string) {
		name, source := used.Kind+"/"+used.Name, sources[used.Identity()]
		hashes, isKnown := earlier.Uses[name]
		if source != nil {
			declared := p.withoutIgnored(source.desired)
			if hashes[1] = p.record.hash(dataOf(declared, declared)); !isKnown {
				hashes[0] = hashes[1]
			}
			if !isKnown && registry.Uses(e.live, used) {
				hashes[0] = p.record.hash(dataOf(source.live, declared))
			}
		}
		if isKnown || source != nil {
			uses[name] = hashes
		}
	})
	return uses
}

// dataOf returns what o has under the keys of declared. Keys that others set are not the app's to mind.
func dataOf(o, declared object.Object) map[string]any {
	data := map[string]any{}
	for _, field := range []string{"data", "binaryData"} {
		for key := range declared.Map(field) {
			data[field+"/"+key] = o.Get(field, key)
		}
	}
	return data
}
