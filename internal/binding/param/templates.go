package param

import (
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/connection"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
)

// The parameters of templates.
var (
	Template        = salt.Optional("template", salt.Text, "The engine that renders each file, such as `jinja`.")
	TemplateContext = salt.Optional("template_context", salt.Mapping, "Variables for the template.")
	Defaults        = salt.Optional("defaults", salt.OptionalMapping,
		"Variables for the template, unless `context` or `template_context` has them.")
	ContextMap = salt.Optional("context", contextMap,
		"Variables for the template, unless `template_context` has them.")
)

// TemplateKeywords are the keywords of a function that takes a template and talks to a cluster.
var TemplateKeywords = salt.List(connection.KeywordsWithMapContext(ContextMap), Defaults)

func contextMap(value any) (connection.Context, error) {
	variables, err := salt.Mapping(value)
	return connection.Context{Variables: variables}, err
}
