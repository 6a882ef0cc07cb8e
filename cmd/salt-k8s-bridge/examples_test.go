package main

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/python"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/manifest"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/testkit"
)

var (
	shellWord = regexp.MustCompile(`(?:[^\s']|'[^']*')+`)
	keyword   = regexp.MustCompile(`^(\w+)=(.*)`)
)

func TestEveryExampleHasTheArgumentsThatItsFunctionTakes(t *testing.T) {
	for _, f := range catalogue().All() {
		if f.Loader == salt.Hooks || f.Choose != nil {
			continue
		}
		given := argumentsOnCommandLine
		if f.Loader == salt.States {
			given = argumentsInSLS
		}
		arguments := given(t, f)
		bound, err := salt.Bind(salt.List(f.Params, f.AllKeywords()), arguments)
		isLeftOut := func(p salt.Param[any]) bool { return p.Required && !arguments.Has(p.Name) }
		if err != nil || bound.Unknown != nil || slices.ContainsFunc(f.Params, isLeftOut) {
			t.Errorf("%s: %v, with the unknown %v", f.Example, err, bound.Unknown)
		}
	}
}

func readAsSalt(t *testing.T, text string) python.Map {
	documents, err := manifest.ParseAsSalt("the example", text, func(string) {})
	testkit.Must(t, err)
	return documents[0].Fields()
}

func argumentsOnCommandLine(t *testing.T, f salt.Function) (given python.Map) {
	words := shellWord.FindAllString(f.Example, -1)
	for i, word := range words[slices.Index(words, f.Name)+1:] {
		if strings.HasPrefix(word, "--") { // an option of Salt's command
			continue
		}
		name, text := "", strings.ReplaceAll(word, "'", "")
		if match := keyword.FindStringSubmatch(text); match != nil {
			name, text = match[1], match[2]
		} else {
			name = f.Params[i].Name
		}
		var value any
		if text != "None" {
			value = readAsSalt(t, "value: "+text).Get("value")
		}
		given = append(given, python.Entry{Key: name, Value: value})
	}
	return given
}

func argumentsInSLS(t *testing.T, f salt.Function) (given python.Map) {
	state := readAsSalt(t, f.Example)[0]
	declaration, _ := state.Value.(python.Map)
	items, _ := declaration.Get(f.Name).([]any)
	for _, item := range items {
		given = append(given, item.(python.Map)...)
	}
	if !given.Has("name") {
		given = append(given, python.Entry{Key: "name", Value: fmt.Sprint(state.Key)})
	}
	return given
}
