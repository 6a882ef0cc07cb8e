package states

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/python"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/param"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
)

var (
	slsText      = salt.Key("text", salt.Text).WithRequired(true)
	slsFirstLine = salt.Key("first_line", salt.Text).WithRequired(true)
	slsOptions   = salt.Key("options", salt.TextList)
)

// manifestAsSLS serves the shim's renderer: it turns an SLS file that is a manifest into one state.
var manifestAsSLS = salt.Function{
	Loader:    salt.Hooks,
	Name:      "manifest_as_sls",
	Params:    salt.List(slsText, slsFirstLine, slsOptions),
	Effect:    salt.ReadOnly,
	Redaction: salt.ShowsSecrets,
	Run: func(_ context.Context, call *salt.Call) (any, error) {
		options, err := readOptions(slsOptions.Of(call))
		if err != nil {
			return nil, fmt.Errorf("the options of #!kubernetes: %w", err)
		}
		text := keepFirstLine(slsText.Of(call), slsFirstLine.Of(call))
		arguments := []any{python.Map{param.Manifest.Given(text)}}
		for _, option := range options {
			arguments = append(arguments, python.Map{option})
		}
		return python.Map{{Key: manifestPresent.Name, Value: arguments}}, nil
	},
}

// keepFirstLine ends the #! line again where a {%- has joined the next one to
// it, which would make that a comment too.
func keepFirstLine(text, firstLine string) string {
	firstLine = strings.TrimSpace(firstLine)
	rest, found := strings.CutPrefix(text, firstLine)
	joined, _, _ := strings.Cut(rest, "\n")
	if found && strings.HasPrefix(firstLine, "#!") && strings.TrimSpace(joined) != "" {
		return firstLine + "\n" + rest
	}
	return text
}

// readOptions takes words such as namespace=shop. A list's option is given once for each item.
func readOptions(words []string) (python.Map, error) {
	var options python.Map
	for _, word := range words {
		name, value, isOption := strings.Cut(word, "=")
		i := slices.IndexFunc(options, func(e python.Entry) bool { return e.Key == name })
		switch {
		case strings.Contains(word, "{{") || strings.Contains(word, "{%"):
			return nil, errors.New("they are not rendered; put what varies in the manifest")
		case !isOption || value == "":
			return nil, fmt.Errorf("write each as name=value, not '%s'", word)
		case i < 0:
			options = options.With(name, value)
		default:
			options[i].Value = slices.Concat(python.AsList(options[i].Value), []any{value})
		}
	}
	_, err := salt.BindKnown(optionParams(), options, "'%s' is not an argument of manifest_present that applies here")
	return options, err
}

// optionParams are those of manifest_present, but for the ones that say what the manifest is.
func optionParams() salt.Params {
	return salt.List(manifestPresent.Params, manifestPresent.Keywords).Without(stateName, param.Source,
		param.SourceHash, param.Manifest, param.Template, param.TemplateContext,
		param.Defaults, param.PluginKeywords)
}
