package chart

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	"helm.sh/helm/v4/pkg/chart/v2/loader"
)

// MergeValues lays the values in YAML or JSON text over others, as `helm --values` does. A null stays, to remove a chart's default.
func MergeValues(under map[string]any, text string) (map[string]any, error) {
	over, err := loader.LoadValues(strings.NewReader(text))
	if err == nil {
		return loader.MergeMaps(under, over), nil
	}
	// Helm's error may quote a value.
	if fault := syntaxFault.FindString(err.Error()); fault != "" {
		return nil, errors.New(fault)
	}
	return nil, errors.New("values must be a map, in YAML or JSON")
}

var (
	syntaxFault = regexp.MustCompile(`line \d+: .*`)
	// Helm gives the faults of values as text alone: a line with a chart's name, and then one for each.
	faultyChart = regexp.MustCompile(`^(\S+):$`)
	faultyValue = regexp.MustCompile(`^\s*- at '([^']*)': (.*)`)
)

// locateInSchemas names, for each value that a schema refuses, the file and line of its rule.
func locateInSchemas(root *Chart, err error) error {
	var faults []string
	c := root
	for line := range strings.SplitSeq(err.Error(), "\n") {
		if parts := faultyChart.FindStringSubmatch(line); parts != nil {
			c = chartNamed(root, parts[1])
		} else if parts := faultyValue.FindStringSubmatch(line); parts != nil && c != nil {
			keys := strings.Split(parts[1], "/")[1:]
			subject := "the values"
			if len(keys) > 0 {
				subject = "the value " + strings.Join(keys, ".")
			}
			faults = append(faults, fmt.Sprintf("%s/values.schema.json:%d: %s: %s", c.ChartFullPath(), lineOfRule(c.Schema, keys), subject, parts[2]))
		}
	}
	if faults == nil {
		return err
	}
	slices.Sort(faults)
	return errors.New(strings.Join(faults, "\n"))
}

func chartNamed(c *Chart, name string) *Chart {
	if c.Name() == name {
		return c
	}
	for _, dependency := range c.Dependencies() {
		if found := chartNamed(dependency, name); found != nil {
			return found
		}
	}
	return nil
}

// lineOfRule follows a value's keys through a schema, as far as they are spelt out there.
func lineOfRule(schema []byte, keys []string) int {
	var document yaml.Node
	if yaml.Unmarshal(schema, &document) != nil || len(document.Content) == 0 {
		return 1
	}
	rule := document.Content[0]
	for _, key := range keys {
		below := member(member(rule, "properties"), key)
		if below == nil {
			below = member(rule, "items")
		}
		if below == nil {
			break
		}
		rule = below
	}
	return rule.Line
}

func member(node *yaml.Node, key string) *yaml.Node {
	for i := 0; node != nil && node.Kind == yaml.MappingNode && i < len(node.Content); i += 2 {
		if node.Content[i].Value == key {
			return node.Content[i+1]
		}
	}
	return nil
}
