package modules

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/python"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/connection"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/master"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/minion"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/param"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/ops/roll"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/ops/roll/cluster"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/status/ready"
)

var (
	rollTarget = salt.Required("tgt", salt.Any, "The minions whose Nodes to roll.").RefusingNone()
	rollVia    = salt.Optional("via", salt.Name,
		"The minion that talks to the cluster. Without it, the master does.").RefusingNone()
	rollGrain = salt.Optional("grain", salt.Name,
		"A grain that holds each minion's Node. Without it they pair by machine ID, or else by name.").RefusingNone()
	rollBatch = salt.Optional("batch", batchSize,
		"How many Nodes may be out of service, counting those that are not Ready: a number or a percentage.").
		WithDefault(int64(1))

	rollStates   = salt.Optional("sls", stateNames, "The states to apply to each drained machine.").RefusingNone()
	rollFunction = salt.Optional("fun", salt.Name, "Instead of `sls`, an execution function to call.").RefusingNone()
	rollArgs     = salt.Optional("arg", salt.Any, "The arguments of `fun`, as a list.")
	rollKwargs   = salt.Optional("kwarg", salt.Mapping, "The keyword arguments of `fun`.")
	rollCheck    = salt.Optional("check", stateNames,
		"States that must succeed on each machine once its Node is back.").RefusingNone()
	rollPillar    = salt.Optional("pillar", salt.Mapping, "Pillar data for `sls` and `check`.")
	rollSaltenv   = salt.Optional("saltenv", salt.Name, "Their file server environment.").RefusingNone()
	rollPillarenv = salt.Optional("pillarenv", salt.Name, "Their pillar environment.").RefusingNone()

	rollReboot = salt.Optional("reboot", salt.OneOf(string(roll.Never), string(roll.IfRequired), string(roll.Always)),
		"`never`, `if_required` or `always`.").WithDefault(string(roll.IfRequired)).RefusingNone()
	rollRebootIf = salt.Optional("reboot_if", salt.Name,
		"For `if_required`, a shell command that exits with 0 if a reboot is required, and with 1 if not.").RefusingNone()

	drainTimeout  = salt.Optional("drain_timeout", salt.Seconds, "Seconds for a Node's Pods to go.").WithDefault(int64(600))
	applyTimeout  = salt.Optional("apply_timeout", salt.Seconds, "Seconds for `sls` or `fun`.").WithDefault(int64(3600))
	rebootTimeout = salt.Optional("reboot_timeout", salt.Seconds,
		"Seconds for a reboot, and for the cluster or `via` to be back in reach.").WithDefault(int64(1200))
	readyTimeout = salt.Optional("ready_timeout", salt.Seconds,
		"Seconds for each of these waits: for a healthy cluster, for the Node, for its workloads, and for `check`.").WithDefault(int64(600))
)

func batchSize(value any) (roll.BatchSize, error) { return roll.ParseBatchSize(fmt.Sprint(value)) }

// stateNames takes a list, or names with commas between them. No name at all would mean the highstate to Salt.
func stateNames(value any) (names []string, err error) {
	texts, err := salt.TextList(value)
	for name := range strings.SplitSeq(strings.Join(texts, ","), ",") {
		if names = append(names, strings.TrimSpace(name)); err == nil {
			_, err = salt.Name(strings.TrimSpace(name))
		}
	}
	return names, err
}

var rollNodes = salt.Function{
	Loader: salt.Runners,
	Name:   "kubernetes.roll_nodes",
	Doc: `Drain Nodes a few at a time, change and reboot their machines, and bring them back.

The first failure stops it, and leaves that Node cordoned. After a failure or a kill,
the same command resumes. test=True shows the order, the Pods and the states' previews.
A timeout of 0 is no limit.`,
	Example: "salt-run kubernetes.roll_nodes 'worker*' via=k8s-gateway sls=os.upgrade reboot=if_required batch=2",
	Params:  salt.List(rollTarget, runnerTargetType),
	Keywords: salt.List(
		rollVia, rollStates, rollFunction, rollArgs, rollKwargs, rollReboot, rollRebootIf, rollCheck, rollBatch, rollGrain,
		rollPillar, rollSaltenv, rollPillarenv, param.ForceDrain, param.DeleteEmptyDirData, param.GracePeriodSeconds,
		drainTimeout, applyTimeout, rebootTimeout, readyTimeout, connection.Choosers,
	),
	Effect:    salt.Previewable,
	Redaction: salt.ByField,
	Run: withRoll(func(ctx context.Context, call *salt.Call, jobs *master.Jobs, opts roll.Options) (any, error) {
		if err := cmp.Or(checkCallingState(call), checkRollArguments(call)); err != nil {
			return nil, salt.Invalid(err)
		}
		addRollArguments(call, jobs, &opts)
		run := roll.Run
		if call.DryRun {
			run = roll.Predict
		}
		result, err := run(ctx, opts)
		if result.Rows == nil {
			return nil, err
		}
		return rollReply(call, result, err), nil
	}),
}

