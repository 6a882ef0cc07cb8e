package modules

import (
	"context"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/connection"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source"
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
		Source:    salt.Arg[any](args, Source),
		Hash:      given[string](args, SourceHash),
		Template:  salt.Arg[string](args, Template),
		Variables: []salt.Param{Defaults, contextMap, TemplateContext},
		Saltenv:   env,
	}
}

var render = salt.Function{
	Loader: salt.Modules,
	Name:   "kubernetes.render",
	Doc: `Return the text that templates render to, without contacting a cluster.

Gives a list with one {source, engine, reason, text} for each file. engine is
pongo2 or salt, and reason says why a file went to Salt's renderer. A Secret's
values are shown.`,
	Example: "salt '*' kubernetes.render source=salt://app.yaml template_context='{replicas: 3}'",
	Params: []salt.Param{
		{Name: Source.Name, Type: salt.TextList, Required: true, Help: Source.Help},
		Template.WithDefault("jinja"), TemplateContext, saltenv, Defaults, contextMap,
	},
	Strict: true,
	Effect: salt.ReadOnly,
	Run: func(ctx context.Context, call *salt.Call) (any, error) {
		files, err := source.Render(ctx, call, salt.Arg[[]string](call.Args, Source), sourceRequest(call.Args, salt.Arg[string](call.Args, saltenv)))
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
