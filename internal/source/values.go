package source

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/python"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/chart"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/manifest"
)

// values merges the files in their order, then Values, and then Set.
func (l *loader) values() (values map[string]any, err error) {
	for _, where := range l.Chart.ValuesFiles {
		if values, err = l.mergeFile(values, strings.TrimSpace(where)); err != nil {
			return nil, err
		}
	}
	given := python.Plain(l.Chart.Values)
	l.gaps.Add(given)
	// By way of text, its numbers get the type that they would have in a file.
	inline, err := json.Marshal(given)
	if err != nil {
		return nil, errors.New("'values' holds a number that JSON cannot write")
	}
	if values, err = chart.MergeValues(values, string(inline)); err != nil {
		return nil, err
	}
	for i, text := range l.Chart.Set {
		own, err := chart.SetValues(values, text)
		if err != nil {
			return nil, fmt.Errorf("'set' item %d %w", i+1, err)
		}
		l.gaps.Add(own)
	}
	l.Host.Secrets().LearnValues(values)
	return values, nil
}

func (l *loader) mergeFile(values map[string]any, where string) (map[string]any, error) {
	if !location.MatchString(where) {
		return nil, errors.New("each of 'values_files' must be a salt:// address, a URL or an absolute path")
	}
	cached, err := l.cache(where)
	if err != nil {
		return nil, err
	}
	f, name := cached[0], cached[0].name()
	data, err := f.read()
	if err != nil {
		return nil, err
	}
	var rendered Rendered
	if rendered.Text, err = manifest.Text(name, data); err == nil && l.Template != "" {
		rendered, err = l.render(f, rendered.Text)
		name += " (rendered)"
	}
	if err == nil {
		err = l.texts.Add(name, rendered.Text)
	}
	if err != nil {
		return nil, err
	}
	if values, err = chart.MergeValues(values, rendered.Text); err != nil {
		return nil, cmp.Or(manifest.CheckSyntax(name, rendered.Text), fmt.Errorf("%s: %w", name, err))
	}
	if l.Template != "" {
		own, _ := chart.MergeValues(nil, rendered.Text) // which has just been read
		l.gaps.Add(own)
	}
	return values, nil
}
