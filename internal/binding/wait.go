package binding

import (
	"fmt"
	"time"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/param"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/status/ready"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/status/wait"
)

// defaultTimeout is for the calls whose signature has none.
const defaultTimeout = 5 * time.Minute

// Waits reports whether the call asks to wait. A preview only looks.
func Waits(call *salt.Call) bool {
	return param.Wait.IfDeclared(call) || param.WaitForCompletion.IfDeclared(call) ||
		param.WaitFor.IfDeclared(call) != nil
}

// WaitOptions returns a call's timeout, and sends its progress to Salt.
func WaitOptions(call *salt.Call) wait.Options {
	opts := wait.Options{
		Timeout: defaultTimeout, IsDefault: true, Since: call.Started,
		NoFailFast: param.FailFast.IsDeclared(call) && !param.FailFast.Of(call),
		Progress:   func(progress wait.Progress) { reportProgress(call, progress) },
	}
	if param.CallTimeout.IsSet(call) {
		opts.Timeout, opts.IsDefault = param.CallTimeout.Of(call), false
	}
	return opts
}

const progressTag = "salt/kubernetes/progress"

func reportProgress(call *salt.Call, progress wait.Progress) {
	seconds := int64(progress.Elapsed.Seconds())
	var lines []string
	objects := map[string]any{}
	for _, each := range progress.Objects {
		lines = append(lines, fmt.Sprintf("%s, after %ds: %s", each.Ref, seconds, each.Text))
		objects[each.Ref.Key()] = each.Text
	}
	data := map[string]any{"objects": objects, "pending": progress.Pending, "seconds": seconds}
	call.Progress(progressTag, lines, data)
}

// NewEngine returns the engine of a call that has no criteria.
func NewEngine(call *salt.Call, c *kube.Client) *engine.Engine {
	e := &engine.Engine{Client: c, Warn: call.Warn, Wait: engine.Wait{Enabled: Waits(call), Options: WaitOptions(call)}}
	if call.Subject != "" { // a lone function's dry run says nothing of what will happen
		e.Predictions = salt.Shared[engine.Predictions](call.Job)
	}
	return e
}

// NewEngineFor also checks the criteria of a call, and the annotations of its objects, before anything is written.
func NewEngineFor(call *salt.Call, c *kube.Client, objects ...object.Object) (*engine.Engine, error) {
	e := NewEngine(call, c)
	if !e.Wait.Enabled {
		return e, nil
	}
	for _, o := range objects {
		if _, err := ready.PolicyOf(o); err != nil {
			return nil, err
		}
	}
	all, err := readCriteria(call, objects)
	e.Wait.Criteria = all.of
	return e, err
}
