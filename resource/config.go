package resource

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/python"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
)

// The modes.
const (
	fromCluster = "discover"
	fromPillar  = "pillar"
	fromBoth    = "merge"
)

// The keys of the pillar block. None is what a missing pillar value renders to.
var (
	managedBy     = salt.Key("managed_by", oneMinion).RefusingNone()
	idPrefix      = salt.Key("id_prefix", prefix).RefusingNone()
	clusterAlias  = salt.Key("cluster", salt.Name).RefusingNone()
	mode          = salt.Key("mode", modeName)
	kinds         = salt.Key("kinds", salt.TextList).RefusingNone()
	namespaces    = salt.Key("namespaces", namespaceNames).RefusingNone()
	labelSelector = salt.Key("label_selector", selector).RefusingNone()
	listed        = salt.Key("resources", entries)
	concurrency   = salt.Key("concurrency", atLeastOne).WithDefault(int64(8))

	entryKind      = salt.Key("kind", salt.Name).WithRequired(true)
	entryNamespace = salt.Key("namespace", salt.OptionalName)
	entryName      = salt.Key("name", salt.Name).WithRequired(true)
)

// unusedIn has the keys that each mode ignores.
var unusedIn = map[string]salt.Params{
	fromCluster: salt.List(listed), fromPillar: salt.List(kinds, namespaces, labelSelector),
}

// The arguments of the hooks.
var (
	pillarBlock = salt.Key("config", salt.Any)
	minionID    = salt.Key("minion", salt.Name).WithRequired(true)
)

// A config is what the pillar block `resources: kubernetes:` asks of one minion.
type config struct {
	minion, prefix, cluster string
	// isAssigned says that managed_by names this minion.
	isAssigned bool
	// concurrency is the number of objects that one job works on at a time.
	concurrency int64
	// offline says that the cluster is not to be asked anything.
	offline bool
	// isForOtherMinion says that managed_by names another minion.
	isForOtherMinion bool
	// ignored are the keys that the mode has no use for.
	ignored []string
	// kinds are to be discovered, and listed are targets whether they exist or not.
	kinds  []kind
	listed []entry
	// namespaces holds one empty name to mean them all.
	namespaces    []string
	labelSelector string
}

type entry struct {
	kind            kind
	namespace, name string
}

func configOf(call *salt.Call) (config, error) {
	given := pillarBlock.Of(call)
	block, isMap := given.(python.Map)
	if !isMap && given != nil {
		return config{}, salt.Invalid(fmt.Errorf("pillar resources:kubernetes must be a map, not %s",
			python.Describe(given)))
	}
	c, err := parseConfig(block, minionID.Of(call))
	if err != nil {
		return c, salt.Invalid(fmt.Errorf("pillar resources:kubernetes: %w", err))
	}
	return c, nil
}

func parseConfig(block python.Map, minion string) (config, error) {
	args, err := bindExactly(block, managedBy, idPrefix, clusterAlias, mode, kinds, namespaces, labelSelector,
		listed, concurrency)
	if err != nil || managedBy.IsSet(args) && managedBy.Of(args) != minion {
		return config{offline: true, isForOtherMinion: true}, err
	}
	source := mode.Of(args)
	if source == "" && block.Has(listed.Name) {
		source = fromPillar
	}
	c := config{
		minion: minion, prefix: idPrefix.Of(args), cluster: clusterAlias.Of(args),
		isAssigned: managedBy.IsSet(args), concurrency: concurrency.Of(args), offline: source == fromPillar,
	}
	if source != fromCluster {
		c.listed = listed.Of(args)
	}
	for _, p := range unusedIn[source] {
		if p.IsSet(args) {
			c.ignored = append(c.ignored, p.Name)
		}
	}
	if c.offline {
		// Only a cluster could tell a custom kind without its group from a misspelling.
		isUnknown := func(e entry) bool { return !e.kind.hasRow() && e.kind.group == "" }
		if i := slices.IndexFunc(c.listed, isUnknown); i >= 0 {
			return config{}, c.listed[i].kind.unknown()
		}
		return c, nil
	}
	c.namespaces, c.labelSelector = namespaces.Of(args), labelSelector.Of(args)
	if !namespaces.IsSet(args) {
		c.namespaces = []string{""}
	}
	c.kinds, err = kindsOf(args)
	return c, err
}

// bindExactly refuses a key that it does not know, since to ignore one could
// make targets of more objects than were meant.
func bindExactly(given python.Map, params ...salt.Listable) (salt.Args, error) {
	return salt.BindKnown(salt.List(params...), given, "'%s' is not supported")
}

func kindsOf(args salt.Args) (all []kind, err error) {
	for _, row := range registry.Named() {
		if row.Discovered && !kinds.IsSet(args) {
			all = append(all, kind{row: row, word: row.Name})
		}
	}
	for _, text := range kinds.Of(args) {
		k, err := parseKind(text)
		if err != nil {
			return nil, err
		}
		all = append(all, k)
	}
	return all, nil
}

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
