package roll

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/ops/roll/cluster"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/status/wait"
)

const (
	// forecastsAtOnce keeps a reply well below the size at which Salt cuts an event.
	forecastsAtOnce = 25
	// doneLasts is how long a stopped roll skips the Nodes that it had finished. Later the same command
	// most likely means the next round of upgrades.
	doneLasts = 12 * time.Hour
)

// prepare finds out all that can be known before anything is changed.
func (r *run) prepare(ctx context.Context) (err error) {
	if err := r.takeFirstSurvey(ctx); err != nil {
		return err
	}
	if err := r.loadRecord(); err != nil {
		return err
	}
	if err := r.findTargets(ctx); err != nil {
		return err
	}
	if err := r.previewWork(ctx); err != nil {
		return err
	}
	for _, t := range r.underWay() {
		r.note(t, func(p *Progress) { *p = p.resumed(t.hasNewWork()) })
	}
	for some := range slices.Chunk(r.selecting(isYetToDrain), forecastsAtOnce) {
		reply, err := r.askOnce(ctx, cluster.Request{Operation: cluster.Predict, Nodes: namesOf(some), Drain: r.Drain})
		if err != nil {
			return err
		}
		for _, t := range some {
			t.forecast = reply.Forecasts[t.Name]
		}
	}
	return nil
}

func isYetToDrain(t *target, p Progress) bool {
	return p.Step == "" && t.needsRolling() || p.isUnderWay() && !p.Step.isAfter(Drain)
}

// takeFirstSurvey does not wait for a cluster that is out of reach, which at the start is most likely a mistake.
func (r *run) takeFirstSurvey(ctx context.Context) (err error) {
	if r.survey, err = r.askOnce(ctx, cluster.Request{Operation: cluster.Survey}); err != nil {
		return err
	}
	return r.checkNotRunning(r.survey.Stored)
}

// loadRecord begins a new one, unless the cluster holds one of the same command.
func (r *run) loadRecord() (err error) {
	if r.survey.Stored.Version == "" {
		r.record = newRecord(r.Options)
		return nil
	}
	if r.record, err = r.parseRecord(r.survey.Stored.Record); err != nil {
		return err
	}
	if r.record.Digest == digestOf(r.Identity, r.record.ID) {
		maps.DeleteFunc(r.record.Nodes, func(_ string, p Progress) bool { return p.Step == Done && r.survey.Stored.Age > doneLasts })
		return nil
	}
	if names := r.record.namesUnderWay(); len(names) > 0 {
		return fmt.Errorf("another roll is unfinished, and has not brought back %s. It began at %s, as: %s\n"+
			"Run that command again, with the same 'pillar', 'arg' and 'kwarg', or end it with `%s`",
			strings.Join(names, ", "), r.record.Started.Format(time.RFC3339), r.record.Command, r.AbandonCommand)
	}
	r.record = newRecord(r.Options)
	return nil
}

func (r *run) findTargets(ctx context.Context) error {
	machines, err := r.Machines.Find(ctx)
	if err != nil {
		return err
	}
	earlier := map[string]string{}
	for name, p := range r.record.Nodes {
		earlier[p.Minion] = name
	}
	if r.targets, err = pair(machines, r.survey.Nodes, earlier); err != nil {
		return err
	}
	for _, name := range r.record.namesUnderWay() {
		if !slices.Contains(namesOf(r.targets), name) {
			return fmt.Errorf("the roll has not brought back Node %s, and the target no longer matches its minion '%s'; "+
				"`%s` ends the roll", name, r.record.Nodes[name].Minion, r.AbandonCommand)
		}
	}
	sortTargets(r.targets, r.Via)
	for _, t := range r.targets {
		t.wasDone, t.hadFailed = r.progress(t).Step == Done, r.progress(t).HasFailed
	}
	return nil
}

// previewWork leaves out a machine on which the work of a killed process may still be running.
func (r *run) previewWork(ctx context.Context) error {
	idle := r.selecting(func(t *target, p Progress) bool { return !t.isSilent && (!p.isUnderWay() || p.HasFailed) })
	if len(idle) == 0 {
		return nil
	}
	ctx, cancel := wait.Within(ctx, r.Timeouts.Apply)
	defer cancel()
	previews, err := r.previewWhenIdle(ctx, minionsOf(idle))
	if err != nil {
		return err
	}
	var needs map[string]bool
	if r.Reboot == IfRequired {
		needs, err = r.Machines.NeedReboot(ctx, minionsOf(idle))
	}
	faults := []error{err}
	for _, t := range idle {
		t.preview, t.needsReboot = previews[t.minion], r.Reboot == Always || needs[t.minion]
		faults = append(faults, t.preview.Err)
	}
	return errors.Join(faults...)
}

func (r *run) previewWhenIdle(ctx context.Context, minions []string) (map[string]Preview, error) {
	all := map[string]Preview{}
	return all, r.await(ctx, waiting{Event: Event{Step: Waiting}, timeout: r.Timeouts.Ready}, func() (string, error) {
		previews, err := r.Machines.Preview(ctx, minions)
		maps.Copy(all, previews)
		if minions = slices.DeleteFunc(minions, func(m string) bool { return !errors.Is(previews[m].Err, ErrBusy) }); len(minions) == 0 {
			return "", err
		}
		return fmt.Sprintf("%v on %s", ErrBusy, strings.Join(minions, ", ")), err
	})
}

// checkRefusals reports each Node that has a Pod which the drain may not remove.
func (r *run) checkRefusals() error {
	var faults []error
	for _, t := range r.targets {
		if t.forecast.Refusal != "" {
			faults = append(faults, fmt.Errorf("%s: drain: %s", kube.Nodes.Ref("", t.Name), t.forecast.Refusal))
		}
	}
	return errors.Join(faults...)
}
