package release

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy"
)

// Test runs the tests of the latest revision, and notes in it how each has ended, as `helm test` does.
func (r Release) Test(ctx context.Context) (revision int, results []deploy.TestResult, err error) {
	test := func(ctx context.Context, _ bool) error {
		history, err := r.ReadHistory(ctx)
		if err != nil {
			return err
		}
		if !history.isInstalled() {
			return fmt.Errorf("release %s %w", r, ErrAbsent)
		}
		u := &update{store: store{Release: r}, revision: history.Latest(), desired: &deploy.Desired{}}
		revision = u.revision.Version
		_, err = r.manifestsOf(u.revision) // to learn its Secrets
		if err = cmp.Or(err, r.checkNotBusy(history), u.loadHooks()); err != nil {
			return err
		}
		results, err = r.Lifecycle().Test(ctx, u.desired)
		if results == nil || r.Client.IsDryRun() {
			return err
		}
		return errors.Join(err, r.storeIfLatest(ctx, u.revision))
	}
	if _, err = r.ReadHistory(ctx); err == nil && r.Client.IsDryRun() {
		err = test(ctx, false)
	} else if err == nil {
		err = r.Lifecycle().WithLock(ctx, test)
	}
	return revision, results, err
}

// storeIfLatest leaves a revision alone that the helm program, which takes no Lease, has superseded meanwhile.
func (r Release) storeIfLatest(ctx context.Context, revision *Revision) error {
	history, err := r.loadHistory(ctx)
	if !history.endsWith(revision) {
		return err
	}
	return r.mark(ctx, revision, revision.Info.Status, "")
}
