package kube

import (
	"context"
	"errors"
	"net/http"
	"sync"
	"sync/atomic"
	"time"
)

// States that follow one another may share what was read, but only to find that nothing has changed. This file keeps
// that rule, and shared_lists.go decides what is worth sharing.

// maxSharedAge is how long after its request a reply may be shared.
const maxSharedAge = 2 * time.Second

// A Sequence is a row of states between which nothing runs that could change a cluster. The zero value shares nothing.
type Sequence struct {
	Pool *Pool
	// Number is the same for the states of one sequence, and Position goes up by one for each.
	Number, Position int64
	// Alike is how many states are likely to read the same kinds as this one, in the same namespace.
	Alike int
	// Checkpoint returns a function that takes back what the state has said since.
	Checkpoint func() (restore func())
}

// An Outcome is what a run of WithSharedReads has found.
type Outcome interface{ IsUnchanged() bool }

// WithSharedReads calls run, whose reads may be answered by what earlier states of the sequence have read. If one was,
// then the pool's clients refuse all but reads, and only a result without changes or an error stands. In any other
// case run is called again, and reads for itself.
func WithSharedReads[T Outcome](s Sequence, run func() (T, error)) (T, error) {
	if s.Pool == nil {
		return run()
	}
	shared, current, restore := &s.Pool.shared, &reader{alike: s.Alike}, s.Checkpoint()
	// Nothing is known of a state in between that has not come here.
	if previous := shared.previous.Swap(&s); previous == nil || previous.Number != s.Number ||
		previous.Position < s.Position-1 {
		shared.end()
	}
	outcome, err := func() (T, error) {
		shared.reader.Store(current)
		defer shared.reader.Store(nil)
		return run()
	}()
	if !current.hasShared || !current.needsFresh && err == nil && outcome.IsUnchanged() {
		return outcome, err
	}
	restore()
	return run()
}

// sharedReads are those of one job.
type sharedReads struct {
	previous atomic.Pointer[Sequence]
	// generation goes up whenever a cluster may have changed. What was read in an earlier one is not shared.
	generation atomic.Int64
	// reader is the first run of WithSharedReads that is under way, or nil.
	reader atomic.Pointer[reader]
	// collections has a *collection for each collectionKey.
	collections sync.Map
}

func (s *sharedReads) end() { s.generation.Add(1) }

// EndSharedReads is for the caller that has run something which may have changed a cluster.
func (p *Pool) EndSharedReads() { p.shared.end() }

// A reader is one run that may use shared reads.
type reader struct {
	alike int

	mu                    sync.Mutex
	hasShared, needsFresh bool
}

func (r *reader) mayShare() bool {
	if r == nil {
		return false
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	return !r.needsFresh
}

// share comes before each use of a shared read, and reports whether that is still allowed.
func (r *reader) share() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.hasShared = r.hasShared || !r.needsFresh
	return !r.needsFresh
}

// errShared reaches no user, since the run that gets it is repeated.
var errShared = errors.New("this cannot go by what an earlier state has read")

// RequireFreshReads comes before any step that acts on what was read. Its error must end the run of WithSharedReads.
// Without one, all reads so far were the run's own, and so are all later ones.
func (c *Client) RequireFreshReads() error { return c.shared.requireFresh() }

func (s *sharedReads) requireFresh() error {
	r := s.reader.Load()
	if r == nil {
		return nil
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.needsFresh = true; r.hasShared {
		return errShared
	}
	return nil
}

// EndSharedReads is RequireFreshReads for a step after which earlier reads are outdated, such as a wait.
func (c *Client) EndSharedReads() error {
	c.shared.end()
	return c.shared.requireFresh()
}

// admit comes before each request but an exec.
func (s *sharedReads) admit(request *http.Request) error {
	switch {
	case request.Method == http.MethodGet && !isStream(request):
		return nil
	case !request.URL.Query().Has("dryRun"):
		s.end()
	}
	return s.requireFresh()
}

// A moment says when something was asked for.
type moment struct {
	generation int64
	time       time.Time
}

func (s *sharedReads) now() moment { return moment{s.generation.Load(), time.Now()} }

func (s *sharedReads) isCurrent(m moment) bool {
	return m.generation == s.generation.Load() && time.Since(m.time) < maxSharedAge
}

// A sharedReply is a reply with the warnings that came with it.
type sharedReply[T any] struct {
	moment
	value    T
	warnings []string
}

func fetchShared[T any](
	ctx context.Context, shared *sharedReads, read func(context.Context) (T, error),
) (reply *sharedReply[T], err error) {
	reply = &sharedReply[T]{moment: shared.now()}
	var mu sync.Mutex
	reply.value, err = read(WithWarnings(ctx, func(message string) {
		mu.Lock()
		defer mu.Unlock()
		reply.warnings = append(reply.warnings, message)
	}))
	return reply, err
}

// use reports whether a reader may have the reply, and then gives it the warnings.
func (r *sharedReply[T]) use(ctx context.Context, by *reader) bool {
	if !by.share() {
		return false
	}
	for _, message := range r.warnings {
		warningHandler{}.HandleWarningHeaderWithContext(ctx, 0, "", message)
	}
	return true
}
