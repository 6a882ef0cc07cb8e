package kube

import (
	"context"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/wait"
)

// A Backoff spaces out retries. Its pauses double, and are jittered so that many minions do not return at once.
type Backoff struct {
	start                time.Time
	base, longest, pause time.Duration
}

// NewBackoff returns a Backoff whose pauses grow from first to a hundred times that.
func NewBackoff(first time.Duration) *Backoff {
	b := &Backoff{start: time.Now(), longest: 100 * first}
	b.AtLeast(first)
	return b
}

// AtLeast lengthens the next pause, if need be.
func (b *Backoff) AtLeast(pause time.Duration) {
	if pause > b.base {
		b.base, b.pause = pause, wait.Jitter(pause, 0.5)
	}
}

// Elapsed is the time since the first try.
func (b *Backoff) Elapsed() time.Duration { return time.Since(b.start) }

// Allows reports whether there is time for another try. The last must end
// before ctx does, or a timeout would take the place of the server's reason.
func (b *Backoff) Allows(ctx context.Context, retryTimeout time.Duration) bool {
	deadline, has := ctx.Deadline()
	return b.Elapsed()+b.pause < retryTimeout && (!has || time.Until(deadline) > b.pause+time.Second)
}

// Retry waits for the next try, if Allows says that there is one.
func (b *Backoff) Retry(ctx context.Context, retryTimeout time.Duration) bool {
	return b.Allows(ctx, retryTimeout) && b.Wait(ctx) == nil
}

// Wait sleeps for the current pause, and doubles the next.
func (b *Backoff) Wait(ctx context.Context) error {
	pause, next := b.pause, min(2*b.base, b.longest)
	b.base = 0
	b.AtLeast(next)
	return sleep(ctx, pause)
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}

// conflictTimeout is how long a write is retried while other writers get in first. It is long because each round has
// one winner: the last of many writers succeeds only after all the others, however slow they are.
const conflictTimeout = time.Minute

// ConflictRetries returns a function to call after each conflict, which says whether to read the object and try again.
// The first time it returns at once, later after a pause.
func ConflictRetries(ctx context.Context) (again func() bool) {
	var backoff *Backoff
	return func() bool {
		if backoff == nil {
			backoff = NewBackoff(10 * time.Millisecond)
			return true
		}
		return backoff.Retry(ctx, conflictTimeout)
	}
}

// RetryOnConflict repeats a read and the write that is based on it, while other writers get in between.
func RetryOnConflict(ctx context.Context, try func() error) error {
	for again := ConflictRetries(ctx); ; {
		if err := try(); !apierrors.IsConflict(err) || !again() {
			return err
		}
	}
}
