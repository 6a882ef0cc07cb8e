package binding

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/connection"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/param"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
)

// A Verb declares one function or state for every kind. In its texts KIND
// stands for the kind as function names spell it, and KINDS for the plural.
type Verb struct {
	Name string
	Doc  string
	// Example returns an example of a function that is otherwise complete, for an object of that name.
	Example func(f salt.Function, name string) string
	// Layout is the usual signature, as for salt.Arrange. Irregular has the others.
	// The namespace in a layout is left out for a cluster-scoped kind.
	Layout    string
	Irregular map[string]string
	// Added are the kinds for which saltext-kubernetes lacks the verb.
	Added []string
	// Params returns what a kind takes, besides its namespace and the connection.
	Params    func(row registry.Row) salt.Params
	Effect    salt.Effect
	Redaction salt.Redaction
	Run       func(ctx context.Context, call *salt.Call, t Target) (any, error)
}

// ForEachKind returns the verb's functions.
func (v Verb) ForEachKind() (functions []salt.Function) {
	for _, row := range registry.Typed() {
		functions = append(functions, v.For(row))
	}
	return functions
}

var withoutNamespace = strings.NewReplacer(param.InNamespace.Name+"!", "", param.InNamespace.Name, "")

// For returns the verb's function for one kind.
func (v Verb) For(row registry.Row) salt.Function {
	params, namespace := v.Params(row), salt.List(param.InNamespace)
	layout := cmp.Or(v.Irregular[row.Name], v.Layout)
	if row.ClusterScoped {
		layout, namespace = withoutNamespace.Replace(layout), nil
	}
	f := salt.Function{
		Name:           strings.Replace(strings.Replace(v.Name, "KINDS", row.Plural(), 1), "KIND", row.Name, 1),
		Doc:            strings.ReplaceAll(v.Doc, "KIND", row.Kind),
		Family:         salt.Family{Name: v.Name, Doc: v.Doc},
		Effect:         v.Effect,
		Redaction:      v.Redaction,
		IgnoresUnknown: !slices.Contains(v.Added, row.Name),
		Run: Connected(func(ctx context.Context, call *salt.Call, c *kube.Client) (any, error) {
			ref := kube.ResourceOf(row).Ref(param.InNamespace.IfDeclared(call), param.Name.IfDeclared(call))
			return v.Run(ctx, call, Target{c, row, ref})
		}),
	}
	keywords := connection.Keywords
	if param.Template.In(params) {
		keywords = param.TemplateKeywords
	}
	f.Params, f.Keywords = salt.Arrange(layout, params, namespace, keywords)
	f.Example = v.Example(f, cmp.Or(row.Sample, "web"))
	return f
}
