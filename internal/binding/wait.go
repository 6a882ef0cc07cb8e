package binding

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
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

// A Wait is how a call wants its objects awaited.
type Wait struct {
	call     *salt.Call
	criteria criteria
	// lenient passes an object at once, unless there are criteria for it.
	lenient bool
	// remedy, if set, is said after a timeout.
	remedy string
	// since, unless zero, is when the timeout starts instead of with the call.
	since time.Time
	// hasExplained says that a wait within the engine has failed, and said why.
	hasExplained atomic.Bool
}

// PlainWait returns the Wait of a call that has no criteria.
func PlainWait(call *salt.Call) *Wait { return &Wait{call: call} }

// NewWait checks the criteria of a call, and the annotations of its objects, before anything is written.
func NewWait(call *salt.Call, objects ...object.Object) (w *Wait, err error) {
	w = &Wait{call: call}
	if !Waits(call) {
		return w, nil
	}
	for _, o := range objects {
		if _, err := ready.PolicyOf(o); err != nil {
			return nil, err
		}
	}
	w.criteria, err = readCriteria(call, objects)
	return w, err
}

func (w *Wait) options() wait.Options {
	opts := WaitOptions(w.call)
	opts.Since = cmp.Or(w.since, opts.Since)
	return opts
}

// Bounded runs the engine within the timeout of a call that waits.
func (w *Wait) Bounded(ctx context.Context, run func(context.Context) (engine.Report, error)) (engine.Report, error) {
	opts := w.options()
	if !Waits(w.call) || opts.Timeout == 0 {
		return run(ctx)
	}
	ctx, cancel := context.WithDeadline(ctx, opts.Since.Add(opts.Timeout))
	defer cancel()
	report, err := run(ctx)
	if err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) && !w.hasExplained.Load() {
		//nolint:staticcheck // as callers match it
		err = fmt.Errorf("Timeout waiting for the server after %gs: %w", opts.Timeout.Seconds(), err)
	}
	return report, err
}

func (w *Wait) goal(change engine.Change) (wait.Goal, error) {
	policy, err := ready.PolicyOf(change.Result)
	if change.Readiness != nil && policy.Criteria == nil {
		policy.Criteria = []ready.Rule{change.Readiness}
	}
	if rules := w.criteria.of(change.Ref); rules != nil {
		policy.Criteria, policy.Skip = rules, false
	}
	policy.Skip = policy.Skip || w.lenient && policy.Criteria == nil
	return wait.Goal{
		Resource: change.Resource, Ref: change.Ref, Known: change.Result, IsNew: change.Action == engine.Create,
		Policy: policy, Remedy: w.remedy,
	}, err
}

// Goals returns what each object of a report is awaited for.
func (w *Wait) Goals(report engine.Report) (goals []wait.Goal, err error) {
	goals = make([]wait.Goal, len(report))
	for i, change := range report {
		if goals[i], err = w.goal(change); err != nil {
			return nil, err
		}
	}
	return goals, nil
}

// Ready waits, if the call asks for that, and puts the objects as last seen in the report.
func (w *Wait) Ready(ctx context.Context, c *kube.Client, report engine.Report) error {
	if !Waits(w.call) {
		return nil
	}
	return w.untilReady(ctx, c, report)
}

func (w *Wait) untilReady(ctx context.Context, c *kube.Client, report engine.Report) error {
	goals, err := w.Goals(report)
	if err != nil {
		return err
	}
	if w.call.DryRun {
		return w.preview(ctx, c, report, goals)
	}
	opts := w.options()
	opts.AfterWrite = slices.ContainsFunc(report, func(change engine.Change) bool {
		return change.Action != engine.Unchanged
	})
	last, err := wait.For(ctx, c, goals, opts)
	for i := range report {
		report[i].Result = last[i]
	}
	return err
}

// preview fails if an object that stays as it is would fail the wait at once.
func (w *Wait) preview(ctx context.Context, c *kube.Client, report engine.Report, goals []wait.Goal) error {
	var unchanged []wait.Goal
	for i, change := range report {
		if change.Action == engine.Unchanged && change.Result != nil {
			unchanged = append(unchanged, goals[i])
		}
	}
	for i, status := range wait.Check(ctx, c, unchanged, w.options()) {
		if status.IsFinal {
			return fmt.Errorf("%s failed: %s", unchanged[i].Ref, status.Message)
		}
	}
	return nil
}

// Gone waits, if the call asks for that, for the objects whose deletion got a reply.
func (w *Wait) Gone(ctx context.Context, c *kube.Client, report engine.Report) error {
	if !Waits(w.call) || w.call.DryRun {
		return nil
	}
	return w.untilGone(ctx, c, report)
}

func (w *Wait) untilGone(ctx context.Context, c *kube.Client, report engine.Report) error {
	var goals []wait.Goal
	for _, change := range report {
		policy, _ := ready.PolicyOf(change.Live) // what is malformed in it is about readiness
		if uid := cmp.Or(change.Result.UID(), change.Result.Text("details", "uid")); uid != "" && !policy.Skip {
			goals = append(goals, wait.Goal{Resource: change.Resource, Ref: change.Ref, GoneUID: uid,
				Policy: ready.Policy{Timeout: policy.Timeout}})
		}
	}
	_, err := wait.For(ctx, c, goals, w.options())
	return err
}
