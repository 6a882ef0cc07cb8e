// Package app is the lifecycle's store for apps. It keeps an app's inventory and history in Secrets of its own
// format, and shapes the objects as an app wants them: with its label, other tools' annotations followed,
// and workloads restarted when their configuration changes. It knows nothing of Salt.
package app

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"strings"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/kapp"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/owner"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry/annotation"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/hook"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/manifest"
)

// An App is one call's handle on an app, which need not exist.
type App struct{ deploy.Options }

// A Source is a set to deploy.
type Source struct {
	Documents []manifest.Document
	Hooks     hook.Set
	// Versions are those of the charts that the set was made from.
	Versions map[string]string
	Settings
	AllowEmpty bool
}

// Deploy makes the cluster hold a set, and prunes what has left it.
func (a App) Deploy(ctx context.Context, source Source) (deploy.Result, error) {
	return a.lifecycle(store{source: source}).Run(ctx, deploy.Goal{})
}

// Rollback deploys the set of a revision again, with that revision's settings.
func (a App) Rollback(ctx context.Context, to deploy.RollbackTarget) (deploy.Result, error) {
	record, err := a.ReadRecord(ctx)
	if err != nil {
		return deploy.Result{}, err
	}
	return a.Lifecycle().Rollback(ctx, record.Revisions, to)
}

// Remove deletes an app or, with a filter, some of its objects. What holds data
// and stays is left in the record, so that a later call can still delete it.
func (a App) Remove(ctx context.Context, filter Filter) (deploy.Result, error) {
	return a.lifecycle(store{filter: filter}).Run(ctx, deploy.Goal{Remove: true, IsPartial: !filter.isEmpty()})
}

// Lifecycle returns the app's, for what needs no source.
func (a App) Lifecycle() deploy.Lifecycle { return a.lifecycle(store{}) }

func (a App) lifecycle(s store) deploy.Lifecycle {
	return deploy.Lifecycle{Options: a.Options, Policy: deploy.AppPolicy, Store: s, Owner: deploy.Owner{
		Tracker: a.label(), Manager: a.manager(), RecordName: a.recordRef().Name, Owns: a.owns, Unmark: unmark,
	}}
}

// named returns the same call's handle on another app of the namespace.
func (a App) named(name string) App {
	a.Name = name
	return a
}

// label is the ID of the app's ApplySet, which the convention derives from its parent.
func (a App) label() string {
	parent := a.recordRef()
	sum := sha256.Sum256([]byte(strings.Join([]string{parent.Name, parent.Namespace, parent.Kind, ""}, ".")))
	return "applyset-" + base64.RawURLEncoding.EncodeToString(sum[:]) + "-v1"
}

func (a App) manager() owner.Manager { return owner.OfApp(a.Namespace, a.Name) }

func (a App) owns(o object.Object) bool { return labelOf(o) == a.label() }

func labelOf(o object.Object) string { return o.Text("metadata", "labels", owner.PartOf) }

func unmark(live object.Object) object.Object {
	labels := map[string]any{owner.PartOf: nil}
	if annotation.KappDeleteStrategy.Has(live, kapp.Orphan) {
		labels[kapp.OrphanedLabel] = ""
	}
	return object.Object{"metadata": map[string]any{"labels": labels}}
}

func (a App) hide(masks kapp.Masks) {
	if masks != nil {
		a.Client.Secrets().HideAlso(masks.Fields)
	}
}
