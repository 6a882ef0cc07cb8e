package resource

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/python"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/param"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
)

// A companion is a kuberesource_* function: a binding under another name.
type companion struct {
	name, of string
	// layout is the signature, as for salt.Arrange.
	layout string
	// example has the arguments of one.
	example string
	// doc replaces the binding's own.
	doc   string
	adapt adapter
	// finish turns the binding's result into the companion's.
	finish func(result python.Map) any
}

var lines = salt.Optional("lines", salt.Count, "The number of lines.").WithDefault(int64(50))

const commandDoc = `Run a command in the targeted Pod, or in a ready Pod of the targeted workload, and return its %s.

The job fails if the command does.`

var companions = []companion{
	{
		name: "cmd.run", of: "exec", layout: "command container stdin tty timeout image", example: "hostname",
		doc: fmt.Sprintf(commandDoc, "stdout, stderr and retcode"),
	},
	{
		name: "cmd.run_all", of: "exec", layout: "command container stdin timeout image", example: "hostname",
		doc: fmt.Sprintf(commandDoc, "stdout, stderr and retcode"),
	},
	{
		name: "cmd.run_stdout", of: "exec", layout: "command container stdin timeout image", example: "hostname",
		doc:    fmt.Sprintf(commandDoc, "stdout"),
		finish: func(result python.Map) any { return result.Get("stdout") },
	},
	{name: "cp.to_pod", of: "cp_to", layout: "src_path dst_path container", example: "/srv/seed.sql /tmp"},
	{name: "cp.from_pod", of: "cp_from", layout: "src_path dst_path container", example: "/var/dump.sql /srv/backup"},
	{
		name: "logs.fetch", of: "logs", layout: "container previous since_seconds tail_lines timestamps",
		example: "since_seconds=60",
	},
	{
		name: "logs.tail", of: "logs", layout: "lines container", example: "20",
		doc: "Return the last lines of a container's log, as text.",
		adapt: func(call *salt.Call, _ target, _ kind) python.Map {
			return python.Map{param.TailLines.Given(lines.Of(call))}
		},
	},
	{name: "node.cordon", of: "cordon"},
	{name: "node.uncordon", of: "uncordon"},
	{
		name: "node.drain", of: "drain",
		layout: "ignore_daemonsets delete_emptydir_data disable_eviction force grace_period_seconds timeout",
	},
	{name: "node.taint", of: "taint", layout: "key effect value", example: "dedicated NoSchedule db"},
	{name: "node.untaint", of: "untaint", layout: "key effect", example: "dedicated"},
	{name: "node.annotations", of: "node_annotations"},
	{
		name: "node.add_annotation", of: "node_add_annotation", layout: "annotation_name annotation_value",
		example: "example.com/rack r7",
	},
	{
		name: "node.remove_annotation", of: "node_remove_annotation", layout: "annotation_name",
		example: "example.com/rack",
	},
	{name: "workload.scale", of: "scale", layout: "replicas", example: "3"},
	{name: "workload.restart", of: "restart"},
	{name: "workload.rollback", of: "rollback", layout: "to_revision"},
	{
		name: "state.apply", of: "apply",
		layout:  "source manifest namespace field_manager force_conflicts template template_context saltenv",
		example: "salt://budget.yaml template=jinja", adapt: inResourcesNamespace,
		doc: `Run kubernetes.apply in the target's namespace, or in the targeted Namespace.

A template finds the target's kind, namespace and name in the variable ` + "`resource`.",
	},
}

func inResourcesNamespace(call *salt.Call, t target, k kind) python.Map {
	resource := python.Map{{Key: "kind", Value: k.String()}, {Key: "namespace"}, {Key: "name", Value: t.Name}}
	if t.Namespace != "" {
		resource[1].Value = t.Namespace
	}
	namespace := t.Namespace
	if k.row.GroupKind() == registry.Namespace {
		namespace = t.Name
	}
	call.Variables = python.Dict("resource", resource)
	return python.Map{param.Namespace.Given(cmp.Or(param.Namespace.Of(call), namespace))}
}

func kuberesourceFunctions(bound map[string]binding) []salt.Function {
	var functions []salt.Function
	for _, c := range companions {
		f := c.declare(bound[c.of])
		functions = append(functions, f, withoutTarget(f))
	}
	return functions
}

func (c companion) declare(b binding) salt.Function {
	params, others := salt.Arrange(c.layout, b.params(), lines)
	if b.function.Effect == salt.Previewable {
		unwanted := others.Without(salt.Preview, param.ApplyExtras)
		params = salt.List(params, others.Without(unwanted))
	}
	if param.IgnoreFields.In(b.function.Params) { // last, after every position that callers know
		params = salt.List(params, param.IgnoreLabels, param.IgnoreAnnotations, param.IgnoreFields)
	}
	f := b.declare("kuberesource_"+c.name, params, c.adapt)
	f.Doc, f.Example = cmp.Or(c.doc, f.Doc), strings.TrimSpace(b.example(f.Name, nil)+" "+c.example)
	if run := f.Run; c.finish != nil {
		f.Run = func(ctx context.Context, call *salt.Call) (any, error) {
			result, err := run(ctx, call)
			if err != nil {
				return nil, err
			}
			return c.finish(result.(python.Map)), nil
		}
	}
	return f
}

// withoutTarget returns a resource function's namesake for minions. It gives
// sys.doc something to show, and spares Salt a slow search for the name.
func withoutTarget(f salt.Function) salt.Function {
	f.Loader = salt.Modules
	f.Run = func(context.Context, *salt.Call) (any, error) {
		return nil, fmt.Errorf("%s runs on a resource, not on a minion, as in: %s", f.Name, f.Example)
	}
	return f
}
