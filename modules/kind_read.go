package modules

import (
	"cmp"
	"context"
	"encoding/base64"
	"strings"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/param"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/typed"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
)

var (
	labelSelector = salt.Optional("label_selector", salt.Text,
		"Only objects with these labels, as in `app=web,tier!=db`.").WithDefault("").RefusingNone()
	fieldSelector = salt.Optional("field_selector", salt.Text,
		"Only objects with these fields, as in `status.phase=Running`.").WithDefault("").RefusingNone()
	allNamespaces = salt.Flag("all_namespaces", "Look in every namespace, and return `namespace/name`.")
	decode        = salt.Flag("decode", "Give a Secret's values as text, or as bytes where they are not UTF-8.")
)

var list = binding.Verb{
	Name:      "kubernetes.KINDS",
	Doc:       "Return the names of the KIND objects.",
	Example:   commandLineWith("label_selector=app=web"),
	Layout:    "namespace",
	Params:    func(registry.Row) salt.Params { return salt.List(labelSelector, fieldSelector, allNamespaces) },
	Effect:    salt.ReadOnly,
	Redaction: salt.ByField,
	Run:       runList,
}

func runList(ctx context.Context, call *salt.Call, t binding.Target) (any, error) {
	resource, err := t.Client.ResourceFor(ctx, t.Row)
	if err != nil {
		return nil, err
	}
	opts := kube.ListOptions{
		Namespace:     t.Ref.Namespace,
		LabelSelector: labelSelector.Of(call),
		FieldSelector: fieldSelector.Of(call),
		MetadataOnly:  true,
	}
	if allNamespaces.Of(call) {
		opts.Namespace = ""
	}
	items, err := t.Client.List(ctx, resource, opts)
	if err != nil {
		return nil, kube.ExplainList(resource, err)
	}
	names := make([]string, len(items))
	for i, item := range items {
		names[i] = item.Ref().Name
		if opts.Namespace == "" {
			names[i] = item.Ref().QualifiedName()
		}
	}
	return names, nil
}

var show = binding.Verb{
	Name:      "kubernetes.show_KIND",
	Doc:       "Return one KIND, or None if it does not exist.",
	Example:   commandLineWith(""),
	Layout:    "name namespace",
	Irregular: map[string]string{"secret": "name namespace decode"},
	Params: func(row registry.Row) salt.Params {
		if row.GroupKind() == registry.Secret {
			return salt.List(param.Name, decode)
		}
		return salt.List(param.Name)
	},
	Effect:    salt.ReadOnly,
	Redaction: salt.ShowsSecrets,
	Run: func(ctx context.Context, call *salt.Call, t binding.Target) (any, error) {
		live, err := t.Get(ctx)
		if decode.IfDeclared(call) {
			decodeData(live)
		}
		return typed.Output(live), err
	},
}

func decodeData(secret object.Object) {
	for key := range secret.Map("data") {
		data, _ := base64.StdEncoding.DecodeString(secret.Text("data", key)) // the server wrote it
		secret.Set(textOrBytes(data), "data", key)
	}
}

// commandLineWith returns examples that give each required argument, and then more.
func commandLineWith(more string) func(salt.Function, string) string {
	return func(f salt.Function, name string) string {
		values := map[string]string{param.Name.Name: name, param.InNamespace.Name: "shop"}
		words := []string{"salt deployer", f.Name}
		for _, p := range f.Params {
			if p.Required || p.Name == param.InNamespace.Name {
				words = append(words, p.Name+"="+cmp.Or(values[p.Name], "None"))
			}
		}
		return strings.TrimSpace(strings.Join(append(words, more), " "))
	}
}
