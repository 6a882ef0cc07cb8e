package release

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	"helm.sh/helm/v4/pkg/release/common"
	helm "helm.sh/helm/v4/pkg/release/v1"
	"helm.sh/helm/v4/pkg/storage"
	"helm.sh/helm/v4/pkg/storage/driver"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/chart"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/hook"
)

func (u *update) Desired(ctx context.Context) (*deploy.Desired, error) {
	if u.desired == nil {
		if err := u.describe(ctx); err != nil {
			return nil, err
		}
	}
	if u.goal.Remove {
		return u.desired, nil
	}
	return u.desired, u.readObjects(ctx)
}

// describe chooses the revision that has the desired objects, and says what the run is.
func (u *update) describe(ctx context.Context) (err error) {
	d := &deploy.Desired{Inventory: &u.inventory}
	d.WhyKept = map[object.Ref]string{u.NamespaceRef().Identity(): "the release itself is in it"}
	if u.desired, u.revision = d, u.history.Latest(); u.revision != nil {
		d.StoredIn = fmt.Sprintf("%s.%s.v%d", storage.HelmStorageType, u.Name, u.revision.Version)
	}
	switch {
	case u.goal.AsStored:
		d.IsRepair, u.revision = true, u.history.find(cmp.Or(u.goal.Restores, u.outcomes.Running().Number))
		if u.revision == nil {
			return deploy.ErrChanged
		}
	case u.goal.Remove && !u.history.isInstalled(): // only what holds data is left of it
		d.IsRepair = true
		err = u.loadInventory(ctx)
		d.IsNew = len(u.inventory) < len(u.record.Entries) || !u.record.IsZero()
		return err
	case u.goal.Remove:
		d.Operation, d.Resumes = hook.Delete, u.revision.Info.Status == common.StatusUninstalling
	case u.goal.Restores != 0:
		d.Operation = hook.Rollback
		err = u.restore(ctx, u.goal.Restores)
	default:
		err = u.chooseOrRender(ctx)
	}
	if err != nil {
		return err
	}
	if !u.goal.Remove {
		d.Digest = digestOfNumber(u.revision.Version)
	}
	if d.IsRepair {
		return nil // and readObjects makes the inventory, since it reads the same objects
	}
	if err := u.loadInventory(ctx); err != nil {
		return err
	}
	d.Summary = u.summary()
	d.Number = d.Summary.NewRevision
	return u.loadHooks()
}

// chooseOrRender keeps the latest revision if it has the source's chart and values, and otherwise renders a new one.
func (u *update) chooseOrRender(ctx context.Context) (err error) {
	d, latest := u.desired, u.history.Latest()
	if u.busy != nil && u.outcomes.Latest().Outcome != deploy.Deploying {
		return u.busy
	}
	if latest != nil && latest.Info.Status == common.StatusDeployed {
		if d.IsRepair, err = u.renderer.matches(ctx, latest); err != nil || d.IsRepair {
			return err
		}
	}
	if err := u.checkNotRejected(ctx); err != nil {
		return err
	}
	// Unlike the helm program, this installs after a failed install, so that the install hooks get to succeed.
	d.Operation, u.revision = hook.Upgrade, u.nextRevision()
	if u.outcomes.LastGood().Number == 0 {
		d.Operation = hook.Install
	}
	typed, err := u.renderer.withNumbersOf(ctx, u.history.find(u.outcomes.Running().Number))
	if err != nil {
		return err
	}
	return typed.render(ctx, u.revision, d.Operation)
}

func (u *update) checkNotRejected(ctx context.Context) error {
	if !u.RollbackOnFailure || u.RetryFailed || len(u.history) < 2 {
		return nil
	}
	failed, latest := u.history[len(u.history)-2], u.history.Latest()
	hasRolledBack := latest.Info.RollbackRevision != 0 && u.outcomes.Latest().Outcome == deploy.Succeeded
	if failed.Info.Status != common.StatusFailed || !hasRolledBack {
		return nil
	}
	if isSame, err := u.renderer.matches(ctx, failed); err != nil || !isSame {
		return err
	}
	rejected := deploy.Revision{Number: failed.Version, Reason: u.Describe(failed)}
	return deploy.Rejection{Subject: "This chart with these values", Revision: rejected}
}

