package connection

import (
	"fmt"
	"slices"
	"strings"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/python"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
)

const (
	// prefix starts the keys of minion config and pillar.
	prefix = "kubernetes."
	// DefaultAlias stands for the settings that are in no alias.
	DefaultAlias = "default"
)

// layers are places that settings come from. The first that has a setting wins.
type layers []salt.Args

// find returns a setting, or T's zero value if no layer has it.
func find[T any](all layers, p salt.Param[T]) (value T) {
	if found := findOptional(all, p); found != nil {
		value = *found
	}
	return value
}

func findOptional[T any](all layers, p salt.Param[T]) *T {
	for _, layer := range all {
		if p.IsSet(layer) {
			return p.OrNil(layer)
		}
	}
	return nil
}

// without returns the layers with some settings taken out of one.
func (all layers) without(index int, unwanted salt.Params) layers {
	all = slices.Clone(all)
	all[index] = all[index].Without(unwanted)
	return all
}

// The indexes of the defaults layers.
const inEnvironment, atTopLevel = 0, 1

// sources are all that bears on one call's connection.
type sources struct {
	// chosen are the arguments and the alias, which are about this very call.
	chosen layers
	// defaults are the environment and the top level.
	defaults layers
	// isolated says that the alias, or the function itself, names a server of its own.
	isolated bool
	// inPod says that the environment is that of a Pod.
	inPod  bool
	strict bool
	getenv func(string) string
}

func gather(args salt.Args, configured python.Map, getenv func(string) string) (s sources, err error) {
	top, err := topLevel(configured)
	if err != nil {
		return s, err
	}
	env, err := fromEnvironment(getenv)
	if err != nil {
		return s, err
	}
	s = sources{chosen: layers{args}, defaults: layers{env, top}, strict: strict.Of(top), getenv: getenv}
	s.inPod = getenv("KUBERNETES_SERVICE_HOST") != "" && getenv("KUBERNETES_SERVICE_PORT") != ""
	if name := Alias.OrNil(args); name != nil && *name != DefaultAlias {
		err = s.addAlias(top, *name)
	}
	return s, err
}

func (s *sources) addAlias(top salt.Args, name string) error {
	var block python.Map
	for candidate, value := range aliases.Of(top).All() {
		if candidate == name {
			given, _ := value.(python.Map)
			block = unprefixed(given)
			if block == nil {
				return fmt.Errorf("the cluster alias '%s' has no settings", name)
			}
		}
	}
	if block == nil {
		//nolint:staticcheck // callers match this text
		return fmt.Errorf("Unknown kubernetes cluster alias '%s'; known are: %s", name,
			strings.Join(aliasNames(top), ", "))
	}
	layer, err := salt.Bind(settings, block)
	if err != nil {
		return fmt.Errorf("the cluster alias '%s': %w", name, err)
	}
	// A key counts even if it is empty, as when its pillar data is missing.
	s.isolated = isTrue(InCluster.Of(layer)) || serverSettings.Without(InCluster).AnySet(layer)
	if !s.isolated && layer.Unknown != nil {
		return fmt.Errorf("the cluster alias '%s' names no server, and has the unknown setting '%s'", name,
			layer.Unknown[0])
	}
	s.chosen = append(s.chosen, layer)
	return nil
}

func aliasNames(top salt.Args) []string {
	names := []string{DefaultAlias}
	for name := range aliases.Of(top).All() {
		names = append(names, name)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func topLevel(configured python.Map) (salt.Args, error) {
	// Nothing lies below the top level, so None selects nothing there but a kubeconfig's current context.
	given := slices.DeleteFunc(unprefixed(configured), func(e python.Entry) bool {
		return e.Value == nil && e.Key != context.Name
	})
	top, err := salt.Bind(salt.List(settings, aliases, strict), given)
	if err != nil {
		return top, fmt.Errorf("the minion's %s* settings: %w", prefix, err)
	}
	return top, nil
}

func unprefixed(block python.Map) (m python.Map) {
	for key, value := range block.All() {
		m = m.With(strings.TrimPrefix(key, prefix), value)
	}
	return m
}

func fromEnvironment(getenv func(string) string) (salt.Args, error) {
	var given python.Map
	for name, variables := range environment {
		if variable := firstSet(variables, getenv); variable != "" {
			given = given.With(name, getenv(variable))
		}
	}
	layer, err := salt.Bind(settings, given)
	if err != nil {
		return layer, fmt.Errorf("the environment's K8S_AUTH_* settings: %w", err)
	}
	return layer, nil
}

func firstSet(variables []string, getenv func(string) string) string {
	for _, variable := range variables {
		if getenv(variable) != "" {
			return variable
		}
	}
	return ""
}
