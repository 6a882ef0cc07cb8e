package roll

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/ops/node"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/ops/roll/cluster"
)

const (
	workTime, bootTime = 2 * time.Minute, 3 * time.Minute
	// graceTime is how long a Node stays Ready after its machine has gone down.
	graceTime = 40 * time.Second
)

// A simulation is a cluster and its machines, on the clock of synctest. It fails the test if a machine is touched
// while it has Pods, or if more are out of service than the batch allows.
type simulation struct {
	*testing.T
	options Options

	mu          sync.Mutex
	machines    []*fakeMachine
	stored      cluster.Stored
	renewed     time.Time
	kured       string
	unhealthy   string
	ids, serial int
}

// A fakeMachine has the name of its Node and of its minion.
type fakeMachine struct {
	name, zone     string
	isControlPlane bool
	// fault is the step that goes wrong on it.
	fault                         Step
	isUpToDate, isNotReady        bool
	needsReboot, isDrained        bool
	drainTime                     time.Duration
	cordonedBy                    string
	cordoned, wentDown, busyUntil time.Time
	runs, reboots                 int
	// jobs has the time at which each ends.
	jobs map[string]time.Time
}

func simulate(t *testing.T, test func(s *simulation), machines ...fakeMachine) {
	synctest.Test(t, func(t *testing.T) {
		s := &simulation{T: t, options: Options{
			Command: "the command", HasWork: true, HasCheck: true, Reboot: Always, Batch: BatchSize{Amount: 1},
			Timeouts: Timeouts{Drain: time.Minute, Apply: time.Hour, Reboot: 20 * time.Minute, Ready: time.Minute},
		}}
		for _, m := range machines {
			m.jobs = map[string]time.Time{}
			s.machines = append(s.machines, &m)
		}
		test(s)
	})
}

func (s *simulation) machine(name string) *fakeMachine {
	return s.machines[slices.IndexFunc(s.machines, func(m *fakeMachine) bool { return m.name == name })]
}

func (m *fakeMachine) isRebooting() bool {
	return m.reboots > 0 && (time.Since(m.wentDown) < bootTime || m.fault == Reboot)
}

func (m *fakeMachine) bootID() string {
	if m.isRebooting() {
		return m.name + strconv.Itoa(m.reboots-1)
	}
	return m.name + strconv.Itoa(m.reboots)
}

func (m *fakeMachine) health() node.Health {
	h := node.Health{Heartbeat: time.Now().Truncate(10 * time.Second).String(), Summary: node.Summary{
		Name: m.name, BootID: m.bootID(), Zone: m.zone, IsControlPlane: m.isControlPlane, IsCordoned: m.cordonedBy != "",
	}}
	h.Daemons = []node.Daemon{{Name: "agent", IsStatic: m.isControlPlane, Container: m.bootID()}}
	if m.isRebooting() && time.Since(m.wentDown) > graceTime || m.isNotReady && m.reboots == 0 {
		h.WhyDown = "no heartbeat"
	}
	if m.fault == Ready && (m.runs > 0 || m.isControlPlane) {
		h.Daemons[0].Problem = "it crashes"
	}
	return h
}

// A fakeProcess is killed at its killAt'th call: before that has its effect if killAt is odd, and else after.
type fakeProcess struct {
	*simulation
	id            string
	calls, killAt int
	kill          context.CancelCauseFunc
}

var errKilled = errors.New("killed")

func (s *simulation) start(run func(context.Context, Options) (Result, error), killAt int) (Result, error) {
	ctx, kill := context.WithCancelCause(s.Context())
	defer kill(nil)
	id, _ := (&fakeProcess{simulation: s}).NewJob()
	p := &fakeProcess{simulation: s, id: id, killAt: killAt, kill: kill}
	opts := s.options
	opts.Machines, opts.Process, opts.Cluster = p, p, p.serve
	opts.Report = func(Event) {}
	return run(ctx, opts)
}

func (s *simulation) run() (Result, error) { return s.start(Run, 0) }

