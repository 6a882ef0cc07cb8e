package modules

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/python"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/param"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/typed"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/owner"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/manifest"
)

var (
	anyKind = param.Kind.WithType(salt.Name).
		WithHelp("The kind, as kubectl names it: `deploy`, `Deployment` or `deployments.apps`.")
	everyNamespace = allNamespaces.WithHelp("Look in all namespaces instead.")
	byLabels       = labelSelector.WithType(selectorText).WithHelp("Only objects with these labels: a selector such as `app=web,tier!=db`, or a map of labels.")

	pickPath = salt.Optional("jsonpath", salt.Name,
		"Return only this part of the object, such as `.spec.clusterIP`. It is an error if the part is missing.")
	pickDefault = salt.Param[any]{
		Name: "default", Type: salt.Any, None: salt.NoneIsAValue, Help: "What to return if `jsonpath` finds nothing.",
	}
	pickDecoded = decode.WithHelp("Decode what `jsonpath` finds from base64, as for a Secret's value.")
	pickParams  = salt.List(pickPath, pickDefault, pickDecoded)
)

// selectorText takes a selector, or a map of labels.
func selectorText(value any) (string, error) {
	if _, isMap := value.(python.Map); !isMap {
		return salt.Text(value)
	}
	set, err := salt.TextMap(value)
	if err != nil {
		return "", err
	}
	selector, err := labels.ValidatedSelectorFromSet(set)
	if err != nil {
		return "", fmt.Errorf("is malformed: %w", err)
	}
	return selector.String(), nil
}

func scopeOf(call *salt.Call) string {
	if everyNamespace.Of(call) {
		return ""
	}
	return param.InNamespace.Of(call)
}

// pick returns what the call's jsonpath makes of something. subject is that in a message.
func pick(call *salt.Call, subject string, objects []object.Object, find func(object.Query) (any, bool)) (any, error) {
	path := pickPath.Of(call)
	query, err := object.ParseQuery(path)
	for i := 0; i < len(objects) && err == nil; i++ {
		err = query.Check(objects[i])
	}
	if err != nil {
		return nil, salt.Invalid(err)
	}
	switch value, isFound := find(query); {
	case isFound && pickDecoded.Of(call):
		return decoded(value)
	case isFound:
		return value, nil
	case pickDefault.IsSet(call):
		return fallback(call), nil
	default:
		return nil, fmt.Errorf("%s matches nothing in %s; give a 'default' if that is to be expected", path, subject)
	}
}

func fallback(call *salt.Call) any {
	if value := pickDefault.Of(call); value != (salt.None{}) {
		return value
	}
	return nil
}

func decoded(value any) (result any, err error) {
	if values, isList := value.([]any); isList {
		results := make([]any, len(values))
		for i := 0; i < len(values) && err == nil; i++ {
			results[i], err = decoded(values[i])
		}
		return results, err
	}
	text, isText := value.(string)
	data, err := base64.StdEncoding.DecodeString(text)
	if err != nil || !isText {
		return nil, errors.New("'decode' is set, but what 'jsonpath' finds is not base64")
	}
	return textOrBytes(data), nil
}

var getObject = salt.Function{
	Name: "kubernetes.get_object",
	Doc: `Return an object of any kind, or None if it does not exist; or with jsonpath a part of it.

A Secret's values are shown, in base64.`,
	Example:        "salt '*' kubernetes.get_object v1 Service web namespace=shop jsonpath=.spec.clusterIP",
	Params:         salt.List(param.APIVersion, param.Kind, param.ObjectName, param.ObjectNamespace),
	Keywords:       pickParams,
	Effect:         salt.ReadOnly,
	IgnoresUnknown: true,
	Redaction:      salt.ShowsSecrets,
	Run: binding.Connected(func(ctx context.Context, call *salt.Call, c *kube.Client) (any, error) {
		resource, ref, err := binding.Locate(ctx, call.Args, c, "")
		var live object.Object
		if err == nil {
			live, err = c.Require(ctx, resource, ref)
		}
		switch isAbsent := errors.Is(err, kube.ErrAbsent); {
		case pickDefault.IsSet(call) && (isAbsent || kube.MayYetBeServed(err)):
			return fallback(call), nil
		case isAbsent && !pickPath.IsSet(call):
			return nil, nil
		case err != nil || !pickPath.IsSet(call):
			return map[string]any(live), err
		}
		return pick(call, ref.String(), []object.Object{live}, func(q object.Query) (any, bool) {
			return q.Select(live)
		})
	}),
}

// overItems matches a JSONPath that is written for kubectl's List.
var overItems = regexp.MustCompile(`\{(range\s+)?\$?\.items\b`)

var listObjects = salt.Function{
	Name: "kubernetes.list_objects",
	Doc: `Return the whole objects of any kind, with their status.

A jsonpath gives a list of what it finds in each, unless it starts with .items,
as for kubectl. A Secret's values are shown, in base64.`,
	Example:   "salt '*' kubernetes.list_objects pods namespace=shop label_selector=app=web jsonpath=.status.podIP",
	Params:    salt.List(anyKind, param.InNamespace, everyNamespace, byLabels, fieldSelector, param.AnyAPIVersion),
	Keywords:  pickParams,
	Effect:    salt.ReadOnly,
	Redaction: salt.ShowsSecrets,
	Run:       binding.Connected(runListObjects),
}

