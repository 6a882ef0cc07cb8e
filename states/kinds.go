package states

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/param"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/typed"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/owner"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
)

var clean = salt.Flag("clean", "Remove a ConfigMap's or Secret's undeclared keys, whoever set them.")

const (
	fromFile      = " source template template_context"
	presentLayout = "name namespace metadata spec" + fromFile
	andWait       = presentLayout + " wait timeout"
)

var present = binding.Verb{
	Name: "kubernetes.KIND_present",
	Doc: `Ensure that one KIND exists, with the declared fields.

If you remove a key from an argument, the state removes it from the object. If you omit
a whole argument, that part of the object stays. So do fields that only others have set.`,
	Example: slsWith("source: salt://web.yaml"),
	Layout:  presentLayout,
	Irregular: map[string]string{
		"configmap": "name namespace data" + fromFile + " wait timeout",
		"namespace": "name metadata" + fromFile,
		"secret":    "name namespace data" + fromFile + " secret_type metadata wait timeout",
		"daemonset": andWait, "deployment": andWait, "pod": andWait, "replicaset": andWait,
		"service": andWait, "statefulset": andWait, "storageclass": andWait,
	},
	Params: func(row registry.Row) salt.Params {
		params := salt.List(param.Name, param.TemplateContext, param.SourceHash, param.Replace, param.WaitFor,
			param.ContentParams(row), param.WaitParams(row))
		if row.Shape() == registry.WithData {
			return salt.List(params, param.ObjectSource, param.Template, clean)
		}
		return salt.List(params, param.ObjectSource.WithDefault(""), param.Template.WithDefault(""))
	},
	Effect: salt.Previewable,
	Run:    runPresent,
}

// slsWith returns examples of a state about one object, which end with an argument.
func slsWith(argument string) func(salt.Function, string) string {
	return func(f salt.Function, name string) string {
		lines := []string{fmt.Sprintf("%s:\n  %s:", name, f.Name)}
		if param.InNamespace.In(f.Params) {
			lines = append(lines, "namespace: shop")
		}
		return strings.Join(append(lines, argument), "\n    - ")
	}
}

func runPresent(ctx context.Context, call *salt.Call, t binding.Target) (any, error) {
	in, err := t.Input(ctx, call, call.Saltenv)
	if err != nil {
		return nil, err
	}
	if err := checkOneOrigin(in); err != nil {
		return nil, err
	}
	return binding.WithSharedReads(call, func() (any, error) { return ensurePresent(ctx, call, t, in) })
}

func ensurePresent(ctx context.Context, call *salt.Call, t binding.Target, in typed.Input) (any, error) {
	desired, err := in.Object(call)
	if err != nil {
		return nil, err
	}
	e, err := binding.NewEngineFor(call, t.Client, desired)
	if err != nil {
		return nil, err
	}
	changes, err := applyTyped(ctx, call, e, in, desired)
	change := changes[0]
	outcome := describePresent(call, t.Row, change)
	if err != nil {
		if !change.Done {
			outcome.Changes = nil
		}
		return outcome, binding.Explain(desired, "apply", cmp.Or(change.Err, err), &call.Job.Secrets)
	}
	if change.Action == engine.Unchanged && (t.Row.GroupKind() == registry.Pod || isBareNamespace(in)) {
		outcome.Comment = fmt.Sprintf("The %s already exists", t.Row.Name)
	}
	if change.Action == engine.Create && call.DryRun && isBareNamespace(in) {
		outcome.Changes["new"] = map[string]any{"metadata": map[string]any{"name": t.Ref.Name}}
	}
	outcome.Comment = strings.Join(append([]string{outcome.Comment}, changes.Remarks()...), "\n")
	if outcome, err = restartIfWatched(ctx, call, t.Client, changes, outcome); err == nil {
		_, err = t.AwaitReady(ctx, e, changes[0])
	}
	return outcome, err
}

func applyTyped(
	ctx context.Context, call *salt.Call, e *engine.Engine, in typed.Input, desired object.Object,
) (engine.Changes, error) {
	o := engine.Object{Desired: desired.Copy()}
	o.Unwanted, o.Complete, o.KeepUndeclaredKeys = in.Unwanted(), typed.Complete, true
	if clean.IfDeclared(call) && in.HasContent() {
		o.Unwanted = append(o.Unwanted, []string{"data"}, []string{"binaryData"})
	}
	return e.Apply(ctx, []engine.Object{o}, engine.Options{
		Manager: owner.OfState(in.Row.Name+"_present", call.Subject), Admit: warnOfOwner(call),
		Force: true, Replace: param.Replace.Of(call), Ignore: in.LeftOut(desired),
	})
}

// warnOfOwner lets a typed state have the object of an app, a release or another tool, though each
// then undoes what the other has done.
func warnOfOwner(call *salt.Call) func(object.Object, *engine.Handling) error {
	return func(live object.Object, _ *engine.Handling) error {
		if holder := owner.Holder(live, ""); holder != "" {
			call.Warn(fmt.Sprintf("%s belongs to %s, whose next deploy would undo any change that this state makes",
				live.Ref(), holder))
		}
		return nil
	}
}

func checkOneOrigin(in typed.Input) error {
	switch {
	case in.Document == nil:
		return nil
	case len(in.Data) > 0:
		return errors.New("'source' cannot be used in combination with 'data'")
	case len(in.Metadata)+len(in.Spec) > 0 && in.Row.Shape() != registry.WithData:
		return errors.New("'source' cannot be used in combination with 'metadata' or 'spec'")
	default:
		return nil
	}
}

func isBareNamespace(in typed.Input) bool {
	return in.Row.GroupKind() == registry.Namespace && len(in.Metadata) == 0 && !in.HasContent()
}

var absent = binding.Verb{
	Name:    "kubernetes.KIND_absent",
	Doc:     "Ensure that one KIND is deleted, with its dependents.",
	Example: slsWith("wait: true"),
	Layout:  "name namespace wait timeout",
	Params:  func(registry.Row) salt.Params { return salt.List(param.Name, param.DeletionParams) },
	Effect:  salt.Previewable,
	Run: func(ctx context.Context, call *salt.Call, t binding.Target) (any, error) {
		return binding.WithSharedReads(call, func() (any, error) { return ensureAbsent(ctx, call, t) })
	},
}

func ensureAbsent(ctx context.Context, call *salt.Call, t binding.Target) (any, error) {
	e, how := binding.NewEngine(call, t.Client), engine.Deletion{DeleteOptions: binding.DeleteOptions(call.Args)}
	opts := engine.Options{Admit: warnOfOwner(call)}
	changes, err := e.Delete(ctx, []engine.Object{{Desired: t.Ref.Object()}}, opts, how)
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
