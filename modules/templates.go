package modules

import (
	"context"
	"slices"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/connection"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/plugin"
)

// The parameters of templates.
var (
	Template = salt.Param{Name: "template", Type: salt.Text,
		Help: "The engine that renders each file, such as `jinja`."}
	TemplateContext = salt.Param{Name: "template_context", Type: salt.Mapping,
		Help: "Variables for the template."}
	Defaults = salt.Param{Name: "defaults", Type: optionalMap,
		Help: "Variables for the template, unless `context` or `template_context` has them."}
	contextMap = salt.Param{Name: "context", Type: salt.Mapping,
		Help: "Variables for the template, unless `template_context` has them."}
)

// TemplateKeywords are the keywords of a function that takes a template and talks to a cluster.
var TemplateKeywords = append(connection.KeywordsWithMapContext(contextMap.Help), Defaults)

// sourceRequest gathers the arguments that say how files are rendered.
func sourceRequest(args salt.Args, env string) source.Request {
	return source.Request{
		Manifest:  given[any](args, Manifest),
		Source:    given[any](args, Source),
		Hash:      given[string](args, SourceHash),
		Template:  salt.Arg[string](args, Template),
		Variables: []salt.Param{Defaults, contextMap, TemplateContext},
		Saltenv:   env,
		Plugin:    given[string](args, pluginName), PluginOptions: given[salt.Map](args, pluginInput), Chart: chartArguments(args),
	}
}

// renderParams keeps context, which is also a setting of the connection, in its place in the signature.
var renderParams, renderKeywords = salt.Arrange("source template template_context saltenv defaults context", slices.Concat([]salt.Param{
	{Name: Source.Name, Type: salt.TextList, Required: true, Help: Source.Help}, Template.WithDefault("jinja"), TemplateContext, saltenv,
	{Name: Namespace.Name, Type: salt.Text, Help: "A chart's `.Release.Namespace`."},
}, PluginKeywords, TemplateKeywords))

var render = salt.Function{
	Loader: salt.Modules,
	Name:   "kubernetes.render",
	Doc: `Return the text that templates, a chart or a kustomization render to.

Gives a list with one {source, engine, reason, text} for each file, or for each
source of a plugin. engine is pongo2, salt or the plugin, and reason says why a
file went to Salt's renderer. A Secret's values are shown. A cluster is asked
only for a plugin's capabilities; if it does not answer, a warning says so.`,
	Example:  "salt '*' kubernetes.render source=salt://app.yaml template_context='{replicas: 3}'",
	Params:   renderParams,
	Keywords: renderKeywords,
	Exact:    true,
	Effect:   salt.ReadOnly,
	Run: func(ctx context.Context, call *salt.Call) (any, error) {
		request := sourceForCluster(ctx, call, salt.Arg[string](call.Args, saltenv))
		ask := request.Cluster
		request.Cluster = func() (plugin.Cluster, error) {
			served, err := ask()
			if err != nil {
				call.Warn("rendered without the capabilities of a cluster: " + err.Error())
			}
			return served, nil
		}
		files, err := source.Render(ctx, call, salt.Arg[[]string](call.Args, Source), request)
		results := make([]any, len(files))
		for i, f := range files {
			results[i] = salt.Map{
				{Key: "source", Value: f.Source}, {Key: "engine", Value: f.Engine},
				{Key: "reason", Value: f.Reason}, {Key: "text", Value: f.Text},
			}
		}
		return results, err
	},
}
