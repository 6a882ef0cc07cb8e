// Package release keeps Helm releases. It renders with Helm's SDK, records in
// Helm's own storage and writes as Helm's field manager, so that the helm program
// can take the next turn. The writing is the engine's, so a preview is the very
// path of a real run. It knows nothing of Salt.
package release

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"helm.sh/helm/v4/pkg/release/common"
	helm "helm.sh/helm/v4/pkg/release/v1"
	"k8s.io/apimachinery/pkg/util/json"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy/app"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy/lease"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/owner"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/redact"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/chart"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/hook"
)

// A Release is one call's handle on a release, which need not exist.
type Release struct {
	Namespace, Name string
	Client          *kube.Client
	// Engine has the options that tie the engine to the call.
	Engine engine.Options
	Waiter app.Waiter
	Lease  lease.Options
	// HistoryLimit is 0 to keep all revisions.
	HistoryLimit        int
	SkipHooks, TakeOver bool
	// PruneData lets Namespaces, CRDs, volumes and claims be deleted.
	PruneData bool
}

func (r Release) String() string { return r.Namespace + "/" + r.Name }

// A Revision is Helm's record of one install, upgrade or rollback.
type Revision = helm.Release

// A Result says what a call did to a release, or would do.
type Result struct {
	app.Result
	// Operation is empty unless a revision was made, or all were removed.
	Operation hook.Operation
	// Before and After are the revisions on either side of it. Each may be nil.
	Before, After *Revision
}

// ErrAbsent is in the error for a release that does not exist.
var ErrAbsent = errors.New("not found")

// Check refuses a name that Helm would.
func (r Release) Check() error {
	if err := chart.CheckName(r.Name); err != nil {
		return err
	}
	return app.ID{Namespace: r.Namespace, Name: r.Name}.Check()
}

// engine returns the options that all of a release's runs of the engine share. Its fields are its own, whoever has edited them.
func (r Release) engine() engine.Options {
	opts := r.Engine
	opts.Namespace, opts.Manager, opts.Force, opts.Owns = r.Namespace, owner.Helm, true, r.owns
	return opts
}

// Read returns the history of a release that exists.
func (r Release) Read(ctx context.Context) (History, error) {
	history, err := r.history(ctx)
	if err == nil && history == nil {
		return nil, fmt.Errorf("release %s %w", r, ErrAbsent)
	}
	return history, err
}

// VersionOf returns the version that the release runs of a chart, or "" if it runs none or another chart.
func (r Release) VersionOf(ctx context.Context, chartName string) (string, error) {
	history, err := r.history(ctx)
	if running := cmp.Or(history.lastGood(), history.Latest()); history.isInstalled() && running.Chart.Name() == chartName {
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

// Describe returns a revision's description. The helm program stores a failure's whole message there, secrets included.
func (r Release) Describe(revision *Revision) string {
	if revision.Info.Status != common.StatusFailed {
		return revision.Info.Description
	}
	_, _ = r.documents(revision) // to learn its Secrets, as far as they can be read
	return r.Client.Secrets().Scrub(redact.WithoutValues(revision.Config, revision.Info.Description))
}
