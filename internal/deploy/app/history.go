package app

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy"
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

// restoreSource makes the set of a stored revision the source.
func (u *update) restoreSource(ctx context.Context) error {
	revision := u.goal.Restores
	set, objects, err := u.storedSet(ctx, revision)
	if err == nil && u.Keep != nil {
		objects, err = u.withKept(ctx, objects)
	}
	stored := u.record.Revisions.Newest(func(r deploy.Revision) bool { return r.Number == revision })
	u.source = Source{Hooks: set.Set, Versions: stored.Versions, Settings: set.Settings, AllowEmpty: true}
	for _, o := range objects {
		document := manifest.FromObject(o.Desired).From(o.Origin)
		document.IsFromChart = true // as it may have been, and it cannot be corrected
		u.source.Documents = append(u.source.Documents, document)
	}
	return err
}

// storedSet returns that of a revision, whole, and its objects.
func (u *update) storedSet(ctx context.Context, revision int) (set snapshot, objects []engine.Object, err error) {
	if set, err = u.loadSet(ctx, revision); err != nil {
		return set, nil, err
	}
	if err := u.restoreSecrets(ctx, u.record, &set); err != nil {
		return set, nil, fmt.Errorf("revision %d cannot be restored, and nothing was written: %w", revision, err)
	}
	set.addSecretsTo(u.Client.Secrets())
	for _, o := range set.Objects {
		objects = append(objects, engine.Object{Desired: o, Origin: fmt.Sprintf("revision %d", revision)})
	}
	return set, objects, nil
}

func (u *update) withKept(ctx context.Context, target []engine.Object) ([]engine.Object, error) {
	var current []engine.Object
	for _, revision := range u.record.Revisions.InForce() {
		_, objects, err := u.storedSet(ctx, revision)
		if err != nil && !errors.Is(err, kube.ErrAbsent) { // a killed run may not have stored it
			return nil, err
		}
		current = append(current, objects...)
	}
	return u.WithKept(ctx, target, current)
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

// addSecretsTo adds the secrets that the set's own deploy knew.
func (s snapshot) addSecretsTo(secrets *redact.Secrets) {
	for _, text := range s.Hidden {
		secrets.Add(text)
	}
	if s.Hidden == nil { // so only their names can tell them
		for _, text := range redact.InValues(map[string]any{"objects": s.notSecrets()}) {
			secrets.Add(text)
		}
	}
}

// readPrevious reads the sets that may be in force. It also learns their secrets, so that what leaves the objects
// does not show in their diffs.
func (u *update) readPrevious(ctx context.Context) (err error) {
	u.previous = map[object.Ref][]object.Object{}
	good, last := u.record.Revisions.LastGood().Number, ""
	for _, revision := range u.record.Revisions {
		if revision.Number < good || revision.Digest == last {
			continue
		}
		last = revision.Digest
		set := u.set
		if revision.Digest != u.digest {
			if set, err = u.loadSet(ctx, revision.Number); err == nil { // a killed run may not have stored it
				err = u.restoreSecrets(ctx, u.record, &set)
			}
			if kube.IsOutage(err) {
				return err
			}
			set.addSecretsTo(u.Client.Secrets())
		}
		for _, o := range set.Objects {
			u.previous[o.Ref().Identity()] = append(u.previous[o.Ref().Identity()], o)
		}
	}
	return nil
}

// storeSource stores the plan's set as that of a revision.
func (u *update) storeSource(ctx context.Context, revision int) (err error) {
	u.set.Hidden = u.Client.Secrets().In(u.set.notSecrets())
	set, elsewhere := u.split(u.record, revision, u.set)
	if err := u.storeSet(ctx, revision, set, 0); err != nil {
		return err
	}
	for _, each := range elsewhere {
		switch err := u.storeSecrets(ctx, each); {
		case engine.DependsOnPendingChange(err): // such as the creation of its Namespace
			u.unstored = append(u.unstored, each)
		case err != nil:
			return err
		}
	}
	return nil
}

// storeRemainingSecrets tries again after the rollout.
// A namespace that is still missing has none of the Secrets either.
func (u *update) storeRemainingSecrets(ctx context.Context) {
	for _, each := range u.unstored {
		if err := u.storeSecrets(ctx, each); err != nil && !apierrors.IsNotFound(err) {
			u.Warn("no rollback can return to this revision: " + err.Error())
		}
	}
}

func (a App) setParts(revision int) parts {
	return parts{a.Namespace, fmt.Sprintf("%s%s.%d", setPrefix, a.Name, revision)}
}

func (a App) storeSet(ctx context.Context, revision int, s snapshot, skipped int) error {
	return a.writeParts(ctx, a.setParts(revision), s, skipped)
}

func (a App) loadSet(ctx context.Context, revision int) (s snapshot, err error) {
	if err := a.readParts(ctx, a.setParts(revision), &s); err != nil {
		return snapshot{}, fmt.Errorf("the manifests of revision %d: %w", revision, err)
	}
	return s, nil
}

// dropSets deletes the stored sets that none of revisions has and, if asked, their Secrets in other namespaces.
func (a App) dropSets(ctx context.Context, revisions deploy.History, inOtherNamespacesToo bool) error {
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
		if isPart && !slices.ContainsFunc(revisions, func(r deploy.Revision) bool { return r.Number == revision }) {
			unused[revision] = append(unused[revision], part)
		}
	}
	for _, revision := range slices.Sorted(maps.Keys(unused)) {
		if inOtherNamespacesToo {
			if err := a.dropSecrets(ctx, revision); err != nil {
				return err
			}
		}
		for _, part := range unused[revision] {
			if err := a.deleteSecret(ctx, part); err != nil {
				return err
			}
		}
	}
	return nil
}
