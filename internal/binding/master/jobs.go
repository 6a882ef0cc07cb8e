// Package master gives a runner what it needs of Salt's master: jobs on minions, and for a roll of Nodes the
// machines and the way to the cluster. It takes no decision about a roll.
package master

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"sync"
	"time"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/python"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
)

// A Job is a call of an execution function on some minions.
type Job struct {
	Target     any
	TargetType string
	Function   string
	Args       []any
	Kwargs     map[string]any
	// ID may be empty.
	ID string
	// Patience is how long a minion may give no sign of life. 0 is no limit.
	Patience time.Duration
}

// On returns a job for minions that are named by ID.
func On(minions []string, function string, kwargs map[string]any) Job {
	return Job{Target: minions, TargetType: "list", Function: function, Kwargs: kwargs, Patience: Patience}
}

// A Return is one minion's answer to a job.
type Return struct {
	Value   any
	Retcode int64
	// Err says that there is none: it is roll.ErrSilent or errLost.
	Err error
}

var (
	errLost       = errors.New("is not running the job, and has sent no result; was it restarted?")
	errMasterDown = errors.New("the master does not take jobs")
)

// Patience is what Salt's own commands have, with their timeout and gather_job_timeout.
const Patience = 15 * time.Second

const (
	// A minion is asked whether it is still at work after firstProbe, and then less and less often.
	firstProbe, longestProbe = 2 * time.Second, 20 * time.Second
	// listening is how long the shim waits for returns at a time, during which it answers no other callback.
	listening = 50 * time.Millisecond
)

// Jobs publishes jobs, and waits for several at once. Callbacks take turns, so none of them waits for a minion.
type Jobs struct {
	call *salt.Call

	mu sync.Mutex
	// returns has those so far of each job that is awaited, by its ID and the minion's.
	returns map[string]map[string]Return
	// arrival is closed, and replaced, when there is a new one.
	arrival chan struct{}
}

// Listen returns Jobs that work until stop is called.
func Listen(ctx context.Context, call *salt.Call) (jobs *Jobs, stop func()) {
	j := &Jobs{call: call, returns: map[string]map[string]Return{}, arrival: make(chan struct{})}
	ctx, cancel := context.WithCancel(ctx)
	var running sync.WaitGroup
	running.Go(func() {
		for ctx.Err() == nil {
			events, err := salt.As[[]any](call.Ask("returns", listening.Seconds()))
			if err != nil { // the bus is down, and a result is then taken from the job cache
				kube.Pause(ctx)
			}
			j.take(events)
		}
	})
	return j, func() { cancel(); running.Wait() }
}

func (j *Jobs) take(events []any) {
	j.mu.Lock()
	defer j.mu.Unlock()
	for _, event := range events {
		data, _ := event.(python.Map)
		if awaited := j.returns[fmt.Sprint(data.Get("jid"))]; awaited != nil {
			awaited[fmt.Sprint(data.Get("id"))] = returnOf(data)
			close(j.arrival)
			j.arrival = make(chan struct{})
		}
	}
}

func returnOf(data python.Map) Return {
	retcode, _ := data.Get("retcode").(int64)
	if retcode == 0 && data.Get("success") == false {
		retcode = 1
	}
	return Return{Value: data.Get("return"), Retcode: retcode}
}

func (j *Jobs) expect(id string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.returns[id] = map[string]Return{}
}

func (j *Jobs) forget(id string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	delete(j.returns, id)
}

func (j *Jobs) returnsOf(id string) (map[string]Return, <-chan struct{}) {
	j.mu.Lock()
	defer j.mu.Unlock()
	return maps.Clone(j.returns[id]), j.arrival
}

// NewID returns one for a job.
func (j *Jobs) NewID() (string, error) { return salt.As[string](j.call.Ask("new_jid")) }

// start returns the job's ID, which the caller must forget, and the minions that the master expects to answer.
func (j *Jobs) start(job Job) (id string, minions []string, err error) {
	if id = job.ID; id == "" {
		if id, err = j.NewID(); err != nil {
			return "", nil, err
		}
	}
	j.expect(id)
	answer, err := j.call.Ask("publish", id, job.Target, job.TargetType, job.Function, append([]any{}, job.Args...), job.Kwargs)
	if err != nil {
		return id, nil, fmt.Errorf("%w: %w", errMasterDown, err)
	}
	minions, err = salt.TextList(answer)
	return id, minions, err
}

// Run returns a Return for each minion that the target matches.
func (j *Jobs) Run(ctx context.Context, job Job) (map[string]Return, error) {
	id, minions, err := j.start(job)
	defer j.forget(id)
	if err != nil {
		return nil, err
	}
	return j.await(ctx, id, minions, job.Patience)
}

// RunOne is Run for a job that is On one minion. Its error includes that of the Return.
func (j *Jobs) RunOne(ctx context.Context, job Job) (Return, error) {
	returns, err := j.Run(ctx, job)
	return only(returns, job.Target.([]string)[0], err)
}

func only(returns map[string]Return, minion string, err error) (Return, error) {
	r, isKnown := returns[minion]
	switch {
	case err != nil:
		return r, err
	case !isKnown:
		return r, fmt.Errorf("the master has no minion '%s'", minion)
	case r.Err != nil:
		return r, fmt.Errorf("the minion '%s' %w", minion, r.Err)
	default:
		return r, nil
	}
}

// Rejoin waits for a job that another process may have published.
func (j *Jobs) Rejoin(ctx context.Context, id, minion string) (Return, error) {
	if cached, isCached := j.cached(id, minion); isCached {
		return cached, nil
	}
	j.expect(id)
	defer j.forget(id)
	returns, err := j.await(ctx, id, []string{minion}, 0)
	return only(returns, minion, err)
}

func (j *Jobs) cached(id, minion string) (Return, bool) {
	data, _ := salt.As[python.Map](j.call.Ask("cached_return", id, minion)) // a cache that fails has nothing
	return returnOf(data), data.Has("return")
}
