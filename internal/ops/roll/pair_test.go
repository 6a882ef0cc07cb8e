package roll

import (
	"fmt"
	"strings"
	"testing"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/ops/node"
)

func TestMachinePairsWithItsOwnNodeOrWithNone(t *testing.T) {
	nodes := []node.Summary{
		{Name: "a", MachineID: "1", BootID: "boot-a"},
		{Name: "b", MachineID: "2", BootID: "boot-b"},
		{Name: "clone1", MachineID: "3"},
		{Name: "clone2", MachineID: "3"},
		{Name: "down", BootID: "boot-d", WhyDown: "no heartbeat"},
	}
	named := func(names ...string) []string { return names }
	for name, c := range map[string]struct {
		machine       Machine
		earlier, want string
	}{
		"by machine ID":             {machine: Machine{MachineID: "1", Names: named("host")}, want: "a"},
		"by name, in any case":      {machine: Machine{MachineID: "9", Names: named("host", "B")}, want: "b"},
		"clones by name":            {machine: Machine{MachineID: "3", Names: named("clone2")}, want: "clone2"},
		"by grain alone":            {machine: Machine{MachineID: "1", BootID: "boot-b", Names: named("b"), IsNamed: true}, want: "b"},
		"stale grain":               {machine: Machine{BootID: "boot-a", Names: named("down"), IsNamed: true}, want: "has the boot ID of a"},
		"grain for another cluster": {machine: Machine{BootID: "boot-x", Names: named("a"), IsNamed: true}, want: "that of another machine"},
		"boot ID settles a tie":     {machine: Machine{MachineID: "1", BootID: "boot-a", Names: named("b")}, want: "a"},
		"stale boot ID":             {machine: Machine{BootID: "boot-x", Names: named("down")}, want: "down"},
		"rebooting, from a record":  {machine: Machine{IsSilent: true}, earlier: "b", want: "b"},
		"silent":                    {machine: Machine{IsSilent: true, Names: named("a")}, want: "the minion 'm' does not answer"},
		"no machine ID":             {machine: Machine{Names: named("x", "y")}, want: "none has its machine ID, or is named x or y"},
		"no grain":                  {machine: Machine{IsNamed: true}, want: "lacks the grain"},
		"wrong grain":               {machine: Machine{Names: named("x"), IsNamed: true}, want: "none is named x"},
		"ID against name":           {machine: Machine{MachineID: "1", Names: named("b")}, want: "is that of a, and its name that of b"},
		"clone with another name":   {machine: Machine{MachineID: "3", Names: named("x")}, want: "is that of clone1, clone2"},
		"two names":                 {machine: Machine{Names: named("a", "b")}, want: "is ambiguous"},
		"clone outside":             {machine: Machine{MachineID: "1", BootID: "boot-x"}, want: "that of another machine"},
		"other cluster":             {machine: Machine{BootID: "boot-x", Names: named("a")}, want: "is this the right cluster?"},
	} {
		c.machine.Minion = "m"
		targets, err := pair([]Machine{c.machine}, nodes, map[string]string{"m": c.earlier})
		isError := strings.Contains(c.want, " ")
		if isError && !strings.Contains(fmt.Sprint(err), c.want) || !isError && (err != nil || targets[0].Name != c.want) {
			t.Errorf("%s: got %v, %v; want %s", name, namesOf(targets), err, c.want)
		}
	}
	_, err := pair([]Machine{{Minion: "m", MachineID: "1"}, {Minion: "n", Names: named("a")}}, nodes, nil)
	if !strings.Contains(fmt.Sprint(err), "the minions 'm' and 'n' both pair with Node a") {
		t.Errorf("two minions of one Node: %v", err)
	}
}
