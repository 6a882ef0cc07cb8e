package source

import (
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/python"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/jinja"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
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

// A Rendered is a file's text, after its template engine.
type Rendered struct {
	Source, Text string
	// Engine says who rendered it, and Reason why that was Salt.
	Engine, Reason string
}

func (l *loader) render(f file, text string) (Rendered, error) {
	address, saltenv := l.splitSaltenv(f.location)
	layers, names, err := l.variables(address)
	if err != nil {
		return Rendered{}, err
	}
	r := Rendered{Source: f.name(), Engine: byPongo2}
	if err = l.checkPongo2(); err == nil {
		evaluator := jinja.Python{Ask: l.call.Ask, Saltenv: saltenv, Context: layers, Seen: salt.Shared[jinja.Seen](l.call.Job)}
		r.Text, err = jinja.Render(l.ctx, text, names, evaluator)
	}
	if handOver, is := errors.AsType[jinja.HandOver](err); is {
		r.Engine, r.Reason = bySalt, handOver.Reason
		r.Text, err = l.renderInSalt(f, text, saltenv, layers)
	} else if _, is := errors.AsType[jinja.Fault](err); is {
		err = l.withoutVariables(err, text)
	}
	if err != nil {
		return r, fmt.Errorf("%s: %w", f.name(), err)
	}
	return r, nil
}

// variables returns the layers of a file's context, lowest first, and the names in them.
// For Jinja an argument is given by its name, since the shim has it with its
// classes and its YAML anchors, which show in the output. Other engines get
// plain data, as py would print masked pillar as asterisks.
func (l *loader) variables(address string) (layers []any, names []string, err error) {
	isJinja := l.Template == "jinja"
	if isJinja {
		layers = []any{placeOf(address)}
	}
	for _, p := range l.Variables {
		given, isMap := salt.Arg[any](l.call.Args, p).(python.Map)
		if isMap && isJinja {
			layers = append(layers, p.Name)
		} else {
			layers = append(layers, given)
		}
		for _, e := range given {
			name, isText := e.Key.(string)
			if !isText {
				return nil, nil, fmt.Errorf("'%s' has a key that is %s, not a variable's name", p.Name, python.Describe(e.Key))
			}
			names = append(names, name)
		}
	}
	return append(layers, l.call.Variables), names, nil
}

// placeOf returns the variables in which Salt tells an imported template where it is.
func placeOf(address string) python.Map {
	file, onFileServer := strings.CutPrefix(address, saltScheme)
	if !onFileServer {
		return nil
	}
	file = strings.TrimLeft(file, "/")
	dotted := strings.ReplaceAll(strings.TrimSuffix(file[:strings.LastIndex(file, "/")+1], "/"), "/", ".")
	return python.Map{{Key: "tplfile", Value: file}, {Key: "tpldir", Value: path.Dir(file)}, {Key: "tpldot", Value: dotted}}
}

// checkPongo2 returns a jinja.HandOver if no file of the request is for pongo2.
func (l *loader) checkPongo2() error {
	if l.Template != "jinja" {
		return jinja.HandOver{Reason: fmt.Sprintf("the template engine is %s", l.Template)}
	}
	return l.settings()
}

func readSettings(call *salt.Call) error {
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

func (l *loader) renderInSalt(f file, text, saltenv string, layers []any) (string, error) {
	template := text
	if l.Template == "py" { // which imports it
		template = f.path
	}
	rendered, err := l.call.Ask("render", l.Template, template, saltenv, layers)
	if err != nil {
		return "", l.withoutVariables(err, text)
	}
	output, isText := rendered.(string)
	switch {
	case !isText:
		return "", fmt.Errorf("the template gave %s, not text", python.Describe(rendered))
	case len(output) > manifest.MaxText:
		return "", fmt.Errorf("the output is larger than the limit of %d MiB", manifest.MaxText>>20)
	}
	return output, nil
}
