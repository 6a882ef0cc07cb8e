package app

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/redact"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/hook"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/manifest"
)

// Settings are the arguments that decide what a set makes of the cluster, so a rollback needs them too.
type Settings struct {
	Force   bool          `json:"force,omitempty"`
	Replace bool          `json:"replace,omitempty"`
	Ignore  []object.Path `json:"ignore,omitempty"`
	// NoRestart keeps a changed ConfigMap or Secret from rolling the workloads.
	NoRestart bool `json:"noRestart,omitempty"`
}

// A snapshot is the set of a revision, as its source gave it.
type snapshot struct {
	Settings
	Objects []object.Object `json:"objects"`
	hook.Set
	// Hidden are the secret texts that stand in its objects other than Secrets. It is nil in a set of format 1.
	Hidden []string `json:"hidden,omitzero"`
	// Elsewhere says, for each other namespace, where its Secrets are kept. The set has only their addresses.
	Elsewhere map[string]pointer `json:"elsewhere,omitempty"`
}

func (s snapshot) documents(origin string) []manifest.Document {
	documents := make([]manifest.Document, len(s.Objects))
	for i, o := range s.Objects {
		documents[i] = manifest.FromObject(o).From(origin)
	}
	return documents
}

// notSecrets returns the objects and hooks of other kinds.
func (s snapshot) notSecrets() (others []any) {
	for _, o := range slices.Concat(s.Objects, s.Hooks) {
		if kind := o.Ref().GroupKind(); kind != registry.Secret && kind != registry.CRD {
			others = append(others, map[string]any(o))
		}
	}
	return others
}

// teach lets a job know the secrets that the set's own deploy knew.
func (s snapshot) teach(secrets *redact.Secrets) {
	for _, text := range s.Hidden {
		secrets.Add(text)
	}
	if s.Hidden == nil { // so only their names can tell them
		for _, text := range redact.InValues(map[string]any{"objects": s.notSecrets()}) {
			secrets.Add(text)
		}
	}
}

// learnEarlierSecrets keeps what leaves the objects from showing in their diffs.
func (p *plan) learnEarlierSecrets(ctx context.Context) error {
	for _, revision := range slices.CompactFunc([]Revision{p.record.lastGood(), p.record.Latest()}, func(a, b Revision) bool { return a.Digest == b.Digest }) {
		if revision.Number == 0 || revision.Digest == p.digest {
			continue
		}
		set, err := p.loadSet(ctx, revision.Number) // which a killed run may not have stored
		if kube.IsOutage(err) {
			return err
		}
		set.teach(p.Client.Secrets())
	}
	return nil
}

// storeSource stores the plan's set as that of a revision.
func (p *plan) storeSource(ctx context.Context, revision int) (err error) {
	p.source.Hidden = p.Client.Secrets().In(p.source.notSecrets())
	set, elsewhere := p.split(p.record, revision, p.source)
	if err := p.storeSet(ctx, revision, set, 0); err != nil {
		return err
	}
	for _, each := range elsewhere {
		switch err := p.storeSecrets(ctx, each); {
		case engine.DependsOnPendingChange(err): // as by the set's own Namespace
			p.unstored = append(p.unstored, each)
		case err != nil:
			return err
		}
	}
	return nil
}

// storeLate tries again after the rollout. A namespace that is still missing has none of the Secrets either.
func (p *plan) storeLate(ctx context.Context) {
	for _, each := range p.unstored {
		if err := p.storeSecrets(ctx, each); err != nil && !apierrors.IsNotFound(err) {
			p.Engine.Warn("no rollback can return to this revision: " + err.Error())
		}
	}
}

func (id ID) setParts(revision int) parts {
	return parts{id.Namespace, fmt.Sprintf("%s%s.%d", setPrefix, id.Name, revision)}
}

func (a App) storeSet(ctx context.Context, revision int, s snapshot, skipped int) error {
	return a.writeParts(ctx, a.setParts(revision), s, skipped)
}

func (a App) loadSet(ctx context.Context, revision int) (s snapshot, err error) {
	if err := a.readParts(ctx, a.setParts(revision), &s); err != nil {
		return snapshot{}, fmt.Errorf("the set of revision %d: %w", revision, err)
	}
	return s, nil
}

// dropSets deletes the stored sets that none of revisions has and, if asked, their Secrets in other namespaces.
func (a App) dropSets(ctx context.Context, revisions []Revision, andElsewhere bool) error {
	listed, err := a.Client.List(ctx, kube.Secrets, kube.ListOptions{
		Namespace: a.Namespace, LabelSelector: historyOf + "=" + a.label(), MetadataOnly: true,
	})
	if err != nil {
		return fmt.Errorf("list the history of app %s: %w", a.ID, err)
	}
	unused := map[int][]object.Object{}
	for _, part := range listed {
		numbers, isPart := strings.CutPrefix(part.Ref().Name, setPrefix+a.Name+".")
		revision, _ := strconv.Atoi(strings.Split(numbers, ".")[0]) // no revision is 0
		if isPart && !slices.ContainsFunc(revisions, func(r Revision) bool { return r.Number == revision }) {
			unused[revision] = append(unused[revision], part)
		}
	}
	for _, revision := range slices.Sorted(maps.Keys(unused)) {
		if andElsewhere {
			if err := a.dropSecrets(ctx, revision); err != nil {
				return err
			}
		}
		for _, part := range unused[revision] {
			if err := a.deletePart(ctx, part); err != nil {
				return err
			}
		}
	}
	return nil
}
