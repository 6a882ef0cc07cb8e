package states

import (
	"cmp"
	"context"
	"fmt"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/apply"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/cluster"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/drive"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/manifest"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/param"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
)

var absent = drive.Verb{
	Loader:  salt.States,
	Name:    "kubernetes.KIND_absent",
	Doc:     "Ensure that one KIND is deleted, with its dependents.",
	Example: slsWith("wait: true"),
	Layout:  "name namespace wait timeout",
	Params:  func(registry.Row) []salt.Param { return append([]salt.Param{param.Name}, param.DeletionParams...) },
	Effect:  salt.Previewable,
	Run:     runAbsent,
}

func runAbsent(ctx context.Context, call *salt.Call, t drive.Target) (any, error) {
	opts := drive.EngineOptions(call)
	opts.Delete, opts.Admit = drive.DeleteOptions(call.Args), warnOfHolder(call)
	w := drive.PlainWait(call)
	report, err := w.Bounded(ctx, func(ctx context.Context) (apply.Report, error) {
		return apply.Absent(ctx, t.Client, []manifest.Document{manifest.FromObject(t.Ref.Object())}, opts)
	})
	change := report[0]
	if err != nil {
		return nil, cluster.Explain(t.Ref, "delete", cmp.Or(change.Err, err))
	}
	outcome := salt.Outcome{Changes: map[string]any{"old": "present", "new": "absent"}}
	switch {
	case change.Action == apply.Delete && call.DryRun:
		outcome.Comment = fmt.Sprintf("The %s is going to be deleted", noun(t.Row))
	case change.Action == apply.Delete:
		outcome.Comment = fmt.Sprintf("%s %s deleted", t.Row.Kind, t.Ref.Name)
	case change.Result != nil && (call.DryRun || !drive.Waits(call)):
		outcome = salt.Outcome{Comment: fmt.Sprintf("The %s is deleted, but still terminating", noun(t.Row))}
	default:
		outcome = salt.Outcome{Comment: fmt.Sprintf("The %s does not exist", noun(t.Row))}
	}
	return outcome, w.Gone(ctx, t.Client, report)
}
