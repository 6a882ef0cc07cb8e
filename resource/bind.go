package resource

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/python"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/param"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/ops/workload"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
)

// A binding runs a minion's function on the object that a job is aimed at.
type binding struct {
	function salt.Function
	// kinds are those that it works on; nil means any.
	kinds []schema.GroupKind
	pod   podRule
}

// A podRule says which Pod stands for a workload.
type podRule int

const (
	noPod podRule = iota
	anyPod
	readyPod
)

// addressParams are those by which a minion's function is told its object.
var addressParams = salt.List(param.Name, param.MetadataNode, param.InNamespace, param.Kind, param.APIVersion)

const nodeFunctions = "node cordon uncordon drain taint untaint node_labels node_add_label node_remove_label " +
	"node_annotations node_add_annotation node_remove_annotation"

// boundFunctions returns the bindings, by the names of their functions.
func boundFunctions(ofMinions []salt.Function) map[string]binding {
	byName := map[string]salt.Function{}
	for _, f := range ofMinions {
		byName[f.Name] = f
	}
	bound := map[string]binding{}
	bind := func(names string, pod podRule, kinds ...schema.GroupKind) {
		for name := range strings.FieldsSeq(names) {
			bound[name] = binding{byName["kubernetes."+name], kinds, pod}
		}
	}
	bind("apply get_object patch_object wait_for", noPod)
	bind("exec exec_ cp_to cp_from", readyPod, workload.WithPods.Members...)
	bind("logs", anyPod, workload.WithPods.Members...)
	bind("scale", noPod, workload.Scalable.Members...)
	bind("restart", noPod, workload.Restartable.Members...)
	bind("rollback", noPod, workload.Revisioned.Members...)
	bind(nodeFunctions, noPod, registry.Node)
	for _, row := range registry.Typed() {
		bind(strings.ReplaceAll("show_KIND patch_KIND replace_KIND delete_KIND", "KIND", row.Name), noPod,
			row.GroupKind())
	}
	return bound
}

// resourceForms returns the kubernetes.* functions of resources.
func resourceForms(bound map[string]binding) []salt.Function {
	var functions []salt.Function
	for name, b := range bound {
		// A manifest is not about the target, and would be applied once for each.
		if name == "apply" {
			continue
		}
		functions = append(functions, b.declare(b.function.Name, b.params().Without(addressParams), nil))
	}
	slices.SortFunc(functions, func(a, b salt.Function) int { return strings.Compare(a.Name, b.Name) })
	return functions
}

// params returns the function's parameters, but for those that choose a cluster.
func (b binding) params() salt.Params {
	f := b.function
	f.Keywords = f.Keywords.Without(param.TemplateKeywords)
	params := salt.List(f.Params, f.AllKeywords())
	if f.Effect == salt.Irreversible {
		params = params.Without(salt.Preview)
	}
	if param.Template.In(params) {
		params = salt.List(params, param.Defaults) // last, after every position that callers know
	}
	return params
}

// An adapter returns arguments for the minion's function that the target and
// the call's own do not give as they are.
type adapter func(call *salt.Call, t target, k kind) python.Map

// declare returns a function of resources. It is strict, so that no argument
// can lead it to another object or cluster.
func (b binding) declare(name string, params salt.Params, adapt adapter) salt.Function {
	return salt.Function{
		Loader: salt.Resources, Name: name, Doc: b.function.Doc, Params: params, Strict: true,
		Effect: b.function.Effect, Redaction: b.function.Redaction, ShowsSecretsIf: b.function.ShowsSecretsIf,
		Example: b.example(name, params),
		Run: func(ctx context.Context, call *salt.Call) (any, error) {
			t, k, err := targetOf(call)
			if err != nil {
				return nil, err
			}
			if b.kinds != nil && !slices.Contains(b.kinds, k.row.GroupKind()) {
				return nil, fmt.Errorf("%s does not work on the kind %s, only on %s", name, k,
					registry.NameList(b.kinds))
			}
			given, err := b.address(ctx, call, t, k)
			if err != nil {
				return nil, err
			}
			if adapt != nil {
				given = slices.Concat(adapt(call, t, k), given)
			}
			if call.Args, err = call.With(salt.List(b.function.Params, b.function.Keywords), given); err != nil {
				return nil, err
			}
			return b.function.Run(ctx, call)
		},
	}
}

// address returns the arguments that name the target.
func (b binding) address(ctx context.Context, call *salt.Call, t target, k kind) (python.Map, error) {
	client, err := t.connect(call)
	if err != nil {
		return nil, err
	}
	r, _, err := k.resolve(ctx, client)
	if err != nil {
		return nil, err
	}
	ref := r.Ref(t.Namespace, t.Name)
	if r.Namespaced && ref.Namespace == "" {
		return nil, fmt.Errorf("pillar lists %s without the namespace that it needs", ref)
	}
	switch b.pod {
	case anyPod:
		ref, err = workload.PodOf(ctx, client, ref)
	case readyPod:
		ref, err = workload.ReadyPodOf(ctx, client, ref)
	}
	given := clusterArgument(t.Cluster)
	for i, value := range []string{ref.Name, ref.Name, ref.Namespace, ref.Kind, ref.APIVersion} {
		if value != "" {
			given = append(given, addressParams[i].Given(value))
		}
	}
	return given, err
}

// exampleValues are for the parameters that a function cannot do without.
var exampleValues = map[string]string{
	"command": "hostname", "replicas": "3", "key": "dedicated", "effect": "NoSchedule",
	"label_name": "example.com/rack", "label_value": "r7", "annotation_name": "example.com/rack",
	"annotation_value": "r7",
	"patch":            "'{metadata: {labels: {tier: front}}}'", "source": "salt://web.yaml", "condition": "Available",
}

// examplePaths go by the function, as it says which side each is on.
var examplePaths = map[string]map[string]string{
	"kubernetes.cp_to":   {"src_path": "/srv/seed.sql", "dst_path": "/tmp"},
	"kubernetes.cp_from": {"src_path": "/var/dump.sql", "dst_path": "/srv/backup"},
}

func (b binding) example(name string, params salt.Params) string {
	line := fmt.Sprintf("salt '%s' %s", b.exampleTarget(), name)
	for _, p := range params {
		isContent := p.In(salt.List(param.PatchBody, param.Condition)) ||
			p.Name == param.Source.Name && strings.Contains(name, ".replace_")
		if isContent || p.Required && p.None != salt.NoneIsAllowed {
			line += fmt.Sprintf(" %s=%s", p.Name, cmp.Or(examplePaths[name][p.Name], exampleValues[p.Name]))
		} else if p.Required {
			line += fmt.Sprintf(" %s=None", p.Name)
		}
	}
	return line
}

func (b binding) exampleTarget() string {
	row := registry.For(registry.Deployment)
	if b.kinds != nil {
		row = registry.For(b.kinds[0])
	}
	if row.ClusterScoped {
		return row.Name + ":one"
	}
	return row.Name + ":shop/web"
}
