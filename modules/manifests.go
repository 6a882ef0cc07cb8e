package modules

import (
	"context"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/python"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/param"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/manifest"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/plugin"
)

var validate = salt.Flag("validate", "Ignored: every apply is validated first.")

var applyFunction = salt.Function{
	Name: "kubernetes.apply",
	Doc: `Apply manifests, with a server-side apply.

Every object is checked before the first is written. Returns the object as the
server holds it, or a list if there are several. A Secret's values are hidden,
also where they are in another object. The command line shows a line for each
object, and --out=yaml all of it.`,
	Outputter: "kubernetes_objects",
	Example:   "salt '*' kubernetes.apply source=salt://app.yaml template=jinja namespace=shop",
	Params: salt.List(
		param.Manifest, param.Source, param.Namespace, param.FieldManager, param.ForceConflicts, salt.DryRun,
		param.Template, param.Saltenv, param.TemplateContext,
		param.IgnoreLabels, param.IgnoreAnnotations, param.IgnoreFields, validate,
	),
	Keywords:       param.ApplyKeywords,
	Effect:         salt.Previewable,
	IgnoresUnknown: true,
	Run: func(ctx context.Context, call *salt.Call) (any, error) {
		run, err := binding.NewApply(ctx, call, param.Saltenv.Of(call))
		if err != nil {
			return nil, err
		}
		changes, _, err := run.ApplyIfApproved(ctx, call)
		if err != nil {
			return nil, err
		}
		for _, remark := range append(changes.Remarks(), run.LeftOut()) {
			if remark != "" {
				call.Warn(remark)
			}
		}
		err = run.AwaitReady(ctx, changes)
		return results(call, run, changes), err
	},
}

var deleteManifest = salt.Function{
	Name: "kubernetes.delete_manifest",
	Doc: `Delete the objects that manifests name, and their dependents.

Returns the server's reply, or None for an object that did not exist; a list of
these if there are several. Only with wait=True does it wait for finalizers.`,
	Example: "salt '*' kubernetes.delete_manifest source=salt://app.yaml namespace=shop",
	Params: salt.List(
		param.Manifest, param.Source, param.Namespace, param.PropagationPolicy, param.GracePeriodSeconds,
		param.Template, param.Saltenv, param.TemplateContext,
	),
	Keywords:       param.DeleteKeywords,
	Effect:         salt.Previewable,
	IgnoresUnknown: true,
	Run: func(ctx context.Context, call *salt.Call) (any, error) {
		run, err := binding.NewNaming(ctx, call, param.Saltenv.Of(call))
		if err != nil {
			return nil, err
		}
		changes, err := run.DeleteAll(ctx, call)
		return results(call, run, changes), err
	},
}

var normaliseManifestInput = salt.Function{
	Name: "kubernetes.normalise_manifest_input",
	Doc: `Return the list of objects in manifests, without contacting a cluster.

A Secret's values are shown.`,
	Example: "salt '*' kubernetes.normalise_manifest_input source=salt://app.yaml template=jinja",
	Params: salt.List(param.Manifest, param.Source, param.Template, param.Saltenv, param.TemplateContext,
		param.Defaults, param.ContextMap),
	Strict:    true,
	Effect:    salt.ReadOnly,
	Redaction: salt.ShowsSecrets,
	Run: func(ctx context.Context, call *salt.Call) (any, error) {
		set, err := source.Load(ctx, binding.SourceRequest(call, param.Saltenv.Of(call)))
		return python.List(set.Documents, manifest.Document.Fields), err
	},
}

// results gives one value for one document, and otherwise a list.
func results(call *salt.Call, run *binding.Run, changes engine.Changes) any {
	values := make([]any, len(changes))
	for i, change := range changes {
		switch {
		case change.DependsOn != nil, change.Action == engine.Replace && call.DryRun:
			values[i] = map[string]any(change.Desired)
		case change.Result != nil:
			values[i] = map[string]any(change.Result)
		}
	}
	switch len(run.Objects) {
	case 0:
		call.Warn(binding.NoObjects)
	case 1:
		return values[0]
	}
	return values
}

var (
	renderSources    = salt.Required(param.Source.Name, salt.TextList, param.Source.Help)
	releaseNamespace = salt.Optional(param.Namespace.Name, salt.OptionalName,
		"A chart's `.Release.Namespace`.").RefusingNone()
)

// renderParams keeps context, which is also a setting of the connection, in its place in the signature.
var renderParams, renderKeywords = salt.Arrange("source template template_context saltenv defaults context",
	renderSources, param.Template.WithDefault("jinja"), param.TemplateContext, param.Saltenv,
	releaseNamespace, param.PluginKeywords, param.TemplateKeywords,
)

var render = salt.Function{
	Name: "kubernetes.render",
	Doc: `Return the text that templates, a chart or a kustomization render to.

Gives a list with one {source, engine, reason, text} for each file, or for each
source of a plugin. engine is pongo2, salt or the plugin, and reason says why a
file went to Salt's renderer. A Secret's values are shown. A cluster is asked
only for a plugin's capabilities; if it does not answer, a warning says so.`,
	Example:   "salt '*' kubernetes.render source=salt://app.yaml template_context='{replicas: 3}'",
	Params:    renderParams,
	Keywords:  renderKeywords,
	Effect:    salt.ReadOnly,
	Redaction: salt.ShowsSecrets,
	Run: func(ctx context.Context, call *salt.Call) (any, error) {
		request := binding.SourceForCluster(ctx, call, param.Saltenv.Of(call))
		ask := request.Cluster
		request.Cluster = func() (plugin.Cluster, error) {
			served, err := ask()
			if err != nil {
				call.Warn("rendered without the capabilities of a cluster: " + err.Error())
			}
			return served, nil
		}
		files, err := source.Render(ctx, renderSources.Of(call), request)
		return python.List(files, func(f source.Rendered) python.Map {
			return python.Dict("source", f.Source, "engine", f.Engine, "reason", f.Reason, "text", f.Text)
		}), err
	},
}
