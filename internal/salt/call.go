package salt

import (
	"errors"
	"fmt"
	"sync"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/mask"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/rpc"
)

// A Call is one run of a Function: its arguments, and the way back into Salt.
type Call struct {
	Args
	// DryRun is set by dry_run=True, test=True and a state's test mode.
	DryRun bool
	// Saltenv is the environment of a state's SLS file.
	Saltenv string
	// Subject is a state's ID, or the address of the resource which the job is aimed at.
	Subject string
	// Retcode, if a handler sets it, becomes the job's exit status.
	Retcode int
	Job     *Job

	ask      rpc.Asker
	mu       sync.Mutex
	warnings []string
}

// A Job is what the calls of one Salt job share.
type Job struct {
	// Secrets are hidden in every error, warning and state result of the job.
	Secrets mask.Secrets
	shared  sync.Map
}

// Shared returns the job's one T, which starts as T's zero value.
func Shared[T any](job *Job) *T {
	value, _ := job.shared.LoadOrStore((*T)(nil), new(T))
	return value.(*T)
}

// Salt runs one of Salt's execution functions on the minion.
func (c *Call) Salt(function string, kwargs map[string]any) (any, error) {
	return c.Ask("salt", function, kwargs)
}

// A Template is a file for one of Salt's template engines.
type Template struct {
	Engine string
	// Path is where the file is on the minion, and Text what it holds.
	Path, Text string
	Saltenv    string
	Context    Map
}

// Render has Salt render a template.
func (c *Call) Render(t Template) (string, error) {
	rendered, err := c.Ask("render", t.Engine, t.Path, t.Text, t.Saltenv, t.Context)
	if err != nil {
		return "", c.withoutVariables(err, t.Context)
	}
	output, isText := rendered.(string)
	if !isText {
		return "", fmt.Errorf("the template gave %s, not text", Describe(rendered))
	}
	return output, nil
}

// withoutVariables hides the values of pillar and context in a template's
// error. The Secret that they were meant for was never rendered, so any may be one.
func (c *Call) withoutVariables(fault error, context Map) error {
	pillar, err := c.Ask("pillar")
	if err != nil {
		return errors.New("the template failed, with a message that may quote pillar")
	}
	var variables mask.Secrets
	addTexts(&variables, []any{pillar, context})
	return errors.New(variables.Scrub(fault.Error()))
}

func addTexts(secrets *mask.Secrets, value any) {
	switch v := value.(type) {
	case Map:
		for _, e := range v {
			addTexts(secrets, e.Value)
		}
	case []any:
		for _, item := range v {
			addTexts(secrets, item)
		}
	case []byte:
		secrets.Add(string(v))
	default:
		secrets.Add(fmt.Sprint(v))
	}
}

// Str returns what Python's str() makes of a value.
func (c *Call) Str(value any) (string, error) {
	if text, isText := value.(string); isText {
		return text, nil
	}
	return c.textCallback("to_str", value)
}

// DumpYAML returns PyYAML's block dump of a value, with its keys sorted.
func (c *Call) DumpYAML(value any) (string, error) { return c.textCallback("to_yaml", value) }

func (c *Call) textCallback(name string, value any) (string, error) {
	answer, err := c.Ask(name, value)
	text, _ := answer.(string)
	return text, err
}

// Warn tells the user of something that does not fail the call: in a state's
// result, or else in Salt's log. It is safe for concurrent use.
func (c *Call) Warn(message string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.warnings = append(c.warnings, message)
}

// Ask calls a method of the shim's Host.
func (c *Call) Ask(name string, args ...any) (any, error) {
	answer, err := c.ask(&rpc.Callback{Name: name, Arguments: Encode(args)})
	if err != nil {
		return nil, err
	}
	return Decode(answer)
}
