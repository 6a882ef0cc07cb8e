package resource

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"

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
	managedBy     = salt.Param{Name: "managed_by", Type: salt.Name, None: salt.NoneIsRefused}
	idPrefix      = salt.Param{Name: "id_prefix", Type: prefix, None: salt.NoneIsRefused}
	clusterAlias  = salt.Param{Name: "cluster", Type: salt.Name, None: salt.NoneIsRefused}
	mode          = salt.Param{Name: "mode", Type: modeName}
	kinds         = salt.Param{Name: "kinds", Type: salt.TextList}
	namespaces    = salt.Param{Name: "namespaces", Type: salt.TextList}
	labelSelector = salt.Param{Name: "label_selector", Type: selector}
	listed        = salt.Param{Name: "resources", Type: entries}

	entryKind      = salt.Param{Name: "kind", Type: salt.Name, Required: true}
	entryNamespace = salt.Param{Name: "namespace", Type: salt.Text}
	entryName      = salt.Param{Name: "name", Type: salt.Name, Required: true}
)

// The arguments of the hooks.
var (
	pillarBlock = salt.Param{Name: "config", Type: salt.Mapping}
	minionID    = salt.Param{Name: "minion", Type: salt.Name, Required: true}
)

// A config is what the pillar block `resources: kubernetes:` asks of one minion.
type config struct {
	prefix, cluster string
	// offline says that the cluster is not to be asked anything.
	offline bool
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
	c, err := parseConfig(salt.Arg[salt.Map](call.Args, pillarBlock), salt.Arg[string](call.Args, minionID))
	if err != nil {
		return c, salt.Invalid(fmt.Errorf("pillar resources:kubernetes: %w", err))
	}
	return c, nil
}

func parseConfig(block salt.Map, minion string) (config, error) {
	args, err := bindExactly(block, managedBy, idPrefix, clusterAlias, mode, kinds, namespaces, labelSelector, listed)
	if err != nil || args.Has(managedBy) && salt.Arg[string](args, managedBy) != minion {
		return config{offline: true}, err
	}
	source := salt.Arg[string](args, mode)
	if source == "" && block.Has(listed.Name) {
		source = fromPillar
	}
	c := config{prefix: salt.Arg[string](args, idPrefix), cluster: salt.Arg[string](args, clusterAlias), offline: source == fromPillar}
	if source != fromCluster {
		c.listed = salt.Arg[[]entry](args, listed)
	}
	if c.offline {
		// Only a cluster could tell a custom kind without its group from a slip.
		if i := slices.IndexFunc(c.listed, func(e entry) bool { return !e.kind.hasRow() && e.kind.group == "" }); i >= 0 {
			return config{}, c.listed[i].kind.unknown()
		}
		return c, nil
	}
	c.namespaces, c.labelSelector = salt.Arg[[]string](args, namespaces), salt.Arg[string](args, labelSelector)
	if !args.Has(namespaces) {
		c.namespaces = []string{""}
	} else if slices.Contains(c.namespaces, "") {
		return config{}, errors.New("'namespaces' must not hold an empty name")
	}
	c.kinds, err = kindsOf(args)
	return c, err
}

// bindExactly refuses a key that it does not know, since to ignore one could
// make targets of more objects than were meant.
func bindExactly(given salt.Map, params ...salt.Param) (salt.Args, error) {
	args, err := salt.Bind(params, given)
	if err == nil && args.Unknown != nil {
		err = fmt.Errorf("'%s' is not supported", args.Unknown[0])
	}
	return args, err
}

func kindsOf(args salt.Args) (all []kind, err error) {
	for _, row := range registry.Named() {
		if row.Discovered && !args.Has(kinds) {
			all = append(all, kind{row: row, word: row.Name})
		}
	}
	for _, text := range salt.Arg[[]string](args, kinds) {
		k, err := parseKind(text)
		if err != nil {
			return nil, err
		}
		all = append(all, k)
	}
	return all, nil
}

func modeName(value any) (any, error) {
	name, err := salt.OneOf(fromCluster, fromPillar, fromBoth)(value)
	if err != nil {
		return nil, fmt.Errorf("%w, not '%v'", err, value)
	}
	return name, nil
}

var prefixSpelling = regexp.MustCompile(`^[\w.:-]+$`)

// prefix adds a colon, unless the text ends in a separator of its own.
func prefix(value any) (any, error) {
	given, err := salt.Text(value)
	text, _ := given.(string)
	switch {
	case err != nil:
		return nil, err
	case !prefixSpelling.MatchString(text):
		return nil, errors.New("must be made of letters, digits and _ . : -")
	case strings.TrimRight(text, "_.:-") == text:
		text += ":"
	}
	return text, nil
}

func selector(value any) (any, error) {
	text, err := salt.Text(value)
	if err != nil {
		return nil, errors.New("must be text such as app=web,tier!=db")
	}
	if _, err := labels.Parse(text.(string)); err != nil {
		return nil, fmt.Errorf("is malformed: %w", err)
	}
	return text, nil
}

func entries(value any) (any, error) {
	items, isList := value.([]any)
	if !isList {
		return nil, fmt.Errorf("must be a list, not %s", salt.Describe(value))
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
	fields, isMap := item.(salt.Map)
	if !isMap {
		return e, errors.New("must be a map of kind, namespace and name")
	}
	args, err := bindExactly(fields, entryKind, entryNamespace, entryName)
	if err != nil {
		return e, err
	}
	e.kind, err = parseKind(salt.Arg[string](args, entryKind))
	e.namespace, e.name = salt.Arg[string](args, entryNamespace), salt.Arg[string](args, entryName)
	if e.kind.row.ClusterScoped {
		e.namespace = ""
	} else if e.kind.hasRow() && e.namespace == "" {
		err = fmt.Errorf("a %s needs its 'namespace'", e.kind)
	}
	return e, err
}
