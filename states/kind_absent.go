package states

import (
	"cmp"
	"context"
	"fmt"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/param"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
)

var absent = binding.Verb{
	Name:    "kubernetes.KIND_absent",
	Doc:     "Ensure that one KIND is deleted, with its dependents.",
	Example: slsWith("wait: true"),
	Layout:  "name namespace wait timeout",
	Params:  func(registry.Row) salt.Params { return salt.List(param.Name, param.DeletionParams) },
	Effect:  salt.Previewable,
	Run:     runAbsent,
}

func runAbsent(ctx context.Context, call *salt.Call, t binding.Target) (any, error) {
	e, how := binding.NewEngine(call, t.Client), engine.Deletion{DeleteOptions: binding.DeleteOptions(call.Args)}
	changes, err := e.Delete(ctx, []engine.Object{{Desired: t.Ref.Object()}}, engine.Options{Admit: warnOfOwner(call)}, how)
	change := changes[0]
	if err != nil {
		return nil, kube.Explain(t.Ref, "delete", cmp.Or(change.Err, err))
	}
	outcome := salt.Outcome{Changes: map[string]any{"old": "present", "new": "absent"}}
	switch {
	case change.Action == engine.Delete && call.DryRun:
		outcome.Comment = fmt.Sprintf("The %s is going to be deleted", noun(t.Row))
	case change.Action == engine.Delete:
		outcome.Comment = fmt.Sprintf("%s %s deleted", t.Row.Kind, t.Ref.Name)
	case change.Result != nil && (call.DryRun || !binding.Waits(call)):
		outcome = salt.Outcome{Comment: fmt.Sprintf("The %s is deleted, but still terminating", noun(t.Row))}
	default:
		outcome = salt.Outcome{Comment: fmt.Sprintf("The %s does not exist", noun(t.Row))}
	}
	return outcome, e.AwaitDeleted(ctx, changes)
}
