package roll

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/ops/roll/cluster"
)

const (
	renewalPeriod = cluster.LockDuration / 4
	// tidyingTime bounds what is done after a failure, which may be that the cluster is out of reach.
	tidyingTime = 45 * time.Second
)

var errLockLost = errors.New("this process has lost the roll's lock, and has stopped")

// checkNotRunning believes the lock's age only where the holder itself cannot be seen. So a killed roll
// resumes at once, and one that cannot renew its lock while via reboots keeps it.
func (r *run) checkNotRunning(stored cluster.Stored) error {
	if stored.Holder == "" {
		return nil
	}
	record, _ := r.parseRecord(stored.Record) // whoever goes on reports a damaged one
	running := fmt.Sprintf("another roll is running since %s, as: %s", record.Started.Format(time.RFC3339), record.Command)
	switch isRunning, isKnown := r.Process.IsRunning(stored.Holder); {
	case isRunning:
		return errors.New(running)
	case !isKnown && stored.Age < cluster.LockDuration:
		return fmt.Errorf("%s\nIf it has been killed, its lock runs out in %s", running, (cluster.LockDuration - stored.Age).Round(time.Second))
	default:
		return nil
	}
}

func (r *run) claim(ctx context.Context) error {
	request := r.withRecord(cluster.Claim)
	request.Version = r.survey.Stored.Version
	_, err := r.ask(ctx, request)
	return err
}

// whileLocked runs work under the lock. It deletes the record if that succeeds, and otherwise says how to go on.
func (r *run) whileLocked(ctx context.Context, work func(context.Context) error) error {
	if err := r.claim(ctx); err != nil {
		return fmt.Errorf("%w\nNothing was changed", err)
	}
	held, end := context.WithCancelCause(ctx)
	var renewing sync.WaitGroup
	renewing.Go(func() {
		for pause(held, renewalPeriod) {
			if _, err := r.askOnce(held, cluster.Request{Operation: cluster.Save}); errors.Is(err, errLockLost) {
				end(err)
			}
		}
	})
	err := work(held)
	interruption := context.Cause(held)
	end(nil)
	renewing.Wait()
	switch {
	case err == nil:
		err = r.finish(ctx)
	case interruption != nil || errors.Is(err, errLockLost):
		err = cmp.Or(interruption, errLockLost)
	default:
		err = fmt.Errorf("%w\n%s", err, r.stop(ctx))
	}
	if err != nil {
		r.Report(Event{Step: Stopped, Text: "the roll has stopped"})
	} else {
		r.Report(Event{Step: Finished, Text: "the roll has finished"})
	}
	return err
}

func (r *run) finish(ctx context.Context) error {
	// The lock is gone too if an earlier try has deleted the record, and only its reply was lost.
	if _, err := r.ask(ctx, cluster.Request{Operation: cluster.Finish}); err != nil && !errors.Is(err, errLockLost) {
		return fmt.Errorf("all Nodes are done, but the roll's record and locks remain, until the same command is run again: %w", err)
	}
	return nil
}

// stop leaves the cluster as a failed roll should, and returns advice. kured stays locked while a Node is out.
func (r *run) stop(ctx context.Context) string {
	ctx, cancel := context.WithTimeout(ctx, tidyingTime)
	defer cancel()
	names := namesOf(r.underWay())
	advice := "No Node is out of service. Fix the cause, and run the same command again"
	first := cluster.Request{Operation: cluster.UnlockKured}
	if names != nil {
		advice = fmt.Sprintf("Left cordoned: %s. Fix the cause, and run the same command again to go on from there; "+
			"or give up with `%s`", strings.Join(names, ", "), r.AbandonCommand)
		first = cluster.Request{Operation: cluster.Cordon, Nodes: names}
	}
	last := r.withRecord(cluster.Unlock)
	if len(r.record.Nodes) == 0 {
		last = cluster.Request{Operation: cluster.Finish}
	}
	_, err := r.ask(ctx, first)
	if _, failure := r.ask(ctx, last); cmp.Or(err, failure) != nil {
		advice += fmt.Sprintf("\nThe cordon or the record may be out of date: %v", cmp.Or(err, failure))
	}
	return advice
}

// Abandon deletes the record of a roll that is not running, and frees kured's lock. It returns the roll's
// command, which is empty if there is none, and the Nodes that it had not brought back. Those stay as they are.
func Abandon(ctx context.Context, opts Options, isDryRun bool) (command string, left []string, err error) {
	r := &run{Options: opts}
	if err := r.takeFirstSurvey(ctx); err != nil || r.survey.Stored.Version == "" {
		return "", nil, err
	}
	if r.record, err = r.parseRecord(r.survey.Stored.Record); err != nil {
		r.record = newRecord(Options{Command: "a roll whose record cannot be read"})
	}
	if isDryRun {
		return r.record.Command, r.record.namesUnderWay(), nil
	}
	if err = r.claim(ctx); err == nil {
		err = r.finish(ctx)
	}
	return r.record.Command, r.record.namesUnderWay(), err
}
