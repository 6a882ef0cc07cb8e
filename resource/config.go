package resource

import (
	"fmt"
	"slices"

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
	managedBy     = salt.Param[string]{Name: "managed_by", Type: oneMinion, None: salt.NoneIsRefused}
	idPrefix      = salt.Param[string]{Name: "id_prefix", Type: prefix, None: salt.NoneIsRefused}
	clusterAlias  = salt.Param[string]{Name: "cluster", Type: salt.Name, None: salt.NoneIsRefused}
	mode          = salt.Param[string]{Name: "mode", Type: modeName}
	kinds         = salt.Param[[]string]{Name: "kinds", Type: salt.TextList, None: salt.NoneIsRefused}
	namespaces    = salt.Param[[]string]{Name: "namespaces", Type: namespaceNames, None: salt.NoneIsRefused}
	labelSelector = salt.Param[string]{Name: "label_selector", Type: selector, None: salt.NoneIsRefused}
	listed        = salt.Param[[]entry]{Name: "resources", Type: entries}
	concurrency   = salt.Param[int64]{Name: "concurrency", Type: atLeastOne, Default: int64(8)}

	entryKind      = salt.Param[string]{Name: "kind", Type: salt.Name, Required: true}
	entryNamespace = salt.Param[string]{Name: "namespace", Type: salt.OptionalName}
	entryName      = salt.Param[string]{Name: "name", Type: salt.Name, Required: true}
)

// unusedIn has the keys that each mode ignores.
var unusedIn = map[string]salt.Params{
	fromCluster: salt.List(listed), fromPillar: salt.List(kinds, namespaces, labelSelector),
}

// The arguments of the hooks.
var (
	pillarBlock = salt.Param[any]{Name: "config", Type: salt.Any}
	minionID    = salt.Param[string]{Name: "minion", Type: salt.Name, Required: true}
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
	args, err := salt.Bind(salt.List(params...), given)
	if err == nil && args.Unknown != nil {
		err = fmt.Errorf("'%s' is not supported", args.Unknown[0])
	}
	return args, err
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
