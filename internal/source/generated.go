package source

import (
	"errors"
	"fmt"
	"maps"
	"strings"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/hook"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/manifest"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/plugin"
)

// fewFields is how many random fields an error names.
const fewFields = 10

// A Randomness says what to do about objects that differ from one rendering to the next.
type Randomness int

// What to do about them.
const (
	Accept Randomness = iota
	Warn
	Refuse
)

// addOutput adds a plugin's objects, with its hooks set apart.
func (l *loader) addOutput(out *output) error {
	documents, hooks, err := l.split(out.Objects)
	if err != nil {
		return err
	}
	again, hooksAgain := documents, hooks
	if out.Again != nil {
		if again, hooksAgain, err = l.split(out.Again); err != nil {
			return err
		}
	}
	if err := l.gaps.CheckHooks(hooks); err != nil {
		return err
	}
	for i, document := range documents {
		documents[i] = l.gaps.In(document)
		documents[i].IsFromChart = out.plugin == Helm
	}
	if err := l.keep(documents, nil); err != nil {
		return err
	}
	if l.Versions == nil {
		l.Versions = map[string]string{}
	}
	maps.Copy(l.Versions, out.Versions)
	l.Hooks = append(l.Hooks, hooks...)
	for i, each := range hooks {
		if i < len(hooksAgain) {
			l.Stable = append(l.Stable, object.Common(each, hooksAgain[i]))
		}
	}
	fields := randomFields(documents, again)
	if fields == nil || l.Randomness == Accept {
		return nil
	}
	if len(fields) > fewFields {
		fields = append(fields[:fewFields], fmt.Sprintf("and %d more", len(fields)-fewFields))
	}
	message := fmt.Sprintf("%s renders differently each time, so every run would change these:\n%s\n%s", out.source,
		strings.Join(fields, "\n"), remedy(out.plugin))
	if l.Randomness == Refuse {
		return errors.New(message)
	}
	l.Host.Warn(message)
	return nil
}

func remedy(plugin string) string {
	if plugin != Helm && plugin != Kustomize {
		return "Give them fixed values."
	}
	return "Give them fixed values, or use kubernetes.helm_release_present, in which `lookup` finds what exists and nothing is rendered anew without a change."
}

func (l *loader) split(objects []plugin.Object) (documents []manifest.Document, hooks []object.Object, err error) {
	for _, o := range objects {
		found, err := manifest.FromMap(o.Origin, o.Fields)
		if err != nil {
			return nil, nil, err
		}
		for _, document := range found {
			if o := document.Object(); hook.Helm.Marks(o) || l.isArgoHook(o) {
				hooks = append(hooks, o)
			} else {
				documents = append(documents, document)
			}
		}
	}
	return documents, hooks, nil
}

func randomFields(first, again []manifest.Document) (fields []string) {
	if len(first) != len(again) {
		return []string{"the number of objects"}
	}
	for i, document := range first {
		o := document.Object()
		for _, field := range object.ChangedFields(o, again[i].Object()) {
			fields = append(fields, fmt.Sprintf("%s (%s): %s", o.Ref(), document.Origin, field))
		}
	}
	return fields
}
