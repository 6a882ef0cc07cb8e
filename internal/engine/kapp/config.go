package kapp

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/manifest"
)

// A Config is what a set's Config documents say. The zero value says nothing.
type Config struct {
	RebaseRules      []rebaseRule
	WaitRules        []waitRule
	DiffMaskRules    Masks
	AdditionalLabels map[string]string
}

// Masks say which fields are not to be shown.
type Masks []maskRule

type maskRule struct {
	ResourceMatchers matchers `json:"resourceMatchers"`
	Path             path     `json:"path"`
}

// understood are the keys of a Config that are supported, or that do not affect what is deployed.
var understood = []string{
	"apiVersion", "kind", "metadata", "minimumRequiredVersion",
	"rebaseRules", "waitRules", "diffMaskRules", "additionalLabels",
}

// IsConfig reports whether a document is for kapp, and not for the cluster.
func IsConfig(o object.Object) bool {
	return o.Ref().APIVersion == prefix+"v1alpha1" && o.Ref().Kind == "Config"
}

// Read adds o's rules, if it is a Config or a ConfigMap that holds one. It passes what is not supported to warn.
func (c *Config) Read(o object.Object, warn func(message string)) error {
	_, isLabelled := o.Map("metadata", "labels")[prefix+"config"]
	if isLabelled && o.Ref().GroupKind() == registry.ConfigMap {
		return c.readConfigMap(o, warn)
	}
	if !IsConfig(o) {
		return nil
	}
	var more Config
	data, _ := json.Marshal(o) // it came from a manifest
	if err := json.Unmarshal(data, &more); err != nil {
		return fmt.Errorf("the kapp Config is malformed: %w", err)
	}
	unsupported := func(what string) {
		warn(fmt.Sprintf("the kapp Config has %s, which is not supported, and is not followed", what))
	}
	for key := range o {
		if !slices.Contains(understood, key) {
			unsupported(key)
		}
	}
	c.RebaseRules = append(c.RebaseRules, supported(more.RebaseRules, "a rebase rule", unsupported)...)
	c.WaitRules = append(c.WaitRules, supported(more.WaitRules, "a wait rule", unsupported)...)
	for _, rule := range more.DiffMaskRules {
		if rule.ResourceMatchers.problem() != "" || rule.Path == nil {
			return errors.New("the kapp Config has a mask rule that cannot be followed; " +
				"it needs a path, and matchers that kapp documents")
		}
		c.DiffMaskRules = append(c.DiffMaskRules, rule)
	}
	if c.AdditionalLabels == nil {
		c.AdditionalLabels = map[string]string{}
	}
	maps.Copy(c.AdditionalLabels, more.AdditionalLabels)
	return nil
}

func (c *Config) readConfigMap(o object.Object, warn func(string)) error {
	for _, key := range slices.Sorted(maps.Keys(o.Map("data"))) {
		documents, err := manifest.Parse(key, o.Text("data", key))
		if err != nil {
			return err
		}
		for _, document := range documents {
			if err := c.Read(document.Object(), warn); err != nil {
				return err
			}
		}
	}
	return nil
}

func supported[Rule interface{ problem() string }](rules []Rule, name string, unsupported func(string)) []Rule {
	return slices.DeleteFunc(rules, func(rule Rule) bool {
		if rule.problem() != "" {
			unsupported(name + " with " + rule.problem())
		}
		return rule.problem() != ""
	})
}

// Label gives o the additional labels.
func (c *Config) Label(o object.Object) {
	for key, value := range c.AdditionalLabels {
		o.Set(value, "metadata", "labels", key)
	}
}

// With returns the rules of both, each once.
func (m Masks) With(more Masks) Masks {
	for _, rule := range more {
		if !slices.ContainsFunc(m, func(known maskRule) bool { return reflect.DeepEqual(known, rule) }) {
			m = append(slices.Clip(m), rule)
		}
	}
	return m
}

// Fields returns the fields of o that are masked.
func (m Masks) Fields(o object.Object) (paths []object.Path) {
	for _, rule := range m {
		if rule.ResourceMatchers.match(o) {
			paths = append(paths, object.Path(rule.Path))
		}
	}
	return paths
}
