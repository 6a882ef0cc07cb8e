package modules

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/duration"
	"k8s.io/client-go/util/workqueue"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/python"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/connection"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/master"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy/deployed"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/redact"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/status/wait"
)

var (
	overviewNamespace = appsNamespace.WithHelp("Only those of this namespace; by default, those of all.")
	overviewExitCode  = exitCode.WithHelp("Fail the job, with the status 2, if a row is not ok.")
	allClusters       = salt.Flag("all_clusters", "Look at each cluster that the minion has, and name it in the rows.")
)

var overviewFunction = salt.Function{
	Name: "kubernetes.overview",
	Doc: `Return a row for each app and Helm release: how it was deployed, its health and its drift.

Each is {namespace, name, kind, revision, outcome, age, deployed_by, health, drift,
suspended, ok, remark}, in which drift counts objects. It needs no source.`,
	Example:   "salt deployer kubernetes.overview namespace=shop --out=table",
	Params:    salt.List(overviewNamespace),
	Keywords:  salt.List(overviewExitCode, allClusters, ownHealthChecks),
	Effect:    salt.ReadOnly,
	Redaction: salt.ByField,
	Run: func(ctx context.Context, call *salt.Call) (any, error) {
		list := overviewOfCluster
		if allClusters.Of(call) {
			list = overviewOfAllClusters
		}
		rows, err := list(ctx, call)
		return finishOverview(call, rows), err
	},
}

func finishOverview(call *salt.Call, rows []python.Map) []any {
	if overviewExitCode.Of(call) && slices.ContainsFunc(rows, func(row python.Map) bool { return row.Get("ok") != true }) {
		call.Retcode = driftStatus
	}
	return python.List(rows, func(row python.Map) python.Map { return row })
}

// An overviewRow has every column in every row, or the columns of Salt's table would shift.
type overviewRow struct {
	deployed.Target
	revision, drift          any
	outcome, age, by, health string
	isSuspended, isOK        bool
	remarks                  []string
}

func (r overviewRow) columns() python.Map {
	return python.Dict(
		"namespace", r.Namespace, "name", r.Name, "kind", r.Kind, "revision", r.revision, "outcome", r.outcome,
		"age", r.age, "deployed_by", r.by, "health", cmp.Or(r.health, "unknown"), "drift", r.drift,
		"suspended", r.isSuspended, "ok", r.isOK, "remark", redact.Message(strings.Join(r.remarks, "; ")),
	)
}

// failedRow stands for what could not be looked at.
func failedRow(reason string) python.Map { return overviewRow{remarks: []string{reason}}.columns() }

func overviewOfCluster(ctx context.Context, call *salt.Call) (rows []python.Map, err error) {
	opts, err := binding.DeployOptions(call, deploy.ID{})
	if err != nil {
		return nil, err
	}
	targets, err := deployed.List(ctx, opts.Client, overviewNamespace.Of(call))
	// A misspelt namespace must not pass for one in which all is well. Of several clusters, some may well lack it.
	if namespace := overviewNamespace.Of(call); err == nil && targets == nil && namespace != "" && !allClusters.Of(call) {
		if _, err := opts.Client.Require(ctx, kube.Namespaces, kube.Namespaces.Ref("", namespace)); errors.Is(err, kube.ErrAbsent) {
			return nil, err
		}
	}
	rows = make([]python.Map, len(targets))
	workqueue.ParallelizeUntil(ctx, 8, len(targets), func(i int) {
		report, err := targets[i].Lifecycle(opts).Inspect(ctx, nil)
		if !errors.Is(err, kube.ErrAbsent) || report.Latest.Number != 0 {
			rows[i] = rowOf(opts.Client, targets[i], report, err).columns()
		}
	})
	return slices.DeleteFunc(rows, func(row python.Map) bool { return row == nil }), cmp.Or(err, ctx.Err())
}

func rowOf(c *kube.Client, t deployed.Target, report deploy.Report, err error) overviewRow {
	row, latest := overviewRow{Target: t, isSuspended: report.Suspension != nil}, report.Latest
	if latest.Number != 0 {
		row.revision, row.outcome = latest.Number, string(latest.Outcome)
		row.age, row.by = duration.HumanDuration(c.Since(latest.Time)), cmp.Or(latest.Who(), "helm")
	}
	switch err = cmp.Or(err, report.Unknown()); {
	case err != nil:
		row.remarks = append(row.remarks, strings.ReplaceAll(err.Error(), "\n", "; "))
	case report.IsRemoving:
		row.outcome = "partly deleted"
	case report.IsUnderWay && (latest.Outcome == deploy.Deploying || report.IsPendingWithoutLease):
		row.outcome, row.isOK = string(deploy.Deploying), true
	case report.IsUnderWay && latest.Outcome != deploy.Succeeded:
	default:
		if latest.Outcome == deploy.Deploying {
			row.outcome = string(deploy.Interrupted)
		}
		row.health, row.drift = string(report.Health()), len(report.Drifted())
		row.isOK = latest.Outcome == deploy.Succeeded && report.Unready == nil && row.drift == 0
		row.remarks = append(row.remarks, troubleIn(report)...)
	}
	if row.isSuspended {
		row.remarks = append(row.remarks, "suspended "+report.Suspension.String())
	}
	return row
}

