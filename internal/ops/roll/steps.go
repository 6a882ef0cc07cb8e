package roll

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/ops/node"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/ops/roll/cluster"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/status/wait"
)

// errWithdrawn ends the steps of a Node whose machine is untouched, once another Node has failed.
var errWithdrawn = errors.New("another Node has failed")

// A nodeRun takes one Node through its steps.
type nodeRun struct {
	*run
	*target
	batch []*target
}

// rollBatch returns when each Node is done, has failed, or is back in service untouched.
func (r *run) rollBatch(ctx context.Context, batch []*target) error {
	if err := r.cordon(ctx, batch); err != nil {
		return fmt.Errorf("the roll stopped at the step 'cordon' of %s: %w", strings.Join(namesOf(batch), ", "), err)
	}
	var running sync.WaitGroup
	for _, t := range batch {
		running.Go(func() { nodeRun{r, t, batch}.roll(ctx) })
	}
	running.Wait()
	var failures []error
	for _, t := range batch {
		if t.failure != nil {
			failures = append(failures, fmt.Errorf("the roll stopped at the step '%s' of Node %s (minion '%s'): %w",
				r.progress(t).Step, t.Name, t.minion, t.failure))
		}
	}
	return errors.Join(failures...)
}

// cordon takes the whole batch at once, so that no Pod moves within it, and notes what is well before any eviction.
func (r *run) cordon(ctx context.Context, batch []*target) error {
	if r.progress(batch[0]).Step.isAfter(Cordon) {
		return nil
	}
	number := r.nextBatchNumber()
	for _, t := range batch {
		r.note(t, func(p *Progress) {
			*p = Progress{Minion: t.minion, Batch: cmp.Or(p.Batch, number), Step: Cordon, Started: now()}
		})
	}
	if err := r.save(ctx); err != nil {
		return err
	}
	for _, t := range batch {
		r.Report(Event{Cordon, t.Name, t.minion, "cordoning"})
	}
	cordoned, err := r.ask(ctx, cluster.Request{Operation: cluster.Cordon, Nodes: namesOf(batch)})
	if err != nil {
		return err
	}
	inspected, err := r.ask(ctx, cluster.Request{Operation: cluster.Inspect, Nodes: namesOf(batch)})
	if err != nil {
		return err
	}
	for _, t := range batch {
		r.note(t, func(p *Progress) {
			p.Step, p.Workloads, p.Excused = Drain, cordoned.Workloads[t.Name], excusedIn(inspected.Health[t.Name])
		})
	}
	return nil
}

func (r *run) nextBatchNumber() (number int) {
	for _, t := range r.targets {
		number = max(number, r.progress(t).Batch)
	}
	return number + 1
}

// excusedIn returns the daemons whose trouble is older than the roll. On a Node that is down that says nothing.
func excusedIn(h node.Health) (names []string) {
	for _, d := range h.Daemons {
		if d.Problem != "" && !h.IsDown() {
			names = append(names, d.Name)
		}
	}
	return names
}

func (n nodeRun) roll(ctx context.Context) {
	err := n.takeSteps(ctx)
	if errors.Is(err, errWithdrawn) {
		if _, err = n.send(ctx, cluster.Uncordon); err == nil {
			n.note(n.target, func(p *Progress) { *p = Progress{} })
			n.report(Stopped, "left untouched, since another Node has failed")
		}
	}
	if n.failure = err; err != nil && ctx.Err() == nil {
		n.note(n.target, func(p *Progress) { p.HasFailed = true })
		// The cause may quote a state's secret, and events are passed on more freely than results.
		n.report(Failed, fmt.Sprintf("failed at the step '%s'", n.now().Step))
	}
}

func (n nodeRun) takeSteps(ctx context.Context) error {
	steps := map[Step]func(context.Context) error{
		Drain: n.drain, Apply: n.apply, Reboot: n.reboot, Ready: n.awaitReady, Workloads: n.awaitWorkloads, Check: n.check,
	}
	for _, step := range order[slices.Index(order, n.now().Step):] {
		if step == Apply && !n.HasWork || step == Reboot && n.Reboot == Never || step == Check && !n.HasCheck {
			continue
		}
		if n.isToWithdraw() {
			return errWithdrawn
		}
		n.note(n.target, func(p *Progress) { p.begin(step) })
		if err := n.save(ctx); err != nil {
			return err
		}
		if step == Done {
			n.report(Done, "done")
		} else if err := steps[step](ctx); err != nil {
			return err
		}
	}
	return nil
}

func (p *Progress) begin(step Step) {
	p.Step, p.IsTouched = step, p.IsTouched || step.isAfter(Drain)
	if step == Done {
		p.Workloads, p.Excused, p.Job, p.Before, p.Ended = nil, nil, "", nil, now()
	}
}

func (n nodeRun) now() Progress { return n.progress(n.target) }

func (n nodeRun) event(step Step) Event { return Event{Step: step, Node: n.Name, Minion: n.minion} }

func (n nodeRun) report(step Step, text string) { n.Report(Event{step, n.Name, n.minion, text}) }

func (n nodeRun) send(ctx context.Context, operation cluster.Operation) (cluster.Reply, error) {
	return n.ask(ctx, cluster.Request{Operation: operation, Nodes: []string{n.Name}, Drain: n.Drain})
}