var abandonRoll = salt.Function{
	Loader: salt.Runners,
	Name:   "kubernetes.abandon_roll",
	Doc: `Give up a roll of Nodes that has stopped, so that another can begin.

It deletes the roll's record and frees kured's lock. Nodes that the roll has not
brought back stay cordoned.`,
	Example:   "salt-run kubernetes.abandon_roll via=k8s-gateway",
	Keywords:  salt.List(rollVia, connection.Choosers),
	Effect:    salt.Previewable,
	Redaction: salt.ByField,
	Run: withRoll(func(ctx context.Context, call *salt.Call, _ *master.Jobs, opts roll.Options) (any, error) {
		opts.Timeouts.Reboot = time.Minute
		command, left, err := roll.Abandon(ctx, opts, call.DryRun)
		comment := map[bool]string{false: "Abandoned: ", true: "This would abandon: "}[call.DryRun] + command
		if command == "" {
			comment = "No roll is unfinished"
		}
		return python.Dict("comment", comment, "left_cordoned", append([]string{}, left...)), err
	}),
}

// withRoll gives a runner the way to the cluster, and a place for progress.
func withRoll(run func(context.Context, *salt.Call, *master.Jobs, roll.Options) (any, error)) salt.Handler {
	return func(ctx context.Context, call *salt.Call) (any, error) {
		cache, err := minion.Of(call).CacheDirectory()
		if err != nil {
			return nil, err
		}
		process, err := master.NewProcess(cache)
		if err != nil {
			return nil, err
		}
		jobs, stop := master.Listen(ctx, call)
		defer func() { stop(); process.End(ctx.Err() == nil) }()
		opts := roll.Options{Process: process, Via: rollVia.Of(call), Cluster: master.Direct(call, connection.Chosen(call))}
		if opts.Via != "" {
			kwargs := connection.Chosen(call)
			kwargs[salt.DryRun.Name] = call.DryRun
			opts.Cluster = master.Via(jobs, opts.Via, kwargs)
		}
		opts.AbandonCommand = "salt-run " + commandOf("kubernetes.abandon_roll", argumentsOf(call, rollVia, connection.Choosers))
		opts.Report = func(e roll.Event) { reportRoll(call, e) }
		return run(ctx, call, jobs, opts)
	}
}

// checkCallingState refuses where Salt may have dropped an argument. The roll would succeed with no work, or
// with that of another environment.
func checkCallingState(call *salt.Call) error {
	names, err := salt.As[[]any](call.Ask("calling_state"))
	has := func(name string) bool { return slices.Contains(names, any(name)) }
	if has(rollSaltenv.Name) || len(names) > 0 && !has(rollStates.Name) && !has(rollKwargs.Name) {
		return errors.New("the state salt.runner does not pass on 'fun' or 'saltenv', so put all arguments of this roll under 'kwarg'")
	}
	return err
}

func checkRollArguments(call *salt.Call) error {
	hasStates, hasFunction := rollStates.IsSet(call), rollFunction.IsSet(call)
	switch policy := roll.RebootPolicy(rollReboot.Of(call)); {
	case hasStates && hasFunction:
		return errors.New("give 'sls' or 'fun', not both")
	case !hasFunction && salt.List(rollArgs, rollKwargs).AnySet(call):
		return errors.New("'arg' and 'kwarg' go with 'fun'")
	case !hasStates && !rollCheck.IsSet(call) && salt.List(rollPillar, rollSaltenv, rollPillarenv).AnySet(call):
		return errors.New("'pillar', 'saltenv' and 'pillarenv' go with 'sls' or 'check'; 'fun' takes them in 'kwarg'")
	case rollRebootIf.IsSet(call) && policy != roll.IfRequired:
		return errors.New("'reboot_if' goes with reboot=if_required")
	case !hasStates && !hasFunction && policy == roll.Never:
		return errors.New("there is nothing to do without 'sls', 'fun' or a reboot")
	default:
		return nil
	}
}

