package modules

import (
	"cmp"
	"context"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/python"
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

var oldService = salt.Optional("old_service", salt.OptionalMapping,
	"The Service as it was read. The call fails if it has changed since.")

func writeParams(row registry.Row, content ...salt.Listable) salt.Params {
	common := salt.List(param.Name, param.ObjectSource, param.Template, param.Saltenv, param.TemplateContext,
		param.SourceHash, salt.DryRun)
	return salt.List(common, salt.List(content...), param.WaitParams(row))
}

var create = binding.Verb{
	Name: "kubernetes.create_KIND",
	Doc: `Create one KIND, and return it. It is an error if the name is taken.

The server's reply is from before any wait, except that a Job is returned finished.`,
	Example:   commandLineWith("source=salt://web.yaml"),
	Layout:    createLayout,
	Irregular: createLayouts,
	Params:    func(row registry.Row) salt.Params { return writeParams(row, param.ContentParams(row)) },
	Effect:    salt.Previewable,
	Redaction: salt.ShowsSecrets,
	Run: writing("create", typed.Input.Object, func(ctx context.Context, w write) (object.Object, error) {
		typed.Complete(w.object, nil)
		return w.client.Create(ctx, w.resource, w.object, owner.Update)
	}),
}

var replace = binding.Verb{
	Name:      "kubernetes.replace_KIND",
	Doc:       "Overwrite one KIND, and return it. Whatever is left out is dropped.",
	Example:   commandLineWith("source=salt://web.yaml"),
	Layout:    replaceLayout,
	Irregular: replaceLayouts,
	Added:     []string{"namespace", "pod"},
	Params: func(row registry.Row) salt.Params {
		content := param.ContentParams(row).Without(param.AppendHash)
		if strings.Contains(replaceLayouts[row.Name], oldService.Name) {
			content = salt.List(content, oldService)
		}
		return writeParams(row, content)
	},
	Effect:    salt.Previewable,
	Redaction: salt.ShowsSecrets,
	Run:       writing("replace", typed.Input.Object, sendReplacement),
}

func sendReplacement(ctx context.Context, w write) (reply object.Object, err error) {
	metadata, _ := oldService.IfDeclared(w.call).Get("metadata").(python.Map)
	expected, _ := metadata.Get("resourceVersion").(string)
	try := func() error {
		live, err := w.client.Get(ctx, w.resource, w.object.Ref())
		if err != nil {
			return err
		}
		if live == nil {
			return apierrors.NewNotFound(schema.GroupResource{}, w.object.Ref().Name)
		}
		typed.Complete(w.object, live)
		w.object.Set(cmp.Or(expected, live.Version()), "metadata", "resourceVersion")
		reply, err = w.client.Replace(ctx, w.resource, w.object, owner.Update)
		return err
	}
	if expected == "" {
		err = kube.RetryOnConflict(ctx, try)
	} else {
		err = try()
	}
	return reply, err
}

var patch = binding.Verb{
	Name: "kubernetes.patch_KIND",
	Doc: `Change some fields of one KIND, and return it.

This is a strategic merge or, for the Gateway API, a JSON merge.`,
	Example:   commandLineWith(`patch='{metadata: {labels: {tier: front}}}'`),
	Layout:    patchLayout,
	Irregular: patchLayouts,
	Added:     []string{"pod"},
	Params: func(row registry.Row) salt.Params {
		if row.GroupKind() == registry.Secret {
			return writeParams(row, param.PatchBody, param.StringData, param.EncodedData, param.SecretType)
		}
		return writeParams(row, param.PatchBody)
	},
	Effect:    salt.Previewable,
	Redaction: salt.ShowsSecrets,
	Run: writing("patch", typed.Input.Patch, func(ctx context.Context, w write) (object.Object, error) {
		if err := addEgressType(ctx, w.client, w.resource, w.object); err != nil {
			return nil, err
		}
		change := kube.Patch{Type: types.StrategicMergePatchType, Body: w.object, Manager: owner.Update}
		if registry.For(w.object.Ref().GroupKind()).IsOptional() {
			change.Type = types.MergePatchType
		}
		return w.client.Patch(ctx, w.resource, w.object.Ref(), change)
	}),
}

// addEgressType keeps the first egress rules that a patch gives a NetworkPolicy from having no effect.
func addEgressType(ctx context.Context, c *kube.Client, r kube.Resource, patch object.Object) error {
	if r.GroupKind() != registry.NetworkPolicy || patch.Items("spec", "egress") == nil ||
		patch.Get("spec", "policyTypes") != nil {
		return nil
	}
	live, err := c.Get(ctx, r, patch.Ref())
	if held, _ := live.Get("spec", "policyTypes").([]any); live != nil && !slices.Contains(held, "Egress") {
		patch.Set(append(held, "Egress"), "spec", "policyTypes")
	}
	return err
}

// A write is an object, and where it is to be sent.
type write struct {
	call     *salt.Call
	client   *kube.Client
	resource kube.Resource
	object   object.Object
}

// A sender makes the one request in which the writing verbs differ.
type sender func(context.Context, write) (object.Object, error)

func writing(
	step string, build func(typed.Input, typed.Host) (object.Object, error), send sender,
) func(context.Context, *salt.Call, binding.Target) (any, error) {
	return func(ctx context.Context, call *salt.Call, t binding.Target) (any, error) {
		in, err := t.Input(ctx, call, param.Saltenv.Of(call))
		if err != nil {
			return nil, err
		}
		o, err := build(in, call)
		if err != nil {
			return nil, err
		}
		e, err := binding.NewEngineFor(call, t.Client, o)
		if err != nil {
			return nil, err
		}
		resource, err := t.Client.ResourceFor(ctx, t.Row)
		if err != nil {
			return nil, err
		}
		reply, err := send(ctx, write{call, t.Client, resource, o})
		if err != nil {
			return nil, binding.Explain(o, step, err, &call.Job.Secrets)
		}
		change := engine.Change{Object: engine.Object{Resource: resource}, Action: engine.Update, Result: reply}
		finished, err := t.AwaitReady(ctx, e, change)
		if t.Row.GroupKind() == registry.Job {
			reply = finished
		}
		return typed.Output(reply), err
	}
}

var remove = binding.Verb{
	Name: "kubernetes.delete_KIND",
	Doc: `Delete one KIND and its dependents.

Returns the server's reply, a Status or the object, or None if it did not exist.`,
	Example:   commandLineWith("wait=True"),
	Layout:    deleteLayout,
	Irregular: deleteLayouts,
	Params: func(registry.Row) salt.Params {
		return salt.List(param.Name, param.DeletionParams)
	},
	Effect: salt.Previewable,
	Run: func(ctx context.Context, call *salt.Call, t binding.Target) (any, error) {
		resource, err := t.Client.ResourceFor(ctx, t.Row)
		if err != nil {
			return nil, err
		}
		reply, err := t.Client.Delete(ctx, resource, t.Ref.Object(), binding.DeleteOptions(call.Args))
		if err != nil {
			return nil, kube.Explain(t.Ref, "delete", err)
		}
		deleted := engine.Changes{{Object: engine.Object{Ref: t.Ref, Resource: resource}, Result: reply}}
		return typed.Output(reply), binding.NewEngine(call, t.Client).AwaitDeleted(ctx, deleted)
	},
}

// The signatures of saltext-kubernetes, which callers with positional arguments
// rely on, by verb and then by kind. A kind that is not listed has the usual one.

const (
	fromFile = " source template saltenv template_context"
	waiting  = " wait timeout"
)

const createLayout = "name namespace metadata spec" + fromFile + " dry_run"

var createLayouts = map[string]string{
	"configmap":    "name namespace! data!" + fromFile + " dry_run" + waiting + " append_hash",
	"daemonset":    createLayout + waiting,
	"deployment":   "name namespace! metadata! spec!" + fromFile + " dry_run" + waiting,
	"job":          createLayout + " wait_for_completion timeout",
	"namespace":    "name metadata" + fromFile + " dry_run",
	"pod":          "name namespace! metadata! spec!" + fromFile + waiting,
	"replicaset":   createLayout + waiting,
	"secret":       "name namespace data" + fromFile + " secret_type metadata dry_run" + waiting + " append_hash",
	"service":      "name namespace! metadata! spec!" + fromFile + " dry_run" + waiting,
	"statefulset":  createLayout + waiting,
	"storageclass": createLayout + waiting,
}

const (
	replaceLayout = "name namespace metadata spec" + fromFile
	lateNamespace = " source template saltenv namespace template_context"
	specFirst     = "name namespace! spec! metadata" + fromFile + waiting
)

var replaceLayouts = map[string]string{
	"configmap":                  "name data!" + lateNamespace + waiting,
	"custom_resource_definition": replaceLayout + " dry_run",
	"daemonset":                  specFirst,
	"deployment":                 "name metadata! spec!" + lateNamespace + waiting,
	"limit_range":                replaceLayout + " dry_run",
	"network_policy":             replaceLayout + " dry_run",
	"priority_class":             replaceLayout + " dry_run",
	"replicaset":                 specFirst,
	"resource_quota":             replaceLayout + " dry_run",
	"secret":                     "name data!" + lateNamespace + " secret_type metadata" + waiting,
	"service":                    "name old_service! metadata! spec!" + lateNamespace + waiting,
	"statefulset":                specFirst,
	"storageclass":               specFirst,
}

const (
	patchLayout  = "name namespace patch" + fromFile + " dry_run"
	patchAndWait = "name namespace! patch" + fromFile + " dry_run" + waiting
)

var patchLayouts = map[string]string{
	"configmap": patchAndWait, "daemonset": patchAndWait, "deployment": patchAndWait, "replicaset": patchAndWait,
	"service": patchAndWait, "statefulset": patchAndWait, "storageclass": patchAndWait,
	"secret": "name namespace! patch" + fromFile + " secret_type dry_run" + waiting,
}

const deleteLayout = "name namespace" + waiting

var deleteLayouts = map[string]string{"job": "name namespace propagation_policy" + waiting}
