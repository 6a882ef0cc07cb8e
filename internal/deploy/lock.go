package deploy

import (
	"context"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy/lease"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/owner"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
)

func (l Lifecycle) leaseRef() object.Ref { return lease.Resource.Ref(l.Namespace, l.RecordName) }

// WithLock runs write while it holds the Lease, and tells it whether another run held that first.
// The context of write ends if the Lease is lost.
func (l Lifecycle) WithLock(ctx context.Context, write func(ctx context.Context, hasWaited bool) error) error {
	opts := lease.Options{Holder: l.Actor.holderIdentity(), Timeout: l.TimeLeft(), Waiting: l.OnLockWait}
	held, lock, err := lease.Acquire(ctx, l.Client, l.leaseRef(), opts)
	if l.LockIsOptional && apierrors.IsForbidden(err) {
		return write(ctx, false)
	} else if err != nil {
		return l.explainMissingNamespace(err)
	}
	err = lease.Explain(held, write(held, lock.HasWaited()))
	lock.Release(!l.KeepsLease || l.isRecordAbsent(ctx))
	return err
}

func (l Lifecycle) isRecordAbsent(ctx context.Context) bool {
	record, err := l.Client.Get(ctx, kube.Secrets, kube.Secrets.Ref(l.Namespace, l.RecordName))
	return record == nil && err == nil
}

// dryRunLock finds out whether the Lease could be taken.
func (l Lifecycle) dryRunLock(ctx context.Context) error {
	if l.LockIsOptional {
		return nil
	}
	_, err := l.Client.Create(ctx, lease.Resource, l.leaseRef().Object(), owner.Update)
	if apierrors.IsAlreadyExists(err) {
		return nil
	}
	return l.explainMissingNamespace(kube.Explain(l.leaseRef(), "acquire", err))
}

func (l Lifecycle) explainMissingNamespace(err error) error {
	if apierrors.IsNotFound(err) && !apierrors.IsUnexpectedServerError(err) {
		return fmt.Errorf("the namespace '%s' is not found; the %s keeps its record there, "+
			"so it must exist or be in the source", l.Namespace, l.Noun)
	}
	return err
}

// checkLock comes before each stage of writes. A repair stores no pending revision, which is all that the helm
// program respects, so it also checks that the record has not changed.
func (r *run) checkLock(ctx context.Context) error {
	if err := lease.Check(ctx); err != nil || !r.desired.IsRepair || r.goal.Remove || r.Client.IsDryRun() {
		return err
	}
	return r.checkCurrent(ctx)
}

func (r *run) checkCurrent(ctx context.Context) error {
	isCurrent, err := r.record.IsCurrent(ctx)
	if err == nil && !isCurrent {
		return ErrChanged
	}
	return err
}