func runListObjects(ctx context.Context, call *salt.Call, c *kube.Client) (any, error) {
	resource, err := c.FindKind(ctx, anyKind.Of(call), param.AnyAPIVersion.Of(call))
	if kube.MayYetBeServed(err) && pickDefault.IsSet(call) {
		return fallback(call), nil
	}
	if err != nil {
		return nil, err
	}
	objects, err := listAndLearn(ctx, c, resource, kube.ListOptions{
		Namespace: scopeOf(call), LabelSelector: byLabels.Of(call), FieldSelector: fieldSelector.Of(call),
	})
	if err != nil {
		return nil, kube.ExplainList(resource, err)
	}
	items := python.List(objects, func(o object.Object) map[string]any { return o })
	if !pickPath.IsSet(call) {
		return items, nil
	}
	list := object.Object{"items": items}
	subject := fmt.Sprintf("the %d %s", len(items), resource.Plural)
	return pick(call, subject, append([]object.Object{list}, objects...), func(q object.Query) (any, bool) {
		if overItems.MatchString(q.Template) {
			return q.Select(list)
		}
		var values []any
		for _, o := range objects {
			values = append(values, q.Each(o)...)
		}
		return values, values != nil
	})
}

var exists = salt.Function{
	Name: "kubernetes.exists",
	Doc: `Return whether an object exists, as for unless and onlyif.

A kind that the cluster lacks gives False. Any other trouble is an error.`,
	Example: "salt '*' kubernetes.exists secret db namespace=shop",
	Params:  salt.List(anyKind, param.ObjectName, param.InNamespace, param.AnyAPIVersion),
	Effect:  salt.ReadOnly,
	Run: binding.Connected(func(ctx context.Context, call *salt.Call, c *kube.Client) (any, error) {
		found, err := binding.FindObject(ctx, call, c)
		if kube.MayYetBeServed(err) {
			call.Warn(err.Error())
			return false, nil
		}
		return found.Live != nil, err
	}),
}

var patchTypes = map[string]types.PatchType{
	"strategic": types.StrategicMergePatchType, "json-merge": types.MergePatchType, "merge": types.MergePatchType,
	"json": types.JSONPatchType,
}

var (
	anyPatch  = salt.Required("patch", salt.Any, "The fields to change or, for `json`, a list of operations.")
	patchType = salt.Optional("patch_type", salt.OneOf(slices.Sorted(maps.Keys(patchTypes))...),
		"`strategic`, `json-merge` or `json`. Custom resources do not support `strategic`.").WithDefault("strategic")
	patchManager = param.FieldManager.WithDefault(nil).
			WithHelp("The field manager, which the API server records as the owner of the written fields; by default `" + owner.Update + "`.")
)

var patchObject = salt.Function{
	Name:    "kubernetes.patch_object",
	Doc:     "Patch an object of any kind, and return it.",
	Example: `salt deployer kubernetes.patch_object Deployment web '{spec: {paused: true}}' namespace=shop`,
	Params: salt.List(param.Kind, param.ObjectName, anyPatch, param.AnyAPIVersion, param.ObjectNamespace, patchType,
		patchManager, salt.DryRun),
	Effect:         salt.Previewable,
	IgnoresUnknown: true,
	Redaction:      salt.ShowsSecrets,
	Run:            binding.Connected(runPatchObject),
}

func runPatchObject(ctx context.Context, call *salt.Call, c *kube.Client) (any, error) {
	resource, ref, err := binding.Locate(ctx, call.Args, c, "")
	if err != nil {
		return nil, err
	}
	change := kube.Patch{
		Type:    patchTypes[patchType.Of(call)],
		Manager: string(owner.Named(cmp.Or(patchManager.Of(call), owner.Update))),
	}
	if change.Body, err = typed.Convert(call, ref, anyPatch.Of(call)); err != nil {
		return nil, err
	}
	fields, isMap := change.Body.(map[string]any)
	if _, isList := change.Body.([]any); isList != (change.Type == types.JSONPatchType) || !isList && !isMap {
		return nil, errors.New("'patch' must be a list of operations for patch_type=json, and otherwise a map")
	}
	sent := ref.Object()
	sent["data"], sent["stringData"] = fields["data"], fields["stringData"]
	for _, field := range []string{"data", "stringData"} {
		for key, value := range sent.Map(field) {
			if path := (object.Path{field, key}); value != nil && manifest.IsMissing(ref.GroupKind(), path, value) {
				return nil, fmt.Errorf("%s: %s", ref, manifest.Missing(ref.GroupKind(), path, value, false).Problem)
			}
		}
	}
	// Any value of a list of operations may be meant for data.
	for i, operation := range (object.Object{"all": change.Body}).Items("all") {
		sent.Set(operation["value"], "data", strconv.Itoa(i))
	}
	call.Job.Secrets.Learn(sent)
	reply, err := c.Patch(ctx, resource, ref, change)
	return map[string]any(reply), binding.Explain(sent, "patch", err, &call.Job.Secrets)
}
