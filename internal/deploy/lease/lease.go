// Package lease lets one process at a time hold a Lease. It knows nothing of
// Salt, or of what the Lease guards.
package lease

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-logr/logr"
	coordination "k8s.io/api/coordination/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	typed "k8s.io/client-go/kubernetes/typed/coordination/v1"
	"k8s.io/client-go/tools/leaderelection"
	"k8s.io/client-go/tools/leaderelection/resourcelock"
	"k8s.io/utils/ptr"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/owner"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
)

const (
	// duration is how long a holder that was killed keeps the others out.
	duration = 15 * time.Second
	// renewDeadline is when a holder that cannot renew gives up, well before another may start.
	renewDeadline = 10 * time.Second
	retryPeriod   = time.Second
	// releaseTime is short, since a Lease that is not released runs out anyway.
	releaseTime = 3 * time.Second
)

// Resource is that of Leases.
var Resource = kube.Resource{APIVersion: "coordination.k8s.io/v1", Kind: "Lease", Plural: "leases", Namespaced: true}

// ErrLost is the cause with which a Lease's context ends when it cannot be kept.
var ErrLost = errors.New("was lost, so the writes were stopped")

// ErrTaken is in that cause too if another holder has been seen.
var ErrTaken = errors.New("it is held by")

// Options say who wants a Lease.
type Options struct {
	Holder string
	// Timeout is how long to wait for another holder. 0 is no limit.
	Timeout time.Duration
	// Waiting is told of each holder that is waited for.
	Waiting func(holder string)
}

// A Lease is held until Release.
type Lease struct {
	ref      object.Ref
	client   *kube.Client
	identity string
	end      context.CancelCauseFunc
	// stopRenewing returns once no renewal is under way.
	stopRenewing func()
	// outer is one that was held when this was acquired, or nil.
	outer     *Lease
	hasWaited atomic.Bool
}

// HasWaited reports that another held the Lease first, so that whatever was read before may be out of date.
func (l *Lease) HasWaited() bool { return l.hasWaited.Load() }

type heldKey struct{}

func heldIn(ctx context.Context) *Lease {
	l, _ := ctx.Value(heldKey{}).(*Lease)
	return l
}

// IsHeld reports whether ctx is that of a Lease.
func IsHeld(ctx context.Context) bool { return heldIn(ctx) != nil }

// Without returns a context that outlasts the Leases of ctx, and passes Check.
func Without(ctx context.Context) context.Context {
	return context.WithValue(context.WithoutCancel(ctx), heldKey{}, nil)
}

// Acquire waits for a Lease. The context that it returns ends if that is lost, and is the one for Check.
func Acquire(ctx context.Context, c *kube.Client, ref object.Ref, opts Options) (context.Context, *Lease, error) {
	held, end := context.WithCancelCause(ctx)
	l := &Lease{ref: ref, client: c, identity: opts.Holder + " " + rand.Text()[:6], end: end, outer: heldIn(ctx)}
	elector, acquired, err := l.newElector(opts.Waiting)
	if err != nil {
		end(err)
		return nil, nil, err
	}
	var running sync.WaitGroup
	running.Go(func() { elector.Run(logr.NewContext(held, logr.Discard())) })
	l.stopRenewing = func() { end(nil); running.Wait() }
	var timeout <-chan time.Time
	if opts.Timeout != 0 {
		timeout = time.After(opts.Timeout)
	}
	select {
	case <-acquired:
		return context.WithValue(held, heldKey{}, l), l, nil
	case <-held.Done():
		err = context.Cause(held)
	case <-timeout:
		//nolint:staticcheck // as callers match it
		err = fmt.Errorf("Timeout waiting for %s, which is held by '%s'", ref, elector.GetLeader())
	}
	l.Release(false)
	return nil, nil, err
}

func (l *Lease) newElector(waiting func(string)) (*leaderelection.LeaderElector, chan struct{}, error) {
	clientset, err := l.client.Clientset(owner.Update)
	if err != nil {
		return nil, nil, err
	}
	acquired := make(chan struct{})
	elector, err := leaderelection.NewLeaderElector(leaderelection.LeaderElectionConfig{
		Lock: &lock{lease: l, waiting: waiting, LeaseLock: resourcelock.LeaseLock{
			LeaseMeta:  metav1.ObjectMeta{Namespace: l.ref.Namespace, Name: l.ref.Name},
			Client:     leases{clientset.CoordinationV1().Leases(l.ref.Namespace), l.client, l.identity},
			LockConfig: resourcelock.ResourceLockConfig{Identity: l.identity},
		}},
		LeaseDuration: duration, RenewDeadline: renewDeadline, RetryPeriod: retryPeriod,
		Callbacks: leaderelection.LeaderCallbacks{
			OnStartedLeading: func(context.Context) { close(acquired) },
			OnStoppedLeading: func() { l.end(fmt.Errorf("%s could not be renewed, and %w", l.ref, ErrLost)) },
		},
	})
	return elector, acquired, err
}

func (l *Lease) lostTo(holder string) error {
	err := fmt.Errorf("%s %w", l.ref, ErrLost)
	if holder != "" {
		err = fmt.Errorf("%w; %w '%s'", err, ErrTaken, holder)
	}
	l.end(err)
	return err
}

// Explain blames the error of some work on the loss of its Lease, if held has ended for that.
// It keeps the lines after the first, which are the engine's account of what was written.
func Explain(held context.Context, err error) error {
	loss := context.Cause(held)
	if err == nil || !errors.Is(loss, ErrLost) || errors.Is(err, ErrLost) {
		return err
	}
	if _, account, has := strings.Cut(err.Error(), "\n"); has {
		return fmt.Errorf("%w\n%s", loss, account)
	}
	return loss
}

// Check asks the server whether the Leases of ctx, if it has any, are still held.
// A process that was suspended would otherwise write before its next renewal told it.
func Check(ctx context.Context) error {
	for l := heldIn(ctx); l != nil; l = l.outer {
		live, err := l.client.Get(ctx, Resource, l.ref)
		if err != nil {
			return kube.Explain(l.ref, "read", err)
		}
		if holder := live.Text("spec", "holderIdentity"); holder != l.identity {
			return l.lostTo(holder)
		}
	}
	return nil
}

// IsTaken reports whether anybody holds a Lease that has not run out.
func IsTaken(ctx context.Context, c *kube.Client, ref object.Ref) (bool, error) {
	clientset, err := c.Clientset(owner.Update)
	if err != nil {
		return false, err
	}
	live, err := leases{LeaseInterface: clientset.CoordinationV1().Leases(ref.Namespace), client: c}.
		Get(ctx, ref.Name, metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		return false, nil
	}
	return err == nil && ptr.Deref(live.Spec.HolderIdentity, "") != "", kube.Explain(ref, "read", err)
}

// Release frees the Lease, or deletes it, unless another holds it by now.
func (l *Lease) Release(andDelete bool) {
	l.stopRenewing()
	ctx, cancel := context.WithTimeout(context.Background(), releaseTime)
	defer cancel()
	// A renewal that was cut off may still land, and cause a conflict.
	for isDue := true; isDue; {
		live, err := l.client.Get(ctx, Resource, l.ref)
		switch {
		case err != nil || live.Text("spec", "holderIdentity") != l.identity:
		case andDelete:
			_, err = l.client.Delete(ctx, Resource, live, kube.DeleteOptions{})
		default:
			live.Set("", "spec", "holderIdentity")
			_, err = l.client.Replace(ctx, Resource, live, owner.Update)
		}
		isDue = apierrors.IsConflict(err)
	}
}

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
