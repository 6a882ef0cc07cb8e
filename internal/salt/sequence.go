package salt

import (
	"sync"
	"time"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt/rpc"
)

// A Sequence places a state in a row of ours between which Salt runs nothing else. The shim's sequence.py decides that.
// The zero value is in none.
type Sequence struct {
	// Number is the same for the states of one sequence, and Position goes up by one for each.
	Number, Position int64
	// Alike is how many states of the run have this one's function and namespace.
	Alike int

	answers *sync.Map
}

// maxAnswerAge bounds OncePerSequence, since a setting may be an sdb:// value, such as a token that expires.
const maxAnswerAge = 2 * time.Second

// sequences has the latest of a job.
type sequences struct {
	mu      sync.Mutex
	latest  Sequence
	expires time.Time
}

func (s *sequences) join(request *rpc.Call) Sequence {
	if request.GetSequence() == 0 {
		return Sequence{}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.latest.Number != request.GetSequence() {
		s.latest, s.expires = Sequence{Number: request.GetSequence()}, time.Time{}
	}
	if time.Now().After(s.expires) {
		s.latest.answers, s.expires = &sync.Map{}, time.Now().Add(maxAnswerAge)
	}
	s.latest.Position, s.latest.Alike = s.latest.Position+1, int(request.GetAlike())
	return s.latest
}

// OncePerSequence is for what only other code than ours could change, such as the minion's settings. The caller must
// not change the value. Outside a sequence, it asks each time.
func OncePerSequence[T any](c *Call, key any, ask func() (T, error)) (T, error) {
	if c.Sequence.answers == nil {
		return ask()
	}
	if known, isKnown := c.Sequence.answers.Load(key); isKnown {
		return known.(T), nil
	}
	value, err := ask()
	if err == nil {
		c.Sequence.answers.Store(key, value)
	}
	return value, err
}

// AfterTemplate follows a template that Salt has rendered, which may have changed pillar. One that has acted, by a
// function such as cmd.run, also ends the sequence.
func (c *Call) AfterTemplate(hasActed bool) {
	if c.Sequence.answers != nil {
		c.Sequence.answers.Clear()
	}
	if hasActed {
		c.Sequence = Sequence{}
	}
}
