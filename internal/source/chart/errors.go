package chart

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/redact"
)

var (
	syntaxError = regexp.MustCompile(`line \d+: [^\x60\n]*`)
	// Helm reports invalid values only as text: a line with a chart's name, and then a line for each value.
	invalidChart    = regexp.MustCompile(`^(\S+):$`)
	invalidValue    = regexp.MustCompile(`^\s*- at '([^']*)': (.*)`)
	gotNumber       = regexp.MustCompile(`got -?\d\S*, `)
	invalidTemplate = regexp.MustCompile(`^YAML parse error on (\S+): `)
)

// maxErrorLength cuts the error of a template that includes itself, which names each of a thousand levels.
const maxErrorLength = 2000

func (c Configured) explain(err error) error {
	if err == nil {
		return nil
	}
	text := []rune(redact.WithoutValues(c.Given, err.Error()))
	if len(text) > maxErrorLength {
		text = slices.Concat(text[:maxErrorLength/2], []rune("\n...\n"), text[len(text)-maxErrorLength/4:])
	}
	return errors.New(string(text))
}

// withoutQuotation rewords the error of a template whose output is not YAML. The parser may quote a part of a secret
// value, which redaction would not recognise.
func withoutQuotation(err error) error {
	place := invalidTemplate.FindStringSubmatch(err.Error())
	if place == nil {
		return err
	}
	if problem := syntaxError.FindString(err.Error()); problem != "" {
		return fmt.Errorf("%s gives bad YAML: %s; lines are counted in the rendered object", place[1], problem)
	}
	return fmt.Errorf("%s does not give an object in YAML; "+
		"a value may need `| quote`, and labels and annotations must be text", place[1])
}

// locateInSchemas names, for each value that a schema refuses, the file and line of its rule.
func locateInSchemas(root *Chart, err error) error {
	var problems []string
	c := root
	for line := range strings.SplitSeq(err.Error(), "\n") {
		if parts := invalidChart.FindStringSubmatch(line); parts != nil {
			c = chartNamed(root, parts[1])
		} else if parts := invalidValue.FindStringSubmatch(line); parts != nil && c != nil {
			keys := strings.Split(parts[1], "/")[1:]
			subject := "the values"
			if len(keys) > 0 {
				subject = "the value " + strings.Join(keys, ".")
			}
			problems = append(problems, fmt.Sprintf("%s/values.schema.json:%d: %s: %s",
				c.ChartFullPath(), lineOfRule(c.Schema, keys), subject, gotNumber.ReplaceAllString(parts[2], "")))
		}
	}
	if problems == nil {
		return err
	}
	slices.Sort(problems)
	return errors.New(strings.Join(problems, "\n"))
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