func addRollArguments(call *salt.Call, jobs *master.Jobs, opts *roll.Options) {
	machines := master.Machines{
		Jobs: jobs, Target: rollTarget.Of(call), TargetType: runnerTargetType.Of(call), Grain: rollGrain.Of(call),
		States: rollStates.Of(call), Function: rollFunction.Of(call), Checks: rollCheck.Of(call),
		Kwargs: maps.Collect(rollKwargs.Of(call).All()), RebootIf: rollRebootIf.Of(call),
		StateOptions: maps.Collect(argumentsOf(call, rollPillar, rollSaltenv, rollPillarenv).All()),
	}
	if rollArgs.IsSet(call) {
		machines.Args = python.AsList(rollArgs.Of(call))
	}
	opts.Machines, opts.Reboot, opts.Batch = machines, roll.RebootPolicy(rollReboot.Of(call)), rollBatch.Of(call)
	opts.HasWork, opts.HasCheck = machines.States != nil || machines.Function != "", machines.Checks != nil
	opts.Drain = binding.DrainOptions(call)
	opts.Timeouts = roll.Timeouts{
		Drain: drainTimeout.Of(call), Apply: applyTimeout.Of(call), Reboot: rebootTimeout.Of(call), Ready: readyTimeout.Of(call),
	}
	// All other arguments may change when a roll is resumed.
	shown := argumentsOf(call, rollTarget, runnerTargetType, rollStates, rollFunction, rollSaltenv, rollPillarenv, rollReboot)
	identity, _ := json.Marshal(python.Plain(append(argumentsOf(call, rollArgs, rollKwargs, rollPillar), shown...)))
	opts.Identity, opts.Command = string(identity), commandOf("kubernetes.roll_nodes", shown)
}

// argumentsOf returns those that have a value.
func argumentsOf(call *salt.Call, params ...salt.Listable) (given python.Map) {
	for _, p := range salt.List(params...) {
		if p.IsSet(call) {
			given = given.With(p.Name, p.Of(call))
		}
	}
	return given
}

func commandOf(runner string, arguments python.Map) string {
	words := []string{runner}
	for name, value := range arguments.All() {
		if names, isList := value.([]string); isList {
			value = strings.Join(names, ",")
		}
		if name == rollTarget.Name {
			words = append(words, fmt.Sprintf("'%s'", ready.FormatValue(value)))
		} else if value != runnerTargetType.Default {
			words = append(words, fmt.Sprintf("%s=%v", name, value))
		}
	}
	return strings.Join(words, " ")
}

var rollRequestText = salt.Required("request", salt.Any, "What to do, in JSON.")

var rollRequest = salt.Function{
	Name: master.RequestFunction,
	Doc: `Do one piece of the runner kubernetes.roll_nodes, which calls this on the minion 'via'.

It is not meant to be called by hand, and its request and reply may change with any release.`,
	Example:   `salt deployer kubernetes.roll_request '{"protocol": 1, "operation": "survey"}'`,
	Params:    salt.List(rollRequestText),
	Effect:    salt.Previewable,
	Redaction: salt.ByField,
	Run: binding.Connected(func(ctx context.Context, call *salt.Call, c *kube.Client) (any, error) {
		text, isText := rollRequestText.Of(call).(string)
		if !isText { // Salt's command line has parsed it
			text = string(salt.Encode(rollRequestText.Of(call)))
		}
		var request cluster.Request
		if err := json.Unmarshal([]byte(text), &request); err != nil {
			return nil, salt.Invalid(errors.New("'request' is not one of the runner's"))
		}
		reply := cluster.Serve(ctx, c, request)
		reply.Error = call.Job.Secrets.Scrub(reply.Error)
		answer, err := json.Marshal(reply)
		return string(answer), err
	}),
}
