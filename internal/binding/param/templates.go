package param

import (
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/python"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/connection"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
)

// The parameters of templates.
var (
	Template = salt.Param[string]{Name: "template", Type: salt.Text,
		Help: "The engine that renders each file, such as `jinja`."}
	TemplateContext = salt.Param[python.Map]{Name: "template_context", Type: salt.Mapping,
		Help: "Variables for the template."}
	Defaults = salt.Param[python.Map]{Name: "defaults", Type: salt.OptionalMapping,
		Help: "Variables for the template, unless `context` or `template_context` has them."}
	ContextMap = salt.Param[connection.Context]{Name: "context", Type: contextMap,
		Help: "Variables for the template, unless `template_context` has them."}
)

// TemplateKeywords are the keywords of a function that takes a template and talks to a cluster.
var TemplateKeywords = salt.List(connection.KeywordsWithMapContext(ContextMap), Defaults)

func contextMap(value any) (connection.Context, error) {
	variables, err := salt.Mapping(value)
	return connection.Context{Variables: variables}, err
}
