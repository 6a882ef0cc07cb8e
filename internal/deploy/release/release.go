// Package release is the lifecycle's store for Helm releases. It renders with Helm's SDK, keeps the revisions in
// Helm's own storage and writes as Helm's field manager, so that Salt and the helm program can both work on one
// release. It knows nothing of Salt.
package release

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"helm.sh/helm/v4/pkg/release/common"
	helm "helm.sh/helm/v4/pkg/release/v1"
	"k8s.io/apimachinery/pkg/util/json"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/owner"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/redact"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/chart"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/manifest"
)

// These are stored in clusters.
const (
	// recordPrefix starts the names of a release's Lease and of its record.
	recordPrefix = "salt-helm."
	// leased labels a pending revision whose writer holds the Lease. Helm's only lock is
	// a pending revision, which a run that is killed leaves for good.
	leased    = "salt-k8s-bridge/leased"
	managedBy = "app.kubernetes.io/managed-by"
)

// A Release is one call's handle on a release, which need not exist.
type Release struct {
	deploy.Options
	// Replace and Ignore are as in engine.Options.
	Replace bool
	Ignore  []object.Path
}

// A Source is what a release is to be.
type Source struct {
	Chart  *chart.Chart
	Values map[string]any
	Gaps   manifest.Gaps
	// Run is the plugin that renders the chart.
	Run             chart.Runner
	CRDs            CRDPolicy
	CreateNamespace bool
}

// A Revision is Helm's record of one install, upgrade or rollback.
type Revision = helm.Release

// ErrAbsent is in the error for a release that does not exist.
var ErrAbsent = errors.New("not found")

// Check refuses a name that Helm would.
func (r Release) Check() error { return cmp.Or(chart.CheckName(r.Name), r.ID.Check()) }

// Deploy installs or upgrades a release or, if it has this chart and these values already, repairs its objects.
func (r Release) Deploy(ctx context.Context, source Source) (deploy.Result, error) {
	renderer, err := r.newRenderer(source)
	if err != nil {
		return deploy.Result{}, err
	}
	return r.lifecycle(renderer).Run(ctx, deploy.Goal{})
}

// Rollback makes a new revision of an earlier one.
func (r Release) Rollback(ctx context.Context, to deploy.RollbackTarget) (deploy.Result, error) {
	history, err := r.ReadHistory(ctx)
	if err != nil {
		return deploy.Result{}, err
	}
	return r.Lifecycle().Rollback(ctx, history.outcomes(), to)
}

// Remove deletes a release's objects, and then its history. What holds data and
// stays is left in the record, so that a later call can still delete it.
func (r Release) Remove(ctx context.Context) (deploy.Result, error) {
	return r.Lifecycle().Run(ctx, deploy.Goal{Remove: true})
}

// Lifecycle returns the release's, for what needs no chart.
func (r Release) Lifecycle() deploy.Lifecycle { return r.lifecycle(nil) }

func (r Release) lifecycle(renderer *renderer) deploy.Lifecycle {
	marks := deploy.Owner{
		Tracker: r.String(), Manager: owner.Helm, RecordName: r.recordRef().Name, Owns: r.owns, Unmark: unmark,
	}
	return deploy.Lifecycle{Options: r.Options, Policy: deploy.ReleasePolicy, Store: store{r, renderer}, Owner: marks}
}

func (r Release) owns(o object.Object) bool {
	return owner.ReleaseOf(o) == r.String() && owner.Holder(o, r.String()) == ""
}

func unmark(object.Object) object.Object {
	return object.Object{"metadata": map[string]any{
		"labels":      map[string]any{managedBy: nil},
		"annotations": map[string]any{owner.ReleaseName: nil, owner.ReleaseNamespace: nil},
	}}
}

// ReadHistory returns the history of a release that exists.
func (r Release) ReadHistory(ctx context.Context) (History, error) {
	history, err := r.loadHistory(ctx)
	if err == nil && history == nil {
		return nil, fmt.Errorf("release %s %w", r, ErrAbsent)
	}
	return history, err
}

// Objects reads the objects of a revision.
func (r Release) Objects(ctx context.Context, revision *Revision) ([]engine.Object, error) {
	objects, err := r.manifestsOf(revision)
	if err != nil {
		return nil, err
	}
	return r.Find(ctx, objects, r.Namespace)
}

// VersionOf returns the version that the release runs of a chart, or "" if it runs none or another chart.
func (r Release) VersionOf(ctx context.Context, chartName string) (string, error) {
	history, err := r.loadHistory(ctx)
	running := history.find(history.outcomes().Running().Number)
	if history.isInstalled() && running.Chart.Name() == chartName {
		return running.Chart.Metadata.Version, nil
	}
	return "", err
}

// ChartOf names a revision's chart as Helm does: "web-1.2.0".
func ChartOf(revision *Revision) string {
	return revision.Chart.Name() + "-" + revision.Chart.Metadata.Version
}

// ValuesOf returns those that a revision was given, with whole numbers as such.
func ValuesOf(revision *Revision) map[string]any {
	values := map[string]any{}
	if data, err := json.Marshal(revision.Config); err == nil && revision.Config != nil {
		_ = json.Unmarshal(data, &values) // which it has just written
	}
	return values
}

// Describe returns a revision's description, with secrets hidden: the helm program stores a failure's whole message.
func (r Release) Describe(revision *Revision) string {
	if revision.Info.Status != common.StatusFailed {
		return revision.Info.Description
	}
	_, _ = r.manifestsOf(revision) // to learn its Secrets, as far as they can be read
	return r.Client.Secrets().Scrub(redact.WithoutValues(revision.Config, revision.Info.Description))
}
