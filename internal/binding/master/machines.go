package master

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/python"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/ops/roll"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
)

// Machines are the roll.Machines of one runner. They use only functions that come with Salt, so a machine
// needs nothing of this package.
type Machines struct {
	Jobs       *Jobs
	Target     any
	TargetType string
	// Grain, if set, holds the name of a minion's Node.
	Grain string

	// The work is States, or else Function with Args and Kwargs, or neither.
	States   []string
	Function string
	Args     []any
	Kwargs   map[string]any
	Checks   []string
	// StateOptions, such as pillar, are for States and Checks.
	StateOptions map[string]any
	// RebootIf, if set, takes the place of rebootScript.
	RebootIf string
}

// rebootScript exits with 0 if a reboot is required, with 1 if not, and otherwise cannot tell.
//
//go:embed reboot_required.sh
var rebootScript string

const bootIDFile = "/proc/sys/kernel/random/boot_id"

// nameGrains are tried, beside the minion's ID, for the name of a Node.
var nameGrains = []string{"nodename", "fqdn", "host"}

// Find asks for the grains and the boot ID.
func (m Machines) Find(ctx context.Context) (machines []roll.Machine, err error) {
	if unknown, err := salt.As[[]any](m.Jobs.call.Ask("unknown_minions", m.Target, m.TargetType)); len(unknown) > 0 || err != nil {
		return nil, cmp.Or(err, fmt.Errorf("the target lists minions that the master does not have: %s", textOf(unknown)))
	}
	grains := append([]string{"machine_id"}, nameGrains...)
	if m.Grain != "" {
		grains = []string{m.Grain}
	}
	returns, err := m.Jobs.Run(ctx, Job{
		Target: m.Target, TargetType: m.TargetType, Function: "grains.item", Patience: Patience,
		Args: python.List(grains, func(name string) string { return name }),
	})
	if err != nil || len(returns) == 0 {
		return nil, cmp.Or(err, fmt.Errorf("no minion matches '%v'", m.Target))
	}
	minions := slices.Sorted(maps.Keys(returns))
	answering := slices.DeleteFunc(slices.Clone(minions), func(minion string) bool { return returns[minion].Err != nil })
	var bootIDs map[string]Return
	if len(answering) > 0 {
		bootIDs, err = m.Jobs.Run(ctx, bootIDJob(answering))
	}
	for _, minion := range minions {
		machines = append(machines, m.machineOf(minion, returns[minion], bootIDs[minion]))
	}
	return machines, err
}

func (m Machines) machineOf(minion string, grains, bootID Return) roll.Machine {
	values, _ := grains.Value.(python.Map)
	text := func(grain string) string { value, _ := salt.Text(values.Get(grain)); return value }
	machine := roll.Machine{
		Minion: minion, IsSilent: grains.Err != nil, MachineID: text("machine_id"), BootID: bootIDIn(bootID),
		IsNamed: m.Grain != "", Names: []string{text(m.Grain)},
	}
	if !machine.IsNamed {
		machine.Names = []string{minion}
		for _, grain := range nameGrains {
			if !slices.Contains(machine.Names, text(grain)) {
				machine.Names = append(machine.Names, text(grain))
			}
		}
	}
	machine.Names = slices.DeleteFunc(machine.Names, func(name string) bool { return name == "" })
	return machine
}

func bootIDJob(minions []string) Job {
	return On(minions, "file.read", map[string]any{"path": bootIDFile})
}

// bootIDIn is empty for a machine that has no such file.
func bootIDIn(r Return) string {
	if text, isText := r.Value.(string); isText && r.Retcode == 0 {
		return strings.TrimSpace(text)
	}
	return ""
}

// BootID takes a master that is down for a silent minion, since the caller waits for either.
func (m Machines) BootID(ctx context.Context, minion string) (string, error) {
	const brief = 5 * time.Second
	limited, cancel := context.WithTimeoutCause(ctx, brief, roll.ErrSilent)
	defer cancel()
	r, err := m.Jobs.RunOne(limited, bootIDJob([]string{minion}))
	if isOutage(err) {
		err = fmt.Errorf("the minion '%s' %w", minion, roll.ErrSilent)
	}
	return bootIDIn(r), err
}

func isOutage(err error) bool {
	return errors.Is(err, roll.ErrSilent) || errors.Is(err, errLost) || errors.Is(err, errMasterDown)
}

// stateJob sets test and queue, which a minion's config may have too.
func (m Machines) stateJob(minions []string, function string, states []string, isTest bool) Job {
	kwargs := map[string]any{"mods": strings.Join(states, ","), "test": isTest, "queue": false}
	maps.Copy(kwargs, m.StateOptions)
	return On(minions, function, kwargs)
}

// Preview also makes sure that the function and the check exist, so that no Node is drained for a typo.
func (m Machines) Preview(ctx context.Context, minions []string) (map[string]roll.Preview, error) {
	previews := map[string]roll.Preview{}
	ask := func(job Job, read func(Return, *roll.Preview) error) error {
		returns, err := m.Jobs.Run(ctx, job)
		for _, minion := range minions {
			preview := previews[minion]
			r, failure := only(returns, minion, err)
			if failure == nil {
				if failure = read(r, &preview); failure != nil {
					failure = fmt.Errorf("on the minion '%s', %w", minion, failure)
				}
			}
			preview.Err = cmp.Or(preview.Err, failure)
			previews[minion] = preview
		}
		return err
	}
	var err error
	if m.States != nil {
		err = ask(m.stateJob(minions, "state.apply", m.States, true), readPreview)
	} else if m.Function != "" {
		job := On(minions, "sys.list_functions", nil)
		job.Args = []any{m.Function}
		err = ask(job, m.readFunctions)
	}
	if err == nil && m.Checks != nil {
		err = ask(m.stateJob(minions, "state.show_sls", m.Checks, true), readCheck)
	}
	return previews, err
}