func (p *fakeProcess) call(effect func() error) (err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.calls += 2; p.killAt == 0 || p.calls <= p.killAt {
		err = effect()
	}
	if p.killAt != 0 && p.calls >= p.killAt {
		p.kill(errKilled)
		return errKilled
	}
	return err
}

func (p *fakeProcess) ID() string { return p.id }

func (p *fakeProcess) IsRunning(string) (isRunning, isKnown bool) { return false, false }

func (p *fakeProcess) NewJob() (string, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.ids++
	return strconv.Itoa(p.ids), nil
}

func (p *fakeProcess) Find(context.Context) (found []Machine, err error) {
	err = p.call(func() error {
		for _, m := range p.machines {
			if !strings.HasPrefix(m.name, "other") {
				found = append(found, Machine{Minion: m.name, Names: []string{m.name}, IsSilent: m.isRebooting()})
			}
		}
		return nil
	})
	return found, err
}

func (p *fakeProcess) Preview(_ context.Context, minions []string) (map[string]Preview, error) {
	previews := map[string]Preview{}
	return previews, p.call(func() error {
		for _, name := range minions {
			previews[name] = Preview{States: "states", Changes: map[bool]int{false: 1}[p.machine(name).isUpToDate]}
			if err := p.machine(name).whyBusy(); err != nil {
				previews[name] = Preview{Err: err}
			}
		}
		return nil
	})
}

func (p *fakeProcess) NeedReboot(_ context.Context, minions []string) (map[string]bool, error) {
	needs := map[string]bool{}
	return needs, p.call(func() error {
		for _, name := range minions {
			needs[name] = p.machine(name).needsReboot
		}
		return nil
	})
}

func (s *simulation) touch(m *fakeMachine) {
	out := slices.DeleteFunc(slices.Clone(s.machines), func(m *fakeMachine) bool {
		return !strings.HasPrefix(m.cordonedBy, "roll") && !m.health().IsDown()
	})
	if !m.isDrained || m.cordonedBy == "" || len(out) > s.options.Batch.Amount && !m.isNotReady || s.kured != cluster.Name {
		s.Errorf("%+v is touched with %d out of service, and kured's lock held by %q", m, len(out), s.kured)
	}
}

func (p *fakeProcess) Apply(ctx context.Context, minion, job string) (changes int, err error) {
	if err := p.call(func() error {
		m := p.machine(minion)
		if err := m.whyBusy(); err != nil {
			return err
		}
		p.touch(m)
		m.runs++
		m.jobs[job], m.isUpToDate = time.Now().Add(workTime), m.fault != Apply
		return nil
	}); err != nil {
		return 0, err
	}
	changes, _, err = p.Rejoin(ctx, minion, job)
	return changes, err
}

func (p *fakeProcess) Rejoin(ctx context.Context, minion, job string) (changes int, isKnown bool, err error) {
	m := p.machine(minion)
	end, isKnown := m.jobs[job]
	if isKnown && !pause(ctx, time.Until(end)) {
		return 0, true, context.Cause(ctx)
	}
	return map[bool]int{true: 1}[isKnown], isKnown, p.call(func() error {
		return map[bool]error{false: errors.New("apply went wrong")}[m.isUpToDate || !isKnown]
	})
}

func (m *fakeMachine) whyBusy() error {
	return map[bool]error{true: ErrBusy}[time.Now().Before(m.busyUntil)]
}

func (m *fakeMachine) failureAt(step Step) error {
	return map[bool]error{true: fmt.Errorf("%s went wrong", step)}[m.fault == step]
}

func (p *fakeProcess) Reboot(_ context.Context, minion string) error {
	return p.call(func() error {
		m := p.machine(minion)
		p.touch(m)
		for _, end := range m.jobs {
			if time.Now().Before(end) {
				p.Errorf("%s is rebooted during its upgrade", minion)
			}
		}
		m.reboots++
		m.wentDown, m.needsReboot = time.Now(), false
		return nil
	})
}

