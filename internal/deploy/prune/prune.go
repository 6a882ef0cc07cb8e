// Package prune decides which of the objects that have left an app or a release
// may be deleted. It writes nothing, and knows nothing of Salt.
package prune

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/kapp"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/owner"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
)

// Rules are all that bears on one decision.
type Rules struct {
	Client    *kube.Client
	Foresight *engine.Predictions
	// Self is the ID of the app or release, as an owner.Tracker.
	Self string
	// PruneData lets Namespaces, CRDs, volumes and claims be deleted.
	PruneData bool
	// Staying are the identities of the objects that no deletion may take along. Decide adds to them.
	Staying map[object.Ref]bool
	// Home, unless empty, is a namespace that stays for the records in it.
	Home string
	// IsRemoval says that the objects were asked to go, whether or not Pods use them.
	IsRemoval bool
	// Coming are changes that are yet to be written and awaited, and may put an end to some Pods.
	Coming engine.Report
}

// A Candidate is an object that is Self's, and is no longer wanted. Desired is its last manifest, if that is known.
type Candidate struct {
	engine.Change
	// Spared, unless empty, is the caller's own reason never to delete it.
	Spared string
}

// A Decision says what is to become of some candidates.
type Decision struct {
	Delete engine.Report
	// Release are never to be deleted. Retain are not to be deleted yet, and so must not be forgotten.
	Release, Retain engine.Report
	// Remarks say why each of those stays.
	Remarks []string
}

// Decide is the one place that lets an app or a release delete an object.
func (r Rules) Decide(ctx context.Context, candidates []Candidate) (d Decision, err error) {
	spare := func(among *engine.Report, change engine.Change, why string) {
		*among, d.Remarks = append(*among, change), append(d.Remarks, fmt.Sprintf("%s stays: %s", change.Ref, why))
		r.Staying[change.Ref.Identity()] = true
	}
	for _, c := range candidates {
		switch why := cmp.Or(r.whyKept(c.Change), c.Spared); {
		case why != "":
			spare(&d.Release, c.Change, why)
		case holdsData(c.Live) && !r.PruneData && !c.Live.Terminating():
			spare(&d.Retain, c.Change, "only prune_data: true deletes what holds data")
		default:
			d.Delete = append(d.Delete, c.Change)
		}
	}
	// What a Pod keeps, keeps its Namespace.
	for _, whyNeeded := range []func(context.Context, object.Object) (string, error){r.newUsers(d.Delete).whyUsed, r.whyNeeded} {
		var unneeded engine.Report
		for _, change := range d.Delete {
			switch why, err := whyNeeded(ctx, change.Live); {
			case err != nil:
				return d, err
			case why != "" && !change.Live.Terminating():
				spare(&d.Retain, change, why)
			default:
				unneeded = append(unneeded, change)
			}
		}
		d.Delete = unneeded
	}
	return d, nil
}

func holdsData(o object.Object) bool {
	return registry.For(o.Ref().GroupKind()).HoldsData || registry.DeletesClaims(o)
}

// protected are the namespaces that a cluster cannot do without.
var protected = []string{"default", "kube-system", "kube-public", "kube-node-lease"}

// whyKept says why an object must never be deleted, or is empty.
func (r Rules) whyKept(change engine.Change) string {
	live := change.Live
	switch mark, others := cmp.Or(KeepMark(live), KeepMark(change.Desired)), owner.OtherTrackers(live, r.Self); {
	case mark != "":
		return "it has the " + mark
	case len(others) > 0:
		return "it belongs to " + others[0].Name + " too"
	case live.Controller() != nil && !kapp.OwnedForDeletion.In(live):
		return fmt.Sprintf("it is controlled by %s %s", live.Controller().Text("kind"), live.Controller().Text("name"))
	case live.Ref().GroupKind() == registry.Namespace && slices.Contains(protected, live.Ref().Name):
		return "the cluster needs it"
	default:
		return ""
	}
}

const fluxPrune = "kustomize.toolkit.fluxcd.io/prune"

// keepMarks are how the users of each tool save an object. Any of the values does, also in a list with commas.
var keepMarks = []struct{ sort, key, values string }{
	{"annotation", "helm.sh/resource-policy", "keep"},
	{"annotation", "cli-utils.sigs.k8s.io/on-remove", "keep"},
	{"annotation", "client.lifecycle.config.k8s.io/deletion", "detach"},
	{"annotation", kapp.DeleteStrategy.Key(), kapp.Orphan},
	{"annotation", "argocd.argoproj.io/sync-options", "prune=false prune=confirm delete=false delete=confirm"},
	{"annotation", fluxPrune, "disabled"},
	{"label", fluxPrune, "disabled"},
}

// KeepMark names the annotation or label that saves an object from pruning, or is empty.
func KeepMark(o object.Object) string {
	for _, mark := range keepMarks {
		for item := range strings.SplitSeq(strings.ToLower(o.Text("metadata", mark.sort+"s", mark.key)), ",") {
			if slices.Contains(strings.Fields(mark.values), strings.Join(strings.Fields(item), "")) {
				return mark.sort + " " + mark.key
			}
		}
	}
	return ""
}
