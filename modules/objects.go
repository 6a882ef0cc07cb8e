package modules

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"k8s.io/apimachinery/pkg/types"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/connection"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/param"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/typed"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/owner"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/manifest"
)

var patchTypes = map[string]types.PatchType{
	"strategic": types.StrategicMergePatchType, "json-merge": types.MergePatchType, "merge": types.MergePatchType,
	"json": types.JSONPatchType,
}

var (
	anyPatch  = salt.Required("patch", salt.Any, "The fields to change or, for `json`, a list of operations.")
	patchType = salt.Optional("patch_type", salt.OneOf(slices.Sorted(maps.Keys(patchTypes))...),
		"`strategic`, which custom kinds lack, `json-merge` or `json`.").WithDefault("strategic")
	patchManager = param.FieldManager.WithDefault(nil).
			WithHelp("The name under which the fields are owned; by default `" + owner.Update + "`.")
)

var patchObject = salt.Function{
	Name:    "kubernetes.patch_object",
	Doc:     "Patch an object of any kind, and return it.",
	Example: `salt deployer kubernetes.patch_object Deployment web '{spec: {paused: true}}' namespace=shop`,
	Params: salt.List(param.Kind, param.ObjectName, anyPatch, param.AnyAPIVersion, param.ObjectNamespace, patchType,
		patchManager, salt.DryRun),
	Keywords:       connection.Keywords,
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
