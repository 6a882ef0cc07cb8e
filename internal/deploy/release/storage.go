package release

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	stored "helm.sh/helm/v4/pkg/release"
	"helm.sh/helm/v4/pkg/release/common"
	"helm.sh/helm/v4/pkg/storage"
	"helm.sh/helm/v4/pkg/storage/driver"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy/lease"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
)

// A History is the revisions of a release, the oldest first.
type History []*Revision

// Latest returns nil if there is none.
func (h History) Latest() *Revision { return h.newest(func(*Revision) bool { return true }) }

func (h History) newest(isWanted func(*Revision) bool) *Revision {
	for _, each := range slices.Backward(h) {
		if isWanted(each) {
			return each
		}
	}
	return nil
}

func hasSucceeded(r *Revision) bool {
	return r.Info.Status == common.StatusDeployed || r.Info.Status == common.StatusSuperseded
}

func isUninstalled(r *Revision) bool { return r.Info.Status == common.StatusUninstalled }

// inForce returns the revisions whose objects may exist: the last that is deployed, and all since.
func (h History) inForce() History {
	for i, each := range slices.Backward(h) {
		if isUninstalled(each) {
			return h[i+1:]
		}
		if each.Info.Status == common.StatusDeployed {
			return h[i:]
		}
	}
	return h
}

// lastGood returns the revision to go back to, or nil.
func (h History) lastGood() *Revision {
	good := h.newest(func(r *Revision) bool { return hasSucceeded(r) || isUninstalled(r) })
	if good == nil || isUninstalled(good) {
		return nil
	}
	return good
}

func revisionsIn(found []stored.Releaser) (history History) {
	for _, each := range found {
		if r, is := each.(*Revision); is && r.Info != nil && r.Chart != nil && r.Chart.Metadata != nil {
			history = append(history, r)
		}
	}
	slices.SortFunc(history, func(a, b *Revision) int {
		return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Version, b.Version))
	})
	return history
}

func (r Release) history(ctx context.Context) (History, error) {
	store, secrets, err := openStorage(ctx, r.Client, r.Namespace)
	if err != nil {
		return nil, err
	}
	found, err := store.History(r.Name)
	if err != nil && !errors.Is(err, driver.ErrReleaseNotFound) {
		return nil, fmt.Errorf("read the history of release %s: %w", r, kube.WithoutURL(cmp.Or(errors.Unwrap(err), err)))
	}
	history := revisionsIn(found)
	if len(history) < secrets.listed {
		return nil, fmt.Errorf("one of the Secrets sh.helm.release.v1.%s.v* in %s is damaged; delete it", r.Name, r.Namespace)
	}
	for _, revision := range history {
		r.Client.Secrets().LearnValues(revision.Config)
		r.Client.Secrets().LearnValues(revision.Chart.Values)
	}
	return history, nil
}

// List returns the latest revision of each release in a namespace or, with "", in all.
func List(ctx context.Context, c *kube.Client, namespace string) (latest []*Revision, err error) {
	store, _, err := openStorage(ctx, c, namespace)
	if err != nil {
		return nil, err
	}
	found, err := store.ListReleases()
	if err != nil {
		return nil, fmt.Errorf("list the releases: %w", kube.WithoutURL(cmp.Or(errors.Unwrap(err), err)))
	}
	all := revisionsIn(found)
	for i, each := range all {
		isLatest := i+1 == len(all) || all[i+1].Name != each.Name || all[i+1].Namespace != each.Namespace
		if isLatest && !isUninstalled(each) {
			latest = append(latest, each)
		}
	}
	return latest, nil
}

// begin stores a pending revision. That is Helm's lock: of two writers, one finds the number taken.
func (r Release) begin(ctx context.Context, next *Revision) error {
	return r.write(ctx, next, func(store *storage.Storage) error {
		store.MaxHistory = r.HistoryLimit
		err := store.Create(next)
		if errors.Is(err, driver.ErrReleaseExists) {
			return errOvertaken
		}
		return err
	})
}

// mark stores a revision's new status. description may be empty, to keep the old one.
func (r Release) mark(ctx context.Context, revision *Revision, status common.Status, description string) error {
	delete(revision.Labels, leased)
	revision.SetStatus(status, cmp.Or(description, revision.Info.Description))
	if status == common.StatusUninstalling {
		revision.Info.Deleted = time.Now()
	}
	return r.write(ctx, revision, func(store *storage.Storage) error { return store.Update(revision) })
}

// purge removes the latest revision last, so that the next run can finish.
func (r Release) purge(ctx context.Context, history History) error {
	for _, revision := range history {
		err := r.write(ctx, revision, func(store *storage.Storage) error {
			_, err := store.Delete(r.Name, revision.Version)
			return err
		})
		if err != nil && !errors.Is(err, driver.ErrReleaseNotFound) {
			return err
		}
	}
	return nil
}

func (r Release) write(ctx context.Context, revision *Revision, change func(*storage.Storage) error) error {
	if err := lease.Check(ctx); err != nil {
		return err
	}
	store, _, err := openStorage(ctx, r.Client, r.Namespace)
	if err == nil {
		err = change(store)
	}
	if err != nil {
		return fmt.Errorf("store revision %d of release %s: %w", revision.Version, r, err)
	}
	return nil
}
