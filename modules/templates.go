package modules

import (
	"context"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/python"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/param"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/plugin"
)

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
		results := make([]any, len(files))
		for i, f := range files {
			results[i] = python.Dict("source", f.Source, "engine", f.Engine, "reason", f.Reason, "text", f.Text)
		}
		return results, err
	},
}