func (p *fakeProcess) BootID(ctx context.Context, minion string) (id string, err error) {
	err = p.call(func() error {
		id = p.machine(minion).bootID()
		return map[bool]error{true: ErrSilent}[p.machine(minion).isRebooting()]
	})
	if errors.Is(err, ErrSilent) {
		pause(ctx, 30*time.Second)
	}
	return id, err
}

func (p *fakeProcess) Check(_ context.Context, minion string) error {
	return p.call(func() error { return cmp.Or(p.machine(minion).whyBusy(), p.machine(minion).failureAt(Check)) })
}

func (p *fakeProcess) serve(ctx context.Context, request cluster.Request) (reply cluster.Reply) {
	if err := p.call(func() error { reply = p.replyTo(request); return nil }); err != nil {
		return cluster.Reply{Error: err.Error()}
	}
	if reply.IsOutage {
		pause(ctx, 15*time.Second)
	}
	return reply
}

func (s *simulation) replyTo(r cluster.Request) (reply cluster.Reply) {
	isRead := slices.Contains([]cluster.Operation{cluster.Survey, cluster.Predict, cluster.Inspect, cluster.CountPods}, r.Operation)
	switch {
	case s.options.Via != "" && s.machine(s.options.Via).isRebooting():
		return cluster.Reply{Error: "via does not answer", IsOutage: true}
	case r.Operation == cluster.Claim && r.Version == s.stored.Version:
		s.stored.Holder, s.serial = r.Holder, 0
	case !isRead && r.Holder != s.stored.Holder:
		return cluster.Reply{IsLockLost: true}
	}
	s.onLocks(r, &reply)
	reply.Health, reply.Workloads = map[string]node.Health{}, map[string][]node.Workload{}
	for _, name := range r.Nodes {
		s.onNode(s.machine(name), r, &reply)
	}
	for _, w := range r.Workloads {
		if s.machine(w.Name).fault == Workloads {
			reply.Pending = "a Pod is missing"
		}
	}
	return reply
}

func (s *simulation) onLocks(r cluster.Request, reply *cluster.Reply) {
	switch r.Operation {
	case cluster.Survey:
		for _, m := range s.machines {
			reply.Nodes = append(reply.Nodes, m.health().Summary)
		}
		reply.Stored, reply.Unhealthy, reply.Kured = s.stored, s.unhealthy, strings.TrimPrefix(s.kured, cluster.Name)
		reply.Stored.Age = time.Since(s.renewed)
	case cluster.Claim, cluster.Save, cluster.Unlock:
		s.ids++
		if s.stored.Version, s.renewed = strconv.Itoa(s.ids), time.Now(); r.Serial > s.serial {
			s.stored.Record, s.serial = r.Record, r.Serial
		}
		if r.Operation == cluster.Unlock {
			s.stored.Holder = ""
		}
	case cluster.LockKured:
		s.kured = cmp.Or(s.kured, cluster.Name)
	case cluster.UnlockKured, cluster.Finish:
		if s.kured = strings.TrimPrefix(s.kured, cluster.Name); r.Operation == cluster.Finish {
			s.stored = cluster.Stored{}
		}
	default:
	}
}

func (s *simulation) onNode(m *fakeMachine, r cluster.Request, reply *cluster.Reply) {
	switch r.Operation {
	case cluster.Cordon, cluster.Drain:
		if m.cordonedBy == "" {
			m.cordonedBy, m.cordoned = "roll "+r.Roll, time.Now()
		}
		reply.Workloads[m.name] = []node.Workload{{Name: m.name}}
		if r.Operation == cluster.Drain {
			m.isDrained = m.fault != Drain && time.Since(m.cordoned) >= m.drainTime
			reply.Pending = map[bool]string{false: "a Pod remains"}[m.isDrained]
		}
	case cluster.Uncordon:
		if m.isRebooting() {
			s.Errorf("%s is uncordoned while it reboots", m.name)
		}
		if m.cordonedBy == "roll "+r.Roll {
			m.cordonedBy, m.isDrained = "", false
		}
		reply.Nodes = append(reply.Nodes, m.health().Summary)
	default:
		reply.Health[m.name] = m.health()
	}
}
