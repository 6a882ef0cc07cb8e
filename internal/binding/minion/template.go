package minion

import (
	"context"
	"errors"
	"fmt"
	"path"
	"regexp"
	"strings"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/python"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/param"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/jinja"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/redact"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/manifest"
)

// The renderers, as kubernetes.render and engineSetting name them.
const (
	byPongo2 = "pongo2"
	bySalt   = "salt"
)

const engineSetting = "kubernetes.jinja_engine"

// jinjaOptions are the minion's options that change what Jinja does.
var jinjaOptions = []string{"allow_undefined", "jinja_env", "jinja_lstrip_blocks", "jinja_trim_blocks"}

// Render uses pongo2 where that gives what Jinja would, and otherwise Salt's renderer.
func (h Host) Render(ctx context.Context, t source.Template) (r source.Rendered, err error) {
	layers, names, err := h.contextOf(t)
	if err != nil {
		return r, err
	}
	r.Engine = byPongo2
	if err = h.checkPongo2(t.Engine); err == nil {
		evaluator := jinja.Python{Ask: h.call.Ask, Saltenv: t.Saltenv, Context: layers}
		r.Text, err = jinja.Render(ctx, t.Text, names, evaluator)
	}
	if handOver, is := errors.AsType[jinja.HandOver](err); is {
		r.Engine, r.Reason = bySalt, handOver.Reason
		r.Text, err = h.renderInSalt(t, layers)
	}
	return r, err
}

// variables returns the arguments that may hold a map of variables, by their names. A later one wins.
func (h Host) variables() python.Map {
	return python.Map{
		param.Defaults.Given(param.Defaults.Of(h.call)),
		{Key: param.ContextMap.Name, Value: param.ContextMap.Of(h.call).Variables},
		param.TemplateContext.Given(param.TemplateContext.Of(h.call)),
	}
}

// contextOf returns the layers of a file's context, lowest first, and the names in them.
// For Jinja an argument is given by its name, since the shim has it with its
// classes and its YAML anchors, which show in the output. Other engines get
// plain data, as py would print masked pillar as asterisks.
func (h Host) contextOf(t source.Template) (layers []any, names []string, err error) {
	isJinja := t.Engine == "jinja"
	if isJinja {
		layers = []any{locationVariables(t.Address)}
	}
	for argument, value := range h.variables().All() {
		given := value.(python.Map)
		if given != nil && isJinja {
			layers = append(layers, argument)
		} else {
			layers = append(layers, given)
		}
		for _, e := range given {
			name, isText := e.Key.(string)
			if !isText {
				sort := python.Describe(e.Key)
				return nil, nil, fmt.Errorf("'%s' has a key that is %s, not a variable's name", argument, sort)
			}
			names = append(names, name)
		}
	}
	return append(layers, h.call.Variables), names, nil
}

// locationVariables returns the variables in which Salt tells an imported template where it is.
func locationVariables(address string) python.Map {
	file, onFileServer := strings.CutPrefix(address, "salt://")
	if !onFileServer {
		return nil
	}
	file = strings.TrimLeft(file, "/")
	dotted := strings.ReplaceAll(strings.TrimSuffix(file[:strings.LastIndex(file, "/")+1], "/"), "/", ".")
	return python.Dict("tplfile", file, "tpldir", path.Dir(file), "tpldot", dotted)
}

// checkPongo2 returns a jinja.HandOver if no file of the call is for pongo2.
func (h Host) checkPongo2(engine string) error {
	if engine != "jinja" {
		return jinja.HandOver{Reason: fmt.Sprintf("the template engine is %s", engine)}
	}
	return h.checkJinjaSettings()
}

func readJinjaSettings(call *salt.Call) error {
	settings, err := call.Settings(engineSetting)
	if err != nil {
		return err
	}
	setting := settings.Get(engineSetting)
	engine, err := salt.OneOf(byPongo2, bySalt)(setting)
	switch {
	case err != nil && setting != nil:
		return fmt.Errorf("the setting %s %w", engineSetting, err)
	case engine == bySalt:
		return jinja.HandOver{Reason: engineSetting + " is " + bySalt}
	}
	set, err := call.Ask("options_set", jinjaOptions)
	if names, _ := set.([]any); len(names) > 0 {
		return jinja.HandOver{Reason: fmt.Sprintf("the minion's option %s is set", names[0])}
	}
	return err
}

func (h Host) renderInSalt(t source.Template, layers []any) (string, error) {
	template := t.Text
	if t.Engine == "py" { // which imports it
		template = t.Path
	}
	answer, err := salt.As[python.Map](h.call.Ask("render", t.Engine, template, t.Saltenv, layers))
	h.call.AfterTemplate(answer.Get("has_acted") != false)
	if err != nil {
		return "", h.withoutVariables(err, t.Text)
	}
	rendered := answer.Get("output")
	output, isText := rendered.(string)
	switch {
	case !isText:
		return "", fmt.Errorf("the template gave %s, not text", python.Describe(rendered))
	case len(output) > manifest.MaxText:
		return "", fmt.Errorf("the output is larger than the limit of %d MiB", manifest.MaxText>>20)
	}
	return output, nil
}

// errorLocation matches the start of a template's error, which names a file that exists.
var errorLocation = regexp.MustCompile(`^(line \d+: )?(in salt://\S+, line \d+: )?`)

// withoutVariables hides the values of pillar and context in a template's
// error. The Secret that they were meant for was never rendered, so any may be one.
func (h Host) withoutVariables(fault error, template string) error {
	pillar, err := h.call.Ask("pillar")
	if err != nil {
		return errors.New("the template failed, with a message that may quote pillar")
	}
	var secrets redact.Secrets
	eachText([]any{pillar, h.variables()}, func(text string) {
		// A word that the template has as app.word is a key, which the reader needs.
		if !isKeyIn(template, text) {
			secrets.Add(text)
		}
	})
	location := errorLocation.FindString(fault.Error())
	return errors.New(location + secrets.Scrub(strings.TrimPrefix(fault.Error(), location)))
}

var plainWord = regexp.MustCompile(`^[a-z_]+$`)

func isKeyIn(template, text string) bool {
	return plainWord.MatchString(text) && strings.Contains(template, "."+text)
}

func eachText(value any, visit func(string)) {
	switch v := value.(type) {
	case python.Map:
		for _, e := range v {
			eachText(e.Value, visit)
		}
	case []any:
		for _, item := range v {
			eachText(item, visit)
		}
	case []byte:
		visit(string(v))
	default:
		visit(fmt.Sprint(v))
	}
}
