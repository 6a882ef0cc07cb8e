package chart

import (
	"encoding/json"
	"errors"
	"strings"

	"helm.sh/helm/v4/pkg/chart/v2/loader"
)

// MergeValues merges the values in YAML or JSON text over others, as `helm --values` does. A null stays, to remove a
// chart's default.
func MergeValues(under map[string]any, text string) (map[string]any, error) {
	// JSON is tried first: YAML has no surrogate pairs, and takes some of JSON's characters for line breaks.
	var over map[string]any
	err := json.Unmarshal([]byte(text), &over)
	if err != nil {
		over, err = loader.LoadValues(strings.NewReader(text))
	}
	if err == nil {
		return loader.MergeMaps(under, over), nil
	}
	// Helm's error may quote a value.
	if problem := syntaxError.FindString(err.Error()); problem != "" {
		return nil, errors.New(problem)
	}
	return nil, errors.New("values must be a map, in YAML or JSON")
}
