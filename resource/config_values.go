package resource

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/python"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
)

// The functions here are the salt.Types of the pillar block's keys.

func oneMinion(value any) (string, error) {
	name, err := salt.Name(value)
	if err == nil && strings.ContainsAny(name, "*?[,") {
		return "", fmt.Errorf("must be one minion's exact ID, not '%s'", name)
	}
	return name, err
}

func namespaceNames(value any) ([]string, error) {
	names, err := salt.TextList(value)
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		if validation.IsDNS1123Label(name) != nil {
			return nil, fmt.Errorf("must be a list of names, and '%s' is none; leave the key out to mean all", name)
		}
	}
	return names, nil
}

func modeName(value any) (string, error) {
	name, err := salt.OneOf(fromCluster, fromPillar, fromBoth)(value)
	if err != nil {
		return "", fmt.Errorf("%w, not '%v'", err, value)
	}
	return name, nil
}

var prefixSpelling = regexp.MustCompile(`^[\w.:-]+$`)

// prefix adds a colon, unless the text ends in a separator of its own.
func prefix(value any) (string, error) {
	text, err := salt.Text(value)
	switch {
	case err != nil:
		return "", err
	case !prefixSpelling.MatchString(text):
		return "", errors.New("must be made of letters, digits and _ . : -")
	case strings.TrimRight(text, "_.:-") == text:
		text += ":"
	}
	return text, nil
}

func selector(value any) (string, error) {
	text, err := salt.Text(value)
	if err != nil {
		return "", errors.New("must be text such as app=web,tier!=db")
	}
	parsed, err := labels.Parse(text)
	switch {
	case err != nil:
		return "", fmt.Errorf("is malformed: %w", err)
	case parsed.Empty():
		return "", errors.New("must not be empty; leave the key out to select every object")
	}
	return text, nil
}

func atLeastOne(value any) (int64, error) {
	count, err := salt.Count(value)
	if err == nil && count < 1 {
		return 0, errors.New("must be at least 1")
	}
	return count, err
}

func entries(value any) ([]entry, error) {
	items, isList := value.([]any)
	if !isList {
		return nil, fmt.Errorf("must be a list, not %s", python.Describe(value))
	}
	all := make([]entry, len(items))
	for i, item := range items {
		var err error
		if all[i], err = parseEntry(item); err != nil {
			return nil, fmt.Errorf("item %d: %w", i+1, err)
		}
	}
	return all, nil
}

func parseEntry(item any) (e entry, err error) {
	fields, isMap := item.(python.Map)
	if !isMap {
		return e, errors.New("must be a map of kind, namespace and name")
	}
	args, err := bindExactly(fields, entryKind, entryNamespace, entryName)
	if err != nil {
		return e, err
	}
	e.kind, err = parseKind(entryKind.Of(args))
	e.namespace, e.name = entryNamespace.Of(args), entryName.Of(args)
	if e.kind.row.ClusterScoped {
		e.namespace = ""
	} else if e.kind.hasRow() && e.namespace == "" {
		err = fmt.Errorf("a %s needs its 'namespace'", e.kind)
	}
	return e, err
}
