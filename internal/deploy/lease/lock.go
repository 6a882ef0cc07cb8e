package lease

import (
	"context"
	"slices"
	"time"

	coordination "k8s.io/api/coordination/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	typed "k8s.io/client-go/kubernetes/typed/coordination/v1"
	"k8s.io/client-go/tools/leaderelection/resourcelock"
	"k8s.io/utils/ptr"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/owner"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
)

// A lock ends an election that client-go would go on with in silence: one that
// the server refuses, or that another has won since.
type lock struct {
	resourcelock.LeaseLock
	lease   *Lease
	waiting func(holder string)
	// wasHeld and awaited are touched by the election's goroutine alone.
	wasHeld bool
	awaited string
}

func (k *lock) Get(ctx context.Context) (*resourcelock.LeaderElectionRecord, []byte, error) {
	record, raw, err := k.LeaseLock.Get(ctx)
	switch {
	case apierrors.IsNotFound(err) && k.wasHeld:
		return nil, nil, k.lease.lostTo("")
	case apierrors.IsNotFound(err):
	case err != nil:
		k.giveUpOn(err)
	case record.HolderIdentity == k.Identity():
	case k.wasHeld:
		return nil, nil, k.lease.lostTo(record.HolderIdentity)
	case record.HolderIdentity != k.awaited && record.HolderIdentity != "":
		k.awaited = record.HolderIdentity
		k.lease.hasWaited.Store(true)
		k.waiting(k.awaited)
	}
	return record, raw, err
}

func (k *lock) Create(ctx context.Context, record resourcelock.LeaderElectionRecord) error {
	return k.note(k.LeaseLock.Create(ctx, record))
}

func (k *lock) Update(ctx context.Context, record resourcelock.LeaderElectionRecord) error {
	return k.note(k.LeaseLock.Update(ctx, record))
}

func (k *lock) note(err error) error {
	if err == nil {
		k.wasHeld = true
	} else if !apierrors.IsConflict(err) && !apierrors.IsAlreadyExists(err) {
		k.giveUpOn(err)
	}
	return err
}

// giveUpOn leaves a holder's errors to its deadline, since an outage may end before that.
func (k *lock) giveUpOn(err error) {
	if !k.wasHeld {
		k.lease.end(kube.Explain(k.lease.ref, "acquire", err))
	}
}

// leases are those of one namespace.
type leases struct {
	typed.LeaseInterface
	client   *kube.Client
	identity string
}

func (l leases) Leases(string) typed.LeaseInterface { return l }

// Get shows another's Lease as free if it has run out by the server's own clock.
// client-go trusts no clock, and would have each run wait for the whole duration.
func (l leases) Get(ctx context.Context, name string, opts metav1.GetOptions) (*coordination.Lease, error) {
	lease, err := l.LeaseInterface.Get(ctx, name, opts)
	if err != nil || ptr.Deref(lease.Spec.HolderIdentity, "") == l.identity {
		return lease, err
	}
	const rounding = 2 * time.Second
	lifetime := time.Duration(ptr.Deref(lease.Spec.LeaseDurationSeconds, 0))*time.Second + rounding
	isRecent := func(write metav1.ManagedFieldsEntry) bool {
		return write.Time == nil || l.client.Since(write.Time.Time) < lifetime
	}
	if len(lease.ManagedFields) > 0 && !slices.ContainsFunc(lease.ManagedFields, isRecent) {
		lease.Spec.HolderIdentity = nil
	}
	return lease, nil
}

func (l leases) Create(ctx context.Context, lease *coordination.Lease, _ metav1.CreateOptions) (*coordination.Lease, error) {
	return kube.WriteTyped(ctx, l.client.Create, Resource, lease, owner.Update)
}

func (l leases) Update(ctx context.Context, lease *coordination.Lease, _ metav1.UpdateOptions) (*coordination.Lease, error) {
	return kube.WriteTyped(ctx, l.client.Replace, Resource, lease, owner.Update)
}
