package param

import (
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/connection"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
)

// The parameters of templates.
var (
	Template = salt.Param{Name: "template", Type: salt.Text,
		Help: "The engine that renders each file, such as `jinja`."}
	TemplateContext = salt.Param{Name: "template_context", Type: salt.Mapping,
		Help: "Variables for the template."}
	Defaults = salt.Param{Name: "defaults", Type: salt.OptionalMapping,
		Help: "Variables for the template, unless `context` or `template_context` has them."}
	ContextMap = salt.Param{Name: "context", Type: salt.Mapping,
		Help: "Variables for the template, unless `template_context` has them."}
)

// TemplateKeywords are the keywords of a function that takes a template and talks to a cluster.
var TemplateKeywords = append(connection.KeywordsWithMapContext(ContextMap.Help), Defaults)