// troubleIn names the first object that is not ready, and the first that has drifted. Salt's table shows 50 characters.
func troubleIn(report deploy.Report) (remarks []string) {
	if report.Unready != nil {
		ref, words := report.Unready[0].Ref, "is not ready"
		if report.Unready[0].State == wait.Absent {
			words = "is missing"
		}
		remarks = append(remarks, fmt.Sprintf("%s %s %s", ref.Kind, ref.Name, words))
	}
	if drifted := report.Drifted(); len(drifted) > 0 && (remarks == nil || drifted[0].Ref != report.Unready[0].Ref) {
		remarks = append(remarks, fmt.Sprintf("%s %s has drifted", drifted[0].Ref.Kind, drifted[0].Ref.Name))
	}
	return remarks
}

func overviewOfAllClusters(ctx context.Context, call *salt.Call) (all []python.Map, err error) {
	if connection.NamesCluster(call) {
		return nil, salt.Invalid(errors.New("'all_clusters' cannot go with an argument that chooses one"))
	}
	aliases, err := connection.Configured(call)
	given := call.Args
	for _, alias := range aliases {
		var rows []python.Map
		var failure error
		if call.Args, failure = given.With(salt.List(connection.Alias), python.Map{connection.Alias.Given(alias)}); failure == nil {
			rows, failure = overviewOfCluster(ctx, call)
		}
		if failure != nil {
			rows = []python.Map{failedRow(failure.Error())}
		}
		for _, row := range rows {
			all = append(all, append(python.Dict("cluster", alias), row...))
		}
	}
	return all, err
}

var (
	runnerTarget     = salt.Optional("tgt", salt.Any, "The minions to ask.").WithDefault("*").RefusingNone()
	runnerTargetType = salt.Optional("tgt_type", salt.OneOf(
		"glob", "pcre", "list", "grain", "grain_pcre", "pillar", "pillar_pcre", "nodegroup", "range", "compound", "ipcidr",
	), "How to read `tgt`, as for any job.").WithDefault("glob")
	runnerTimeout = salt.Optional("timeout", salt.Count, "Seconds after which a minion that is not running the job counts as not answering.")
)

var overviewRunner = salt.Function{
	Loader: salt.Runners,
	Name:   "kubernetes.overview",
	Doc: `Join the rows of kubernetes.overview from some minions, and from all of their clusters.

Returns {rows}, each also with its minion and its cluster. A minion or a cluster that
does not answer has a row that says so, and that is not ok.`,
	Example:   "salt-run kubernetes.overview 'deployer*' exit_code=True --out=table",
	Params:    salt.List(runnerTarget, runnerTargetType),
	Keywords:  salt.List(overviewNamespace.RefusingNone(), overviewExitCode, runnerTimeout),
	Effect:    salt.ReadOnly,
	Redaction: salt.ByField,
	Run: func(ctx context.Context, call *salt.Call) (any, error) {
		arguments := map[string]any{allClusters.Name: true}
		if overviewNamespace.IsSet(call) {
			arguments[overviewNamespace.Name] = overviewNamespace.Of(call)
		}
		jobs, stop := master.Listen(ctx, call)
		defer stop()
		answers, err := jobs.Run(ctx, master.Job{
			Target: runnerTarget.Of(call), TargetType: runnerTargetType.Of(call), Function: overviewFunction.Name,
			Kwargs: arguments, Patience: cmp.Or(time.Duration(runnerTimeout.Of(call))*time.Second, master.Patience),
		})
		if err == nil && len(answers) == 0 {
			err = fmt.Errorf("no minion matches '%v'", runnerTarget.Of(call))
		}
		return python.Dict("rows", finishOverview(call, joinOverviews(answers))), err
	},
}

// joinOverviews takes any answer but a list for an error.
func joinOverviews(answers map[string]master.Return) (all []python.Map) {
	for _, minion := range slices.Sorted(maps.Keys(answers)) {
		answer := answers[minion]
		rows, isList := answer.Value.([]any)
		if !isList {
			reason := "the minion did not answer"
			if answer.Err == nil {
				reason = fmt.Sprint(answer.Value)
			}
			rows = []any{append(python.Dict("cluster", ""), failedRow(reason)...)}
		}
		for _, row := range rows {
			columns, _ := row.(python.Map)
			all = append(all, append(python.Dict("minion", minion), columns...))
		}
	}
	return all
}
