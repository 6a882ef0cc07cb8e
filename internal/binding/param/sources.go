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

// The parameters of charts and plugins.
var (
	Values = salt.Optional("values", salt.Mapping,
		"A chart's values. They beat those of `values_files`.").RefusingNone()
	ValuesFiles = salt.Optional("values_files", salt.TextList,
		"Files of values, rendered by `template`. A later one wins.").RefusingNone()
	SetValues = salt.Optional("set", salt.TextList,
		"Values as `helm --set` takes them, such as `a.b=1`: one text, or a list. They beat `values`.").RefusingNone()
	ChartRepo = salt.Optional("repo", salt.Text,
		"The address of the repository or registry in which the chart is found by its name.")
	ChartVersion = salt.Optional("version", salt.Name,
		"The chart's version there, a range, or a registry's tag. Without it a release or an app keeps the version that it has, and a new one gets the latest.").RefusingNone()
	Keyring = salt.Optional("keyring", salt.Name,
		"A file of public keys, of which one must have signed the chart.").RefusingNone()
	SkipCRDs      = salt.Flag("skip_crds", "Leave out the chart's `crds/`.")
	RepoUsername  = salt.Optional("repo_username", salt.Text, "For the repository or registry.")
	RepoPassword  = salt.Optional("repo_password", salt.Text, "For the repository or registry.")
	RepoCA        = salt.Optional("repo_ca", salt.Text, "A file with the CA of the repository or registry.")
	RepoPlainHTTP = salt.Flag("repo_plain_http", "Reach the registry without TLS.")

	ReleaseName = salt.Optional("release_name", salt.Name,
		"A chart's `.Release.Name`; by default the app's name, or else the chart's.")
	PluginName  = salt.Optional("plugin", salt.Name, "The plugin, from the minion's config, that renders `source`.")
	PluginInput = salt.Optional("plugin_options", salt.Mapping, "Options for that plugin.").RefusingNone()

	SkipHooks = salt.Flag("skip_hooks", "Run none of a chart's hooks.")

	// ChartKeywords say how a chart that is a source is rendered.
	ChartKeywords = salt.List(Values, ValuesFiles, SetValues, ChartRepo, ChartVersion, Keyring, SkipCRDs,
		RepoUsername, RepoPassword, RepoCA, RepoPlainHTTP, ReleaseName)
	// PluginKeywords are ChartKeywords, and those of other plugins.
	PluginKeywords = salt.List(ChartKeywords, PluginName, PluginInput)
)
