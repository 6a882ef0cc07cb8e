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

// NewBackoff returns one whose pauses grow from first to a hundred times that.
func NewBackoff(first time.Duration) *Backoff {
	p := &Backoff{start: time.Now(), longest: 100 * first}
	p.AtLeast(first)
	return p
}

// AtLeast lengthens the next pause, if need be.
func (p *Backoff) AtLeast(pause time.Duration) {
	if pause > p.base {
		p.base, p.pause = pause, wait.Jitter(pause, 0.5)
	}
}

// Elapsed is the time since the first try.
func (p *Backoff) Elapsed() time.Duration { return time.Since(p.start) }

// Allows reports whether there is time for another try. The last must end
// before ctx does, or a timeout would take the place of the server's reason.
func (p *Backoff) Allows(ctx context.Context, patience time.Duration) bool {
	deadline, has := ctx.Deadline()
	return p.Elapsed()+p.pause < patience && (!has || time.Until(deadline) > p.pause+time.Second)
}

// Wait makes the pause.
func (p *Backoff) Wait(ctx context.Context) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(p.pause):
	}
	next := min(2*p.base, p.longest)
	p.base = 0
	p.AtLeast(next)
	return nil
}

// racePatience is how long a writer goes on losing races. It is long because each race has a
// winner: the last of a crowd gets its turn, but only after all the others, however slow they are.
const racePatience = time.Minute

// ConflictRetries returns a function for a writer that has lost a race for an object, which says
// whether to read it and try again. The first time it does so at once, later after a pause.
func ConflictRetries(ctx context.Context) (again func() bool) {
	var pace *Backoff
	return func() bool {
		if pace == nil {
			pace = NewBackoff(10 * time.Millisecond)
			return true
		}
		return pace.Allows(ctx, racePatience) && pace.Wait(ctx) == nil
	}
}

// RetryOnConflict repeats a read and the write that rests on it, while other writers get in between.
func RetryOnConflict(ctx context.Context, try func() error) error {
	for again := ConflictRetries(ctx); ; {
		if err := try(); !apierrors.IsConflict(err) || !again() {
			return err
		}
	}
}
