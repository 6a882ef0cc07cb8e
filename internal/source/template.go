package source

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/jinja"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/mask"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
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
	variables := Merge(placeOf(address), l.Context)
	r := Rendered{Source: f.name(), Engine: byPongo2}
	err := l.checkPongo2()
	if err == nil {
		r.Text, err = jinja.Render(l.ctx, text, variables, l.python(saltenv))
	}
	if handOver, is := errors.AsType[jinja.HandOver](err); is {
		if l.Template == "py" { // which imports its template
			text = f.path
		}
		r.Engine, r.Reason = bySalt, handOver.Reason
		r.Text, err = l.renderInSalt(text, saltenv, variables)
	} else if _, is := errors.AsType[jinja.Fault](err); is {
		err = l.withoutVariables(err)
	}
	if err != nil {
		return r, fmt.Errorf("%s: %w", f.name(), err)
	}
	return r, nil
}

// Merge returns the entries of all layers. Of those with one key, the last wins.
func Merge(layers ...salt.Map) salt.Map {
	var merged salt.Map
	for _, layer := range layers {
		merged = slices.DeleteFunc(merged, func(e salt.Entry) bool { return layer.Has(fmt.Sprint(e.Key)) })
		merged = append(merged, layer...)
	}
	return merged
}

// placeOf returns the variables in which Salt tells an imported template where it is.
func placeOf(address string) salt.Map {
	file, onFileServer := strings.CutPrefix(address, saltScheme)
	if !onFileServer {
		return nil
	}
	file = strings.TrimLeft(file, "/")
	dotted := strings.ReplaceAll(strings.TrimSuffix(file[:strings.LastIndex(file, "/")+1], "/"), "/", ".")
	return salt.Map{{Key: "tplfile", Value: file}, {Key: "tpldir", Value: path.Dir(file)}, {Key: "tpldot", Value: dotted}}
}

// checkPongo2 returns a jinja.HandOver if no file of the request is for pongo2.
func (l *loader) checkPongo2() error {
	if l.Template != "jinja" {
		return jinja.HandOver{Reason: fmt.Sprintf("the template engine is %s", l.Template)}
	}
	return l.settings()
}

func readSettings(call *salt.Call) error {
	setting, err := call.Salt("config.option", map[string]any{"value": engineSetting, "default": byPongo2})
	if err != nil {
		return fmt.Errorf("read %s: %w", engineSetting, err)
	}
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

func (l *loader) python(saltenv string) jinja.Python {
	return jinja.Python{Ask: l.call.Ask, Saltenv: saltenv, Seen: salt.Shared[jinja.Seen](l.call.Job)}
}

func (l *loader) renderInSalt(template, saltenv string, variables salt.Map) (string, error) {
	rendered, err := l.call.Ask("render", l.Template, template, saltenv, variables)
	if err != nil {
		return "", l.withoutVariables(err)
	}
	output, isText := rendered.(string)
	switch {
	case !isText:
		return "", fmt.Errorf("the template gave %s, not text", salt.Describe(rendered))
	case len(output) > maxFile:
		return "", fmt.Errorf("the output is larger than the limit of %d MiB", maxFile>>20)
	}
	return output, nil
}

// withoutVariables hides the values of pillar and context in a template's
// error. The Secret that they were meant for was never rendered, so any may be one.
func (l *loader) withoutVariables(fault error) error {
	pillar, err := l.call.Ask("pillar")
	if err != nil {
		return errors.New("the template failed, with a message that may quote pillar")
	}
	var variables mask.Secrets
	addTexts(&variables, []any{pillar, l.Context})
	return errors.New(variables.Scrub(fault.Error()))
}

func addTexts(secrets *mask.Secrets, value any) {
	switch v := value.(type) {
	case salt.Map:
		for _, e := range v {
			addTexts(secrets, e.Value)
		}
	case []any:
		for _, item := range v {
			addTexts(secrets, item)
		}
	case []byte:
		secrets.Add(string(v))
	default:
		secrets.Add(fmt.Sprint(v))
	}
}
