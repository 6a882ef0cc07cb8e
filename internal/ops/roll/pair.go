package roll

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/ops/node"
)

// pair gives each machine its Node. earlier has the Node of each minion that the roll has begun with. Such a
// machine may be rebooting, and so need not answer.
func pair(machines []Machine, nodes []node.Summary, earlier map[string]string) (targets []*target, err error) {
	var faults []error
	for _, m := range machines {
		found, err := nodeOf(m, nodes, earlier[m.Minion])
		if err != nil {
			faults = append(faults, fmt.Errorf("the minion '%s' %w", m.Minion, err))
			continue
		}
		if i := slices.IndexFunc(targets, func(t *target) bool { return t.Name == found.Name }); i >= 0 {
			faults = append(faults, fmt.Errorf("the minions '%s' and '%s' both pair with Node %s",
				targets[i].minion, m.Minion, found.Name))
		}
		targets = append(targets, &target{Summary: found, minion: m.Minion, isSilent: m.IsSilent})
	}
	if faults != nil {
		const remedy = "Narrow the target, or name with 'grain' a grain that holds each minion's Node"
		return nil, fmt.Errorf("%w\n%s", errors.Join(faults...), remedy)
	}
	return targets, nil
}

func nodeOf(m Machine, nodes []node.Summary, earlier string) (node.Summary, error) {
	if earlier != "" {
		m = Machine{Names: []string{earlier}, IsNamed: true}
	}
	byName := matching(nodes, func(n node.Summary) bool {
		return slices.ContainsFunc(m.Names, func(name string) bool { return strings.EqualFold(name, n.Name) })
	})
	byID := matching(nodes, func(n node.Summary) bool { return !m.IsNamed && n.MachineID != "" && n.MachineID == m.MachineID })
	// Clones share a machine ID, and their names tell them apart.
	byBoth := matching(byID, func(n node.Summary) bool { return slices.Contains(byName, n) })
	switch {
	case m.IsSilent:
		return node.Summary{}, ErrSilent
	case len(byBoth) == 1:
		return byBoth[0], whyAnotherMachine(m, byBoth[0], nodes)
	case len(byID) == 1 && (len(byName) == 0 || byID[0].BootID != "" && byID[0].BootID == m.BootID):
		return byID[0], whyAnotherMachine(m, byID[0], nodes)
	case len(byID) == 0 && len(byName) == 1:
		return byName[0], whyAnotherMachine(m, byName[0], nodes)
	case len(byID)+len(byName) > 0:
		return node.Summary{}, fmt.Errorf("is ambiguous: its machine ID is that of %s, and its name that of %s", listOf(byID), listOf(byName))
	case len(m.Names) == 0:
		return node.Summary{}, errors.New("lacks the grain that names its Node")
	case m.IsNamed:
		return node.Summary{}, fmt.Errorf("pairs with no Node: none is named %s", m.Names[0])
	default:
		return node.Summary{}, fmt.Errorf("pairs with no Node: none has its machine ID, or is named %s", strings.Join(m.Names, " or "))
	}
}

// whyAnotherMachine guards against a clone, a wrong grain, and a Node of the same name in another cluster. A
// kubelet in a container may have a machine ID of its own, but it has the boot ID of its host.
func whyAnotherMachine(m Machine, n node.Summary, nodes []node.Summary) error {
	if m.BootID == "" || m.BootID == n.BootID {
		return nil
	}
	if own := matching(nodes, func(other node.Summary) bool { return other.BootID == m.BootID }); len(own) > 0 {
		return fmt.Errorf("would pair with Node %s, but has the boot ID of %s", n.Name, listOf(own))
	}
	if len(m.BootID) != len(n.BootID) || n.IsDown() { // not every system has Linux's form
		return nil
	}
	return fmt.Errorf("would pair with Node %s, whose boot ID is that of another machine; is this the right cluster?", n.Name)
}

func matching(nodes []node.Summary, matches func(node.Summary) bool) []node.Summary {
	return slices.DeleteFunc(slices.Clone(nodes), func(n node.Summary) bool { return !matches(n) })
}

func listOf(nodes []node.Summary) string {
	var names []string
	for _, n := range nodes {
		names = append(names, n.Name)
	}
	return cmp.Or(strings.Join(names, ", "), "no Node")
}
