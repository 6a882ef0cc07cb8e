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
		"Default variables for the template. `context` and `template_context` override them.")
	ContextMap = salt.Optional("context", contextMap,
		"Variables for the template. `template_context` overrides them.")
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
		"A chart's values. They override those of `values_files`.").RefusingNone()
	ValuesFiles = salt.Optional("values_files", salt.TextList,
		"Files of chart values, rendered if `template` is set. A later file overrides an earlier one.").RefusingNone()
	SetValues = salt.Optional("set", salt.TextList,
		"Values as `helm --set` takes them, such as `a.b=1`: one text, or a list. They override `values`.").RefusingNone()
	ChartRepo = salt.Optional("repo", salt.Text,
		"The URL of the chart repository or registry. The chart is then given by its name.")
	ChartVersion = salt.Optional("version", salt.Name,
		"The chart's version, a range of versions, or an OCI tag. By default a first install gets the latest version, and later runs keep the installed one.").RefusingNone()
	Keyring = salt.Optional("keyring", salt.Name,
		"A file of public PGP keys. The chart must be signed with one of them.").RefusingNone()
	SkipCRDs      = salt.Flag("skip_crds", "Leave out the chart's `crds/`.")
	RepoUsername  = salt.Optional("repo_username", salt.Text, "The username for the chart repository or registry.")
	RepoPassword  = salt.Optional("repo_password", salt.Text, "The password for the chart repository or registry.")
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
