package salt

import (
	"cmp"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/python"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/redact"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt/rpc"
)

// A Call is one run of a Function: its arguments, and the way back into Salt.
type Call struct {
	Args
	// DryRun is set by dry_run=True, test=True and a state's test mode.
	DryRun bool
	// IsState tells a state from a function.
	IsState bool
	// IsReadOnly says that the function is one that never writes.
	IsReadOnly bool
	// Saltenv is the environment of a state's SLS file.
	Saltenv string
	// Subject is a state's ID, or the address of the resource which the job is aimed at.
	Subject string
	// Started is when the call began.
	Started time.Time
	// Variables are given to the call's templates, over those of its arguments.
	Variables python.Map
	// Retcode, if a handler sets it, becomes the job's exit status.
	Retcode int
	// SkipReason, if set, is asked when a state fails. A reason that it gives makes the state pass,
	// with that as a warning.
	SkipReason func() (reason string)
	Job        *Job
	Sequence   Sequence

	ask      rpc.Asker
	mu       sync.Mutex
	warnings []string
}

// A Job is what the calls of one Salt job share.
type Job struct {
	// Secrets are hidden in all that the job's calls tell Salt. The client adds those that it reads and writes.
	Secrets   redact.Secrets
	shared    sync.Map
	sequences sequences
	// parent is nil unless the job is that of a Fork.
	parent *Job
}

// Shared returns the job's one T, which starts as T's zero value.
func Shared[T any](job *Job) *T {
	value, _ := cmp.Or(job.parent, job).shared.LoadOrStore((*T)(nil), new(T))
	return value.(*T)
}

// Fork returns the call as if it began now, and knew no secret yet. A call that runs for days
// does each piece of work in one, or its secrets would pile up.
func (c *Call) Fork() *Call {
	return &Call{Args: c.Args, Started: time.Now(), Job: &Job{parent: c.Job}, ask: c.ask}
}

// Salt runs one of Salt's execution functions on the minion.
func (c *Call) Salt(function string, kwargs map[string]any) (any, error) {
	return c.Ask("salt", function, kwargs)
}

// Settings returns those whose names start with prefix. The minion's config beats
// grains, which beat pillar, which beats the master's config in pillar.
func (c *Call) Settings(prefix string) (python.Map, error) { return c.settings(prefix, false) }

// MinionSettings is Settings for the minion's own config alone.
func (c *Call) MinionSettings(prefix string) (python.Map, error) { return c.settings(prefix, true) }

func (c *Call) settings(prefix string, configOnly bool) (python.Map, error) {
	found, err := OncePerSequence(c, [3]any{"settings", prefix, configOnly}, func() (python.Map, error) {
		return As[python.Map](c.Ask("settings", prefix, configOnly))
	})
	if err != nil {
		return nil, fmt.Errorf("read the minion's settings: %w", err)
	}
	return found, nil
}

// Str returns what Python's str() makes of a value.
func (c *Call) Str(value any) (string, error) {
	if text, isText := value.(string); isText {
		return text, nil
	}
	return As[string](c.Ask("to_str", value))
}

// DumpYAML returns PyYAML's block dump of a value, with its keys sorted.
func (c *Call) DumpYAML(value any) (string, error) { return As[string](c.Ask("to_yaml", value)) }

// Warn tells the user of something that does not fail the call: in a state's
// result, or else in Salt's log. It is safe for concurrent use.
func (c *Call) Warn(message string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.warnings = append(c.warnings, message)
}

// WarningsCheckpoint returns a function that drops the warnings which have come since.
func (c *Call) WarningsCheckpoint() (restore func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	earlier := slices.Clone(c.warnings)
	return func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.warnings = earlier
	}
}

// Ask calls a method of the shim's Host.
func (c *Call) Ask(name string, args ...any) (any, error) {
	answer, err := c.ask(&rpc.Callback{Name: name, Arguments: Encode(args)})
	if err != nil {
		return nil, err
	}
	return Decode(answer)
}

// As returns an answer of Ask or Salt as a T, or T's zero value if it is of another type.
func As[T any](answer any, err error) (T, error) {
	value, _ := answer.(T)
	return value, err
}