func (n nodeRun) health(ctx context.Context) (node.Health, error) {
	reply, err := n.send(ctx, cluster.Inspect)
	return reply.Health[n.Name], err
}

func (n nodeRun) isAnyOther(matches func(Progress) bool) bool {
	return slices.ContainsFunc(n.batch, func(t *target) bool { return t != n.target && matches(n.progress(t)) })
}

func (n nodeRun) isToWithdraw() bool {
	return !n.now().IsTouched && n.isAnyOther(func(p Progress) bool { return p.HasFailed })
}

// isOtherOut reports work on another machine of the batch. A budget or a Pod may well wait for that to end.
func (n nodeRun) isOtherOut() bool {
	return n.isAnyOther(func(p Progress) bool { return !p.HasFailed && p.Step.isAfter(Drain) && !p.Step.isAfter(Ready) })
}

func (n nodeRun) drain(ctx context.Context) error {
	n.report(Drain, "draining")
	return n.evict(ctx)
}

func (n nodeRun) evict(ctx context.Context) error {
	return n.await(ctx, waiting{n.event(Drain), n.Timeouts.Drain, n.isOtherOut}, func() (string, error) {
		if n.isToWithdraw() {
			return "", errWithdrawn
		}
		reply, err := n.send(ctx, cluster.Drain)
		n.note(n.target, func(p *Progress) { p.Evicted += reply.Evicted })
		return reply.Pending, err
	})
}

func (n nodeRun) apply(ctx context.Context) error {
	n.report(Apply, "applying")
	limited, cancel := wait.Within(ctx, n.Timeouts.Apply)
	defer cancel()
	var changes int
	var isKnown bool
	var err error
	if job := n.now().Job; job != "" {
		changes, isKnown, err = n.Machines.Rejoin(limited, n.minion, job)
	}
	isRetry := errors.Is(err, ErrBusy) || n.hadFailed && (err != nil || n.hasNewWork())
	if limited.Err() == nil && (isRetry || err == nil && !isKnown) {
		err = n.whenIdle(limited, Apply, func() (err error) {
			changes, err = n.startJob(limited)
			return err
		})
	}
	n.note(n.target, func(p *Progress) { p.Changes += changes })
	if err != nil && limited.Err() != nil && ctx.Err() == nil {
		return fmt.Errorf("timed out after %gs; the job %s may still be running", n.Timeouts.Apply.Seconds(), n.now().Job)
	}
	return err
}

// whenIdle repeats a job that the minion refuses. Salt's own queue would run it even after the roll has stopped.
func (n nodeRun) whenIdle(ctx context.Context, step Step, job func() error) error {
	return n.await(ctx, waiting{Event: n.event(step)}, func() (string, error) {
		if err := job(); !errors.Is(err, ErrBusy) {
			return "", err
		}
		return ErrBusy.Error(), nil
	})
}

func (n nodeRun) startJob(ctx context.Context) (changes int, err error) {
	job, err := n.Machines.NewJob()
	if err != nil {
		return 0, err
	}
	n.note(n.target, func(p *Progress) { p.Job = job })
	if err := n.save(ctx); err != nil {
		return 0, err
	}
	return n.Machines.Apply(ctx, n.minion, job)
}

// awaitReady trusts no status from before the work. A Node stays Ready for most of a minute after its kubelet
// has stopped, and its Pods do after a quick reboot.
func (n nodeRun) awaitReady(ctx context.Context) error {
	n.report(Ready, "checking the Node and its DaemonSets")
	p := n.now()
	expected := node.Expectation{Excused: p.Excused}
	if p.Before != nil {
		expected.OldBootID, expected.OldContainers = p.Before.OfNode, p.Before.Containers
	}
	return n.await(ctx, waiting{Event: n.event(Ready), timeout: n.Timeouts.Ready}, func() (string, error) {
		health, err := n.health(ctx)
		if p.Before == nil {
			expected.OldHeartbeat = cmp.Or(expected.OldHeartbeat, health.Heartbeat)
		}
		return health.WhyNotReady(expected), err
	})
}

func (n nodeRun) awaitWorkloads(ctx context.Context) error {
	n.report(Workloads, "uncordoning, and checking the workloads that were evicted")
	reply, err := n.send(ctx, cluster.Uncordon)
	if err != nil {
		return err
	}
	n.note(n.target, func(p *Progress) {
		p.StaysCordoned = slices.ContainsFunc(reply.Nodes, func(s node.Summary) bool { return s.IsCordoned })
	})
	return n.await(ctx, waiting{n.event(Workloads), n.Timeouts.Ready, n.isOtherOut}, func() (string, error) {
		reply, err := n.ask(ctx, cluster.Request{Operation: cluster.CountPods, Workloads: n.now().Workloads})
		return reply.Pending, err
	})
}

func (n nodeRun) check(ctx context.Context) error {
	n.report(Check, "running the check")
	limited, cancel := wait.Within(ctx, n.Timeouts.Ready)
	defer cancel()
	err := n.whenIdle(limited, Check, func() error { return n.Machines.Check(limited, n.minion) })
	if err != nil && limited.Err() != nil && ctx.Err() == nil {
		return fmt.Errorf("timed out after %gs", n.Timeouts.Ready.Seconds())
	}
	return err
}
