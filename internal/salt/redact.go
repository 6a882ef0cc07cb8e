package salt

import (
	"errors"
	"slices"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/python"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt/rpc"
)

// All that a call tells Salt's users leaves through this file: its result, its error, its warnings and
// its progress. So a handler cannot forget to hide a secret.

// A Redaction says how secrets are hidden in what a function returns. In its errors, warnings and
// progress, and in a state's result, they are always hidden by value.
type Redaction int

const (
	// ByValue is for a result that people read: the job's secrets are hidden in any text, and so are the
	// secret fields of objects. It is the zero value, so that a careless declaration errs towards safety.
	ByValue Redaction = iota
	// ByField is for data that states and templates build on, such as names. Only the secret fields of
	// objects are hidden, and the job's secrets in the texts that the handler returns as a redact.Message.
	ByField
	// ShowsSecrets is for a function that exists to show them. Its result stays as it is.
	ShowsSecrets
)

// learnArguments adds the arguments of the Secret parameters to the job's secrets. A value that
// repeats another argument, such as the Secret's name, is public.
func (c *Call) learnArguments(params Params, given python.Map) {
	var secret []any
	var public []string
	for _, p := range params {
		if p.Secret {
			secret = append(secret, given.Get(p.Name))
		} else if text, isText := c.values[p.Name].(string); isText {
			public = append(public, text)
		}
	}
	c.Job.Secrets.LearnData(python.Plain(secret), public...)
}

func (c *Call) functionResult(f Function, value any, err error) (*rpc.Result, error) {
	c.LogWarnings()
	switch secrets := &c.Job.Secrets; {
	case err != nil:
		cause, _ := errors.AsType[*rpc.Failure](err)
		return nil, &rpc.Failure{Kind: cause.GetKind(), Message: secrets.Scrub(err.Error())}
	case f.Redaction == ShowsSecrets || f.ShowsSecretsIf.IfDeclared(c):
	case f.Redaction == ByField:
		value = secrets.ByField(value)
	default:
		value = secrets.ByValue(value)
	}
	return &rpc.Result{Value: Encode(value), Retcode: int32(c.Retcode)}, nil
}

func (c *Call) stateResult(name any, outcome Outcome, err error) *rpc.Result {
	if err != nil && c.SkipReason != nil && c.SkipReason() != "" {
		c.Warn(c.SkipReason())
		outcome, err = Outcome{Comment: "Skipped: nothing was checked or changed"}, nil
	}
	result, comment := outcome.result(c.DryRun, err)
	ret := python.Dict(
		"name", name, "result", result, "comment", c.Job.Secrets.Scrub(comment),
		"changes", c.Job.Secrets.ScrubValues(outcome.Changes),
	)
	// Salt puts mod_watch's result in the place of any that has no changes, even a failure.
	if len(outcome.Changes) == 0 && result != true {
		ret = ret.With("skip_watch", true)
	}
	if warnings := c.takeWarnings(); len(warnings) > 0 {
		ret = ret.With("warnings", warnings)
	}
	return &rpc.Result{Value: Encode(ret)}
}

// Progress logs lines, and sends an event with data and the ID of the state.
func (c *Call) Progress(tag string, lines []string, data map[string]any) {
	event := c.Job.Secrets.ByValue(data).(map[string]any)
	event["state"] = c.Subject
	_, _ = c.Ask("progress", c.Job.Secrets.ByValue(lines), tag, event) // a bus that is down must not fail a deploy
}

// Send puts an event on Salt's bus.
func (c *Call) Send(tag string, data map[string]any) error {
	isSent, err := c.Salt("event.send", map[string]any{"tag": tag, "data": c.Job.Secrets.ByValue(data)})
	if err == nil && isSent == false {
		err = errors.New("the event " + tag + " could not be sent")
	}
	return err
}

// LogWarnings sends the warnings so far to Salt's log, which otherwise gets them when the call ends.
func (c *Call) LogWarnings() {
	for _, warning := range c.takeWarnings() {
		// A lost log line must not hide the result of work that is done.
		_, _ = c.Ask("log", "warning", warning)
	}
}

func (c *Call) takeWarnings() []string {
	c.mu.Lock()
	defer c.mu.Unlock()
	warnings := make([]string, len(c.warnings))
	for i, warning := range c.warnings {
		warnings[i] = c.Job.Secrets.Scrub(warning)
	}
	c.warnings = nil
	slices.Sort(warnings)
	return slices.Compact(warnings)
}
