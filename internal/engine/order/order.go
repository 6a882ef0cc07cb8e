// Package order reads the annotations in which objects say what they come
// after, and sorts a set into waves. It knows nothing of Salt or the cluster.
package order

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/kapp"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
)

// A Place is one object's position in the order. Within a wave, the kinds' stages decide.
type Place struct {
	Wave int
	// After has the indexes of the objects that must be ready, or gone, first.
	After []int
}

// Writing returns a Place for each object. Those that are only expected to exist, and are not written, come as late as
// they can, since any other object may be what creates them.
func Writing(objects []object.Object, isExpected func(i int) bool, warn func(i int, message string)) ([]Place, error) {
	g, err := newGraph(objects, upsert, warn)
	if err != nil {
		return nil, err
	}
	// What precedes the workloads is one phase: if a CRD that waits for its webhook
	// held every ConfigMap back, that webhook could never start.
	return g.waves(func(i int) registry.Stage {
		if isExpected(i) {
			return registry.Interceptors + 1
		}
		return max(g.stage(i), registry.Configuration)
	})
}

// Deleting returns a Place for each object. Those whose operator must finalize them are deleted before all workloads,
// and Carvel's installers before all accounts and rights, unless a rule says otherwise.
func Deleting(objects []object.Object, needsOperator func(i int) bool) ([]Place, error) {
	g, err := newGraph(objects, remove, func(int, string) {})
	if err != nil {
		return nil, err
	}
	for i, o := range objects {
		if needsOperator(i) {
			g.putBefore(i, func(j int) bool { return registry.For(g.refs[j].GroupKind()).PodTemplate != nil })
		}
		if kapp.IsInstaller(o) {
			g.putBefore(i, func(j int) bool { return kapp.OutlastsInstallers(objects[j]) })
		}
	}
	return g.waves(func(i int) registry.Stage { return -g.stage(i) })
}

type graph struct {
	refs   []object.Ref
	places []Place
}

func (g *graph) stage(i int) registry.Stage { return registry.For(g.refs[i].GroupKind()).Stage }

func (g *graph) add(later, earlier int) {
	if later != earlier {
		g.places[later].After = append(g.places[later].After, earlier)
	}
}

// putBefore puts an object before those that match, except where that would make a cycle.
func (g *graph) putBefore(i int, matches func(j int) bool) {
	earlier := map[int]bool{}
	g.collect(i, earlier)
	for j := range g.refs {
		if matches(j) && !earlier[j] {
			g.add(j, i)
		}
	}
}

// collect gathers all that an object comes after.
func (g *graph) collect(i int, into map[int]bool) {
	for _, earlier := range g.places[i].After {
		if !into[earlier] {
			into[earlier] = true
			g.collect(earlier, into)
		}
	}
}

// waves puts each object after those that it depends on. It also puts none before an object of an earlier phase, unless
// that depends on it.
func (g *graph) waves(phase func(i int) registry.Stage) ([]Place, error) {
	byPhase := map[registry.Stage][]int{}
	for i := range g.refs {
		byPhase[phase(i)] = append(byPhase[phase(i)], i)
	}
	isPlaced, latest := make([]bool, len(g.refs)), 0
	for _, each := range slices.Sorted(maps.Keys(byPhase)) {
		floor := latest
		for _, i := range byPhase[each] {
			if err := g.place([]int{i}, floor, isPlaced); err != nil {
				return nil, err
			}
			latest = max(latest, g.places[i].Wave)
		}
	}
	return g.places, nil
}

// place gives a wave to the last object of a chain, in which each comes after the next.
func (g *graph) place(chain []int, floor int, isPlaced []bool) error {
	i := chain[len(chain)-1]
	if isPlaced[i] {
		return nil
	}
	if first := slices.Index(chain, i); first < len(chain)-1 {
		return g.cycle(chain[first:])
	}
	g.places[i].Wave = floor
	for _, earlier := range g.places[i].After {
		if err := g.place(append(chain, earlier), floor, isPlaced); err != nil {
			return err
		}
		g.places[i].Wave = max(g.places[i].Wave, g.places[earlier].Wave+1)
	}
	isPlaced[i] = true
	return nil
}

func (g *graph) cycle(chain []int) error {
	names := make([]string, len(chain)-1)
	for n, i := range chain[1:] {
		names[n] = g.refs[i].String()
	}
	return fmt.Errorf("the order has a cycle: %s comes after %s",
		g.refs[chain[0]], strings.Join(names, ", which comes after "))
}