func (u *update) restore(ctx context.Context, number int) error {
	target, next := u.history.find(number), u.nextRevision()
	if target == nil { // it was there before the wait for the lock
		return fmt.Errorf("the history of release %s no longer has revision %d", u.ID, number)
	}
	next.Chart, next.Config, next.Manifest, next.Hooks = target.Chart, target.Config, target.Manifest, target.Hooks
	next.Labels, next.Info.Notes, next.Info.RollbackRevision = ownLabels(target), target.Info.Notes, number
	u.revision = next
	if u.Keep == nil {
		return nil
	}
	return u.keepCurrentManifests(ctx)
}

// keepCurrentManifests changes the manifest of a rollback, which is then the output of no chart.
func (u *update) keepCurrentManifests(ctx context.Context) error {
	var current []engine.Object
	for _, number := range u.outcomes.InForce() {
		objects, err := objectsOf(chart.Objects(u.history.find(number).Manifest))
		if err != nil {
			return err
		}
		current = append(current, objects...)
	}
	objects, err := objectsOf(chart.Objects(u.revision.Manifest))
	if err == nil {
		objects, err = u.WithKept(ctx, objects, current)
	}
	var text strings.Builder
	for _, o := range objects {
		fields, _ := object.KubectlYAML(o.Desired) // it came from YAML
		fmt.Fprintf(&text, "---\n# Source: %s\n%s", o.Origin, fields)
	}
	u.revision.Manifest = text.String()
	u.revision.Labels[digestLabel] = hashRendering(u.revision)
	return err
}

// nextRevision returns one with no content yet.
func (u *update) nextRevision() *Revision {
	now := time.Now()
	next := &Revision{
		Name: u.Name, Namespace: u.Namespace, Version: 1, Labels: map[string]string{},
		Info: &helm.Info{FirstDeployed: now, LastDeployed: now}, ApplyMethod: string(helm.ApplyMethodServerSideApply),
	}
	if latest := u.history.Latest(); latest != nil {
		next.Version, next.Labels = latest.Version+1, ownLabels(latest)
		next.Info.FirstDeployed = latest.Info.FirstDeployed
	}
	return next
}

// ownLabels leaves out those that the storage sets.
func ownLabels(revision *Revision) map[string]string {
	labels := map[string]string{}
	maps.Copy(labels, revision.Labels)
	maps.DeleteFunc(labels, func(key, _ string) bool { return slices.Contains(driver.GetSystemLabels(), key) })
	return labels
}

func (u *update) summary() *deploy.Summary {
	s, latest := &deploy.Summary{Operation: u.desired.Operation}, u.history.Latest()
	if latest != nil {
		s.OldRevision, s.OldChart = latest.Version, ChartOf(latest)
	}
	if !u.goal.Remove {
		s.NewRevision, s.NewChart = u.revision.Version, ChartOf(u.revision)
	}
	if s.Operation == hook.Upgrade || s.Operation == hook.Rollback {
		s.ChangedValues = changedValues(latest.Config, u.revision.Config)
	}
	return s
}

// loadHooks also has the revision note how each hook has ended, for `helm status`.
func (u *update) loadHooks() error {
	d := u.desired
	var records []*helm.Hook
	for _, record := range u.revision.Hooks {
		objects, err := objectsOf(chart.HookObjects([]*helm.Hook{record}))
		if err != nil && !u.SkipHooks {
			return err
		}
		for _, o := range objects {
			d.Hooks, records = append(d.Hooks, o.Desired), append(records, record)
		}
	}
	d.OnHookEnd = func(o object.Object, started time.Time, err error) {
		run := helm.HookExecution{StartedAt: started, CompletedAt: time.Now(), Phase: helm.HookPhaseSucceeded}
		if err != nil {
			run.Phase = helm.HookPhaseFailed
		}
		for i, each := range d.Hooks {
			if reflect.DeepEqual(each, o) {
				records[i].LastRun = run
			}
		}
	}
	if u.SkipHooks {
		return nil
	}
	return u.gaps().CheckHooks(d.Hooks)
}