func readPreview(r Return, preview *roll.Preview) error {
	run, err := readStates(r)
	preview.States, preview.Changes = r.Value, run.unsettled
	return err
}

func (m Machines) readFunctions(r Return, preview *roll.Preview) error {
	if preview.Changes = 1; !slices.Contains(python.AsList(r.Value), any(m.Function)) {
		return fmt.Errorf("the function %s is not available", m.Function)
	}
	return nil
}

func readCheck(r Return, _ *roll.Preview) error {
	if states, isMap := r.Value.(python.Map); !isMap {
		return whyNotRun("the check", r)
	} else if len(states) == 0 {
		return errors.New("the check has no states, so it could never fail")
	}
	return nil
}

// NeedReboot runs a shell command.
func (m Machines) NeedReboot(ctx context.Context, minions []string) (map[string]bool, error) {
	kwargs := map[string]any{"cmd": m.RebootIf, "python_shell": true, "ignore_retcode": true}
	if m.RebootIf == "" {
		kwargs["cmd"], kwargs["shell"], kwargs["output_loglevel"] = rebootScript, "/bin/sh", "quiet"
	}
	returns, err := m.Jobs.Run(ctx, On(minions, "cmd.run_all", kwargs))
	needs, faults := map[string]bool{}, []error{}
	for i := 0; i < len(minions) && err == nil; i++ {
		r, failure := only(returns, minions[i], nil)
		result, _ := r.Value.(python.Map)
		if status := result.Get("retcode"); failure == nil && status != int64(0) && status != int64(1) {
			failure = fmt.Errorf("the minion '%s' cannot tell whether it needs a reboot: %s", minions[i], commandFailure(r))
		}
		needs[minions[i]], faults = result.Get("retcode") == int64(0), append(faults, failure)
	}
	return needs, cmp.Or(err, errors.Join(faults...))
}

func commandFailure(r Return) string {
	result, isMap := r.Value.(python.Map)
	if !isMap {
		return textOf(r.Value)
	}
	return cmp.Or(textOf(result.Get("stderr")), fmt.Sprintf("the command's exit status is %v", result.Get("retcode")))
}

// NewJob returns one of Salt's job IDs.
func (m Machines) NewJob() (string, error) { return m.Jobs.NewID() }

// Apply outlasts any silence, since an upgrade may well stop the minion or its network for a while.
func (m Machines) Apply(ctx context.Context, minion, id string) (changes int, err error) {
	job := m.stateJob([]string{minion}, "state.apply", m.States, false)
	if m.States == nil {
		job = On([]string{minion}, m.Function, m.Kwargs)
		job.Args = m.Args
	}
	job.ID, job.Patience = id, 0
	r, err := m.Jobs.RunOne(ctx, job)
	return m.readWork(id, r, err)
}

// Rejoin asks the minion, and the master's job cache.
func (m Machines) Rejoin(ctx context.Context, minion, id string) (changes int, isKnown bool, err error) {
	r, err := m.Jobs.Rejoin(ctx, id, minion)
	if errors.Is(err, errLost) {
		return 0, false, nil
	}
	changes, err = m.readWork(id, r, err)
	return changes, true, err
}

func (m Machines) readWork(id string, r Return, err error) (changes int, _ error) {
	switch {
	case err != nil:
		return 0, fmt.Errorf("job %s: %w", id, err)
	case m.States != nil:
		changes, err = readRun(r)
	case r.Retcode != 0 || r.Value == false:
		err = fmt.Errorf("%s has failed: %s", m.Function, cmp.Or(textOf(r.Value), fmt.Sprint("its retcode is ", r.Retcode)))
	default:
		changes = 1
	}
	if err != nil {
		err = fmt.Errorf("%w\n`salt-run jobs.lookup_jid %s` shows all that the minion returned", err, id)
	}
	return changes, err
}

// Reboot takes a command that was killed, or has not answered, for one that has worked.
func (m Machines) Reboot(ctx context.Context, minion string) error {
	const killed = 128
	limited, cancel := context.WithTimeoutCause(ctx, time.Minute, roll.ErrSilent)
	defer cancel()
	switch r, err := m.Jobs.RunOne(limited, On([]string{minion}, "system.reboot", nil)); {
	case errors.Is(err, roll.ErrSilent) || errors.Is(err, errLost):
		return nil
	case err == nil && r.Retcode > 0 && r.Retcode < killed:
		return fmt.Errorf("system.reboot has failed: %s", textOf(r.Value))
	default:
		return err
	}
}

// Check applies the user's states.
func (m Machines) Check(ctx context.Context, minion string) error {
	r, err := m.Jobs.RunOne(ctx, m.stateJob([]string{minion}, "state.apply", m.Checks, false))
	if err == nil {
		_, err = readRun(r)
	}
	return err
}
