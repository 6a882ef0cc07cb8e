// Package roll takes Nodes out of service a few at a time, has their machines changed and rebooted, and brings
// them back. It takes all the decisions, and reaches the cluster and the machines through interfaces, so it
// knows nothing of Salt's jobs or of the network.
package roll

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/ops/node"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/ops/roll/cluster"
)

// A Machine is one that the roll is aimed at.
type Machine struct {
	// Minion is its ID.
	Minion string
	// IsSilent says that it has not answered, so that nothing else is known.
	IsSilent          bool
	MachineID, BootID string
	// Names are those that its Node may have. If IsNamed the user has said so, and the machine ID does not count.
	Names   []string
	IsNamed bool
}

// A Preview says what the work would do to one machine.
type Preview struct {
	// Changes counts the states that would change something, or that cannot tell.
	Changes int
	// States is the preview itself, for people to read.
	States any
	// Err says that the work cannot run at all.
	Err error
}

// The error of a machine may wrap one of these.
var (
	ErrSilent = errors.New("does not answer")
	// ErrBusy says that a job has done nothing, and can be sent again.
	ErrBusy = errors.New("another state run is under way")
)

// Machines do the work on the machines. The methods are called concurrently.
type Machines interface {
	// Find returns those that the roll is aimed at.
	Find(ctx context.Context) ([]Machine, error)
	// Preview changes nothing. Work that cannot be previewed counts as one change.
	Preview(ctx context.Context, minions []string) (map[string]Preview, error)
	// NeedReboot returns the answer of each. It is an error if one cannot tell.
	NeedReboot(ctx context.Context, minions []string) (map[string]bool, error)
	// NewJob returns an ID for Apply.
	NewJob() (string, error)
	// Apply does the work, and returns the number of changes.
	Apply(ctx context.Context, minion, job string) (changes int, err error)
	// Rejoin waits for an Apply that another process may have begun. isKnown is false if that has left no result.
	Rejoin(ctx context.Context, minion, job string) (changes int, isKnown bool, err error)
	// Reboot returns once the machine has taken the command, or has fallen silent.
	Reboot(ctx context.Context, minion string) error
	// BootID gives up soon on a machine that is silent.
	BootID(ctx context.Context, minion string) (string, error)
	// Check runs the user's check.
	Check(ctx context.Context, minion string) error
}

// A Cluster passes a request to cluster.Serve, wherever that runs.
type Cluster func(context.Context, cluster.Request) cluster.Reply

// A Process is the one that runs the roll.
type Process interface {
	// ID is new for each process.
	ID() string
	// IsRunning tells whether another process is, if that can be known here.
	IsRunning(id string) (isRunning, isKnown bool)
}

// A RebootPolicy says when a machine is rebooted.
type RebootPolicy string

// The policies.
const (
	Never      RebootPolicy = "never"
	IfRequired RebootPolicy = "if_required"
	Always     RebootPolicy = "always"
)

// Timeouts are unlimited if 0.
type Timeouts struct {
	Drain, Apply time.Duration
	// Reboot also bounds any time for which the cluster cannot be reached.
	Reboot time.Duration
	// Ready is for each of these: the cluster to be well, the Node, the workloads, and the check.
	Ready time.Duration
}

// Options describe a roll.
type Options struct {
	Cluster  Cluster
	Machines Machines
	Process  Process
	// Report is told of each step. It is called concurrently.
	Report func(Event)

	// Command is shown to whoever finds the roll unfinished. It has no secrets.
	Command string
	// AbandonCommand is the one that gives up a roll in this cluster.
	AbandonCommand string
	// Identity is equal for two commands of which one resumes the other. It may have secrets.
	Identity string
	// Via is the minion that Cluster goes through, if any.
	Via string

	HasWork, HasCheck bool
	Reboot            RebootPolicy
	Batch             BatchSize
	Drain             node.DrainOptions
	Timeouts          Timeouts
}

// An Event is one line of progress. Node and Minion are empty if it is about the whole roll.
type Event struct {
	Step               Step
	Node, Minion, Text string
}

// A run is one process's part of a roll.
type run struct {
	Options
	// targets are in the order in which they are rolled.
	targets []*target
	survey  cluster.Reply

	// mu guards record and serial.
	mu     sync.Mutex
	record Record
	serial int
	// isUnreachable is set while requests fail, so that an outage is reported once.
	isUnreachable atomic.Bool
}

// A target is a Node with its machine.
type target struct {
	node.Summary
	minion   string
	isSilent bool

	preview     Preview
	needsReboot bool
	forecast    node.Forecast
	// wasDone says that an earlier process had finished with it.
	wasDone bool
	// hadFailed says that an earlier process had stopped at its failure.
	hadFailed bool
	// failure is written by the Node's own goroutine.
	failure error
}

// hasNewWork is false for work that has no preview.
func (t *target) hasNewWork() bool { return t.preview.States != nil && t.preview.Changes > 0 }

func (t *target) needsRolling() bool { return t.preview.Changes > 0 || t.needsReboot }

// Run rolls the Nodes, or resumes doing so. The error is the first failure, with how to go on.
func Run(ctx context.Context, opts Options) (Result, error) {
	r := &run{Options: opts}
	if err := r.prepare(ctx); err != nil {
		return Result{}, fmt.Errorf("%w\nNothing was changed", err)
	}
	if err := r.checkRefusals(); err != nil {
		return Result{}, fmt.Errorf("%w\nNothing was changed", err)
	}
	if r.survey.Stored.Version == "" && len(r.pending()) == 0 {
		return r.result(), nil
	}
	err := r.whileLocked(ctx, r.rollAll)
	return r.result(), err
}

func (r *run) rollAll(ctx context.Context) error {
	r.Report(Event{Step: Started, Text: r.describeStart()})
	for len(r.underWay())+len(r.pending()) > 0 {
		batch, err := r.awaitBatch(ctx)
		if err != nil {
			return fmt.Errorf("the roll stopped while it waited for a healthy cluster: %w", err)
		}
		if err := r.rollBatch(ctx, batch); err != nil {
			return err
		}
	}
	return nil
}

func (r *run) describeStart() string {
	left := len(r.underWay()) + len(r.pending())
	if r.survey.Stored.Version != "" {
		return fmt.Sprintf("resuming the roll of %s, with %d of %d Nodes to go", r.record.Started.Format(time.RFC3339), left, len(r.targets))
	}
	return fmt.Sprintf("rolling %d of %d Nodes", left, len(r.targets))
}

func (r *run) selecting(isWanted func(*target, Progress) bool) []*target {
	return slices.DeleteFunc(slices.Clone(r.targets), func(t *target) bool { return !isWanted(t, r.progress(t)) })
}

// pending returns the targets that are still to begin.
func (r *run) pending() []*target {
	return r.selecting(func(t *target, p Progress) bool { return p.Step == "" && t.needsRolling() })
}

func (r *run) underWay() []*target {
	return r.selecting(func(_ *target, p Progress) bool { return p.isUnderWay() })
}

func namesOf(targets []*target) (names []string) {
	for _, t := range targets {
		names = append(names, t.Name)
	}
	return names
}

func minionsOf(targets []*target) (minions []string) {
	for _, t := range targets {
		minions = append(minions, t.minion)
	}
	return minions
}
