package master

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/python"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/ops/roll"
)

// A watch follows the minions that owe a job its return. It asks them with saltutil.find_job, as Salt does.
type watch struct {
	jobs     *Jobs
	id       string
	patience time.Duration
	// probes are the IDs of the questions so far.
	probes []string
	// lastSeen and absences, the answers in a row that the job is not running, are by minion.
	lastSeen map[string]time.Time
	absences map[string]int
	answered map[[2]string]bool
	// givenUp has the Return of each minion that has not sent one.
	givenUp map[string]Return
}

func (j *Jobs) await(ctx context.Context, id string, minions []string, patience time.Duration) (map[string]Return, error) {
	w := &watch{j, id, patience, nil, map[string]time.Time{}, map[string]int{}, map[[2]string]bool{}, map[string]Return{}}
	defer func() {
		for _, probe := range w.probes {
			j.forget(probe)
		}
	}()
	for _, minion := range minions {
		w.lastSeen[minion] = time.Now()
	}
	longest := cmp.Or(patience/3, longestProbe)
	period := min(firstProbe, longest)
	for due := time.After(period); ; {
		returns, arrival := j.returnsOf(id)
		w.readProbes()
		owing := slices.DeleteFunc(slices.Clone(minions), func(minion string) bool { return w.settle(minion, returns) })
		if len(owing) == 0 {
			return returns, nil
		}
		select {
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		case <-arrival:
		case <-due:
			w.probe(owing)
			period = min(period*5/4, longest)
			due = time.After(period)
		}
	}
}

func (w *watch) probe(minions []string) {
	// If the master is down, the minions count as silent.
	id, _, _ := w.jobs.start(On(minions, "saltutil.find_job", map[string]any{"jid": w.id}))
	if w.probes = append(w.probes, id); len(w.probes) > 5 {
		w.jobs.forget(w.probes[0])
		w.probes = w.probes[1:]
	}
}

func (w *watch) readProbes() {
	for _, probe := range w.probes {
		answers, _ := w.jobs.returnsOf(probe)
		for minion, answer := range answers {
			if key := [2]string{probe, minion}; !w.answered[key] {
				w.answered[key], w.lastSeen[minion] = true, time.Now()
				w.absences[minion]++
				if running, isMap := answer.Value.(python.Map); !isMap || len(running) > 0 {
					w.absences[minion] = 0
				}
			}
		}
	}
}

// settle reports whether a minion has a Return in returns, and puts one there if it is to be given up on.
// One absence proves nothing, since a job may be about to start, or its return on the way.
func (w *watch) settle(minion string, returns map[string]Return) bool {
	if _, has := returns[minion]; has {
		return true
	}
	r, has := w.givenUp[minion]
	isSilent := w.patience != 0 && time.Since(w.lastSeen[minion]) > w.patience
	if !has && (isSilent || w.absences[minion] >= 3) {
		if r, has = w.jobs.cached(w.id, minion); !has {
			r, has = Return{Err: map[bool]error{true: roll.ErrSilent, false: errLost}[isSilent]}, true
		}
		w.givenUp[minion] = r
	}
	if has {
		returns[minion] = r
	}
	return has
}
