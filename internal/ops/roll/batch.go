package roll

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/ops/node"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/ops/roll/cluster"
)

// A BatchSize is how many Nodes may be out of service at once.
type BatchSize struct {
	Amount       int
	IsPercentage bool
}

// ParseBatchSize reads "2" or "25%". Its error continues a sentence.
func ParseBatchSize(text string) (BatchSize, error) {
	number, isPercentage := strings.CutSuffix(strings.TrimSpace(text), "%")
	amount, err := strconv.Atoi(strings.TrimSpace(number))
	if err != nil || amount < 1 || isPercentage && amount > 100 {
		return BatchSize{}, errors.New("must be a whole number from 1, or a percentage from 1% to 100%")
	}
	return BatchSize{amount, isPercentage}, nil
}

// of rounds a percentage of the targets down, but not below one.
func (b BatchSize) of(targets int) int {
	if b.IsPercentage {
		return max(targets*b.Amount/100, 1)
	}
	return b.Amount
}

// sortTargets puts the control plane first. Within a role, Nodes that are down come first, since they cost
// nothing more and hold the others up, and via comes last, since the roll cannot do without it.
func sortTargets(targets []*target, via string) {
	rank := func(isLater bool) int { return map[bool]int{true: 1}[isLater] }
	slices.SortFunc(targets, func(a, b *target) int {
		return cmp.Or(
			rank(!a.IsControlPlane)-rank(!b.IsControlPlane), rank(a.minion == via)-rank(b.minion == via),
			rank(!a.IsDown())-rank(!b.IsDown()), cmp.Compare(a.Zone, b.Zone), cmp.Compare(a.Name, b.Name))
	})
}

// A capacity is what decides which Nodes may go next.
type capacity struct {
	// nodes are all of the cluster's, as they are now.
	nodes []node.Summary
	size  int
	via   string
}

// next returns the batch that starts with the first of pending, or else why that must wait.
func (c capacity) next(pending []*target) (batch []*target, whyNot string) {
	first := pending[0]
	if whyNot := c.whyNoRoom(pending[:1]); whyNot != "" {
		return nil, whyNot
	}
	batch = []*target{first}
	for _, t := range pending[1:] {
		goesAlone := first.IsControlPlane || first.minion == c.via || t.minion == c.via
		if !goesAlone && t.Zone == first.Zone && len(batch) < c.size && c.whyNoRoom(append(batch, t)) == "" {
			batch = append(batch, t)
		}
	}
	return batch, ""
}

// whyNoRoom is empty if a batch may go. A Node that is down already may always go.
func (c capacity) whyNoRoom(batch []*target) string {
	names := namesOf(batch)
	down := matching(c.nodes, func(n node.Summary) bool { return n.IsDown() && !slices.Contains(names, n.Name) })
	isAnyUp := slices.ContainsFunc(c.nodes, func(n node.Summary) bool { return !n.IsDown() && slices.Contains(names, n.Name) })
	ofControlPlane := matching(down, func(n node.Summary) bool { return n.IsControlPlane })
	switch {
	case !isAnyUp || len(down) == 0:
		return ""
	case batch[0].IsControlPlane && len(ofControlPlane) > 0:
		return "of the control plane, these Nodes are not Ready: " + listOf(ofControlPlane)
	case len(down)+len(batch) > c.size:
		return fmt.Sprintf("'batch' allows %d out of service, and these Nodes are not Ready: %s", c.size, listOf(down))
	default:
		return ""
	}
}

func (r *run) capacity() capacity { return capacity{r.survey.Nodes, r.Batch.of(len(r.targets)), r.Via} }

// awaitBatch waits until the cluster is well, and returns the Nodes that are under way, or else the next ones.
func (r *run) awaitBatch(ctx context.Context) (batch []*target, err error) {
	err = r.await(ctx, waiting{Event: Event{Step: Waiting}, timeout: r.Timeouts.Ready}, func() (whyNot string, err error) {
		if r.survey, err = r.ask(ctx, cluster.Request{Operation: cluster.Survey}); err != nil {
			return "", err
		}
		if batch, whyNot = r.chooseBatch(); whyNot != "" {
			return whyNot, nil
		}
		if whyNot, err = r.whyControlPlaneIsUnwell(ctx, batch[0]); whyNot != "" || err != nil {
			return whyNot, err
		}
		reply, err := r.ask(ctx, cluster.Request{Operation: cluster.LockKured})
		return reply.Pending, err
	})
	return batch, err
}

// chooseBatch goes by the latest survey.
func (r *run) chooseBatch() (batch []*target, whyNot string) {
	batch = r.underWay()
	switch {
	case len(batch) > 0 && !slices.ContainsFunc(batch, r.isYetToGoDown):
		return batch, "" // nothing is a reason to keep these out of service
	case r.survey.Unhealthy != "":
		return nil, "the API server is not healthy: " + r.survey.Unhealthy
	case r.survey.Kured != "":
		return nil, r.survey.Kured
	case len(batch) > 0:
		return batch, r.capacity().whyNoRoom(batch)
	default:
		return r.capacity().next(r.pending())
	}
}

func (r *run) isYetToGoDown(t *target) bool {
	p := r.progress(t)
	return !p.Step.isAfter(Reboot) && !p.hasRebooted(r.survey.Nodes, t.Name)
}

// whyControlPlaneIsUnwell looks at the static Pods of the other control-plane Nodes. With one etcd member
// failing on a Node that is Ready, a reboot would cost the quorum.
func (r *run) whyControlPlaneIsUnwell(ctx context.Context, next *target) (string, error) {
	var others []string
	for _, n := range r.survey.Nodes {
		if next.IsControlPlane && r.isYetToGoDown(next) && n.IsControlPlane && n.Name != next.Name && !n.IsDown() {
			others = append(others, n.Name)
		}
	}
	if others == nil {
		return "", nil
	}
	reply, err := r.ask(ctx, cluster.Request{Operation: cluster.Inspect, Nodes: others})
	for _, name := range others {
		for _, d := range reply.Health[name].Daemons {
			if d.IsStatic && d.Problem != "" {
				return fmt.Sprintf("on the control-plane Node %s, %s", name, d.Problem), nil
			}
		}
	}
	return "", err
}
