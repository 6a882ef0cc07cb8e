package modules

import (
	"context"
	"fmt"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/python"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/connection"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/param"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/owner"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/ops/node"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
)

var (
	apiserverURL = salt.Optional("apiserver_url", salt.Text,
		"The server, as for `host`; by default the configured connection.")
	ownNode      = salt.Optional("node", salt.Text, "The Node; by default the one with the minion's ID.")
	labelKey     = param.Name.WithHelp("The label's key, or its folder.")
	labelValue   = salt.Required("value", salt.Text, "The label's value.")
	anyNamespace = salt.Optional("namespace", salt.OptionalName, "One Namespace; by default all.").WithDefault("")
)

func k8sFunctions() []salt.Function {
	return append([]salt.Function{
		deprecated("get_labels", "node_labels", "", k8sGetLabels, ownNode, apiserverURL),
		deprecated("label_present", "node_add_label", "rack r7", k8sLabelPresent, labelKey, labelValue,
			ownNode, apiserverURL),
		deprecated("label_absent", "node_remove_label", "rack", k8sLabelAbsent, labelKey, ownNode, apiserverURL),
		deprecated("label_folder_absent", "node_label_folder_absent (a state)", "example.com", k8sFolderAbsent,
			labelKey, ownNode, apiserverURL),
		deprecated("get_namespaces", "namespaces", "", k8sGetNamespaces, anyNamespace, apiserverURL),
		deprecated("create_namespace", "create_namespace", "shop", k8sCreateNamespace, param.Name, apiserverURL),
	}, k8sSecretFunctions()...)
}

// deprecated declares a function of the k8s module, which names its successor on each call.
func deprecated(
	name, successor, example string, run func(context.Context, *salt.Call, *kube.Client) (any, error),
	params ...salt.Listable,
) salt.Function {
	advice := "deprecated; use kubernetes." + successor
	return salt.Function{
		Name:      "k8s." + name,
		Doc:       "This is " + advice + ".",
		Example:   strings.TrimSpace("salt '*' k8s." + name + " " + example),
		Params:    salt.List(params...),
		Strict:    true,
		Effect:    salt.Irreversible,
		Redaction: salt.ByField,
		Run: func(ctx context.Context, call *salt.Call) (any, error) {
			call.Warn(fmt.Sprintf("k8s.%s is %s", name, advice))
			var server python.Map
			if url := apiserverURL.Of(call); url != "" {
				server = python.Map{connection.Host.Given(url)}
			}
			client, err := connection.OpenWith(call, server...)
			if err != nil {
				return nil, err
			}
			return run(ctx, call, client)
		},
	}
}

// likeAState is what the module's writing functions return.
func likeAState(name string, result bool, comment string, changes map[string]any) map[string]any {
	return map[string]any{"name": name, "result": result, "comment": comment, "changes": changes}
}

func nodeOf(call *salt.Call) (string, error) {
	if name := ownNode.Of(call); name != "" {
		return name, nil
	}
	id, err := call.Salt("grains.get", map[string]any{"key": "id"})
	return fmt.Sprint(id), err
}

func k8sGetLabels(ctx context.Context, call *salt.Call, c *kube.Client) (any, error) {
	name, err := nodeOf(call)
	if err != nil {
		return nil, err
	}
	live, err := c.Find(ctx, kube.Nodes, kube.Nodes.Ref("", name))
	return map[string]any{"labels": live.Map("metadata", "labels")}, err
}

func relabel(
	ctx context.Context, call *salt.Call, c *kube.Client, edit node.Edit,
) (before, after map[string]any, err error) {
	name, err := nodeOf(call)
	if err != nil {
		return nil, nil, err
	}
	was, is, err := node.Change(ctx, c, name, edit)
	return was.Map("metadata", "labels"), is.Map("metadata", "labels"), err
}

func k8sLabelPresent(ctx context.Context, call *salt.Call, c *kube.Client) (any, error) {
	key, value := labelKey.Of(call), labelValue.Of(call)
	switch before, _, err := relabel(ctx, call, c, node.SetKey("labels", key, value)); before[key] {
	case value:
		return likeAState(key, true, "Label "+key+" already set", nil), err
	case nil:
		return likeAState(key, true, "Label "+key+" created", map[string]any{key: value}), err
	default:
		return likeAState(key, true, "Label "+key+" updated", map[string]any{key: value}), err
	}
}

func k8sLabelAbsent(ctx context.Context, call *salt.Call, c *kube.Client) (any, error) {
	key := labelKey.Of(call)
	before, after, err := relabel(ctx, call, c, node.RemoveKey("labels", key))
	return unlabelled("Label", key, len(before) != len(after)), err
}

func k8sFolderAbsent(ctx context.Context, call *salt.Call, c *kube.Client) (any, error) {
	folder := strings.Trim(labelKey.Of(call), "/") + "/"
	before, after, err := relabel(ctx, call, c, node.RemoveFolder("labels", folder))
	return unlabelled("Label folder", folder, len(before) != len(after)), err
}

func unlabelled(what, name string, changed bool) map[string]any {
	if changed {
		return likeAState(name, true, what+" "+name+" absent", map[string]any{"deleted": name})
	}
	return likeAState(name, true, what+" "+name+" already absent", nil)
}

func k8sGetNamespaces(ctx context.Context, call *salt.Call, c *kube.Client) (any, error) {
	ref := kube.Namespaces.Ref("", anyNamespace.Of(call))
	return oneOrAll(ctx, c, kube.Namespaces, ref, func(o object.Object) any { return map[string]any(o) })
}

// oneOrAll returns an object, None if it does not exist, or without a name the API's list.
func oneOrAll(
	ctx context.Context, c *kube.Client, r kube.Resource, ref object.Ref, view func(object.Object) any,
) (any, error) {
	if ref.Name != "" {
		live, err := c.Find(ctx, r, ref)
		if live == nil {
			return nil, err
		}
		return view(live), nil
	}
	all, err := listAndLearn(ctx, c, r, kube.ListOptions{Namespace: ref.Namespace})
	items := python.List(all, view)
	return map[string]any{"apiVersion": r.APIVersion, "kind": r.Kind + "List", "items": items}, kube.ExplainList(r, err)
}

func k8sCreateNamespace(ctx context.Context, call *salt.Call, c *kube.Client) (any, error) {
	name := param.Name.Of(call)
	created, err := ensureNamespace(ctx, c, name)
	if created {
		return likeAState(name, true, "Namespace "+name+" created", map[string]any{"created": name}), nil
	}
	return likeAState(name, true, "Namespace "+name+" already present", nil), err
}

func ensureNamespace(ctx context.Context, c *kube.Client, name string) (created bool, err error) {
	ref := kube.Namespaces.Ref("", name)
	if _, err = c.Create(ctx, kube.Namespaces, ref.Object(), owner.Update); apierrors.IsAlreadyExists(err) {
		return false, nil
	}
	return err == nil, kube.Explain(ref, "create", err)
}
