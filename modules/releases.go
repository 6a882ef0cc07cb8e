package modules

import (
	"context"
	"errors"
	"time"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/python"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/param"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy/release"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/redact"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
)

var releasesNamespace = appsNamespace.WithHelp("The namespace to look in; by default all.")

var listReleases = salt.Function{
	Name: "kubernetes.helm_releases",
	Doc: `List Helm releases, whoever has installed them.

Each is {name, namespace, revision, status, chart, app_version, updated}.`,
	Example:   "salt deployer kubernetes.helm_releases namespace=shop",
	Params:    salt.List(releasesNamespace),
	Effect:    salt.ReadOnly,
	Redaction: salt.ByField,
	Run: binding.Connected(func(ctx context.Context, call *salt.Call, c *kube.Client) (any, error) {
		latest, err := release.List(ctx, c, releasesNamespace.Of(call))
		return python.List(latest, namedRevision), err
	}),
}

var showValues = salt.Flag("show_values", "Show the values, and the chart's notes. Both may hold secrets.")

var showRelease = salt.Function{
	Name: "kubernetes.show_helm_release",
	Doc: `Return the latest revision of a Helm release, or None if there is none.

It has what kubernetes.helm_releases gives, its description, the values that it
was given, which are hidden, and its objects, each as present or missing.`,
	Example:        "salt deployer kubernetes.show_helm_release web namespace=shop",
	Params:         salt.List(param.HelmName, param.HelmNamespace, showValues),
	Effect:         salt.ReadOnly,
	Redaction:      salt.ByField,
	ShowsSecretsIf: showValues,
	Run: binding.With(binding.OpenRelease, func(ctx context.Context, call *salt.Call, r release.Release) (any, error) {
		history, err := r.ReadHistory(ctx)
		if errors.Is(err, release.ErrAbsent) {
			return nil, nil
		} else if err != nil {
			return nil, err
		}
		latest, objects := history.Latest(), map[string]any{}
		found, err := r.Objects(ctx, latest)
		for _, o := range found {
			objects[o.Ref.Key()] = "present"
			if o.Live == nil {
				objects[o.Ref.Key()] = "missing"
			}
		}
		shown := namedRevision(latest).With("description", r.Describe(latest)).With("objects", objects)
		if showValues.Of(call) {
			return shown.With("values", release.ValuesOf(latest)).With("notes", latest.Info.Notes), err
		}
		return shown.With("values", redact.Leaves(release.ValuesOf(latest))), err
	}),
}

var releaseHistory = salt.Function{
	Name: "kubernetes.helm_history",
	Doc: `List the revisions of a Helm release, the oldest first.

Each is {revision, status, chart, app_version, updated, description, minion, user}.`,
	Example:   "salt deployer kubernetes.helm_history web namespace=shop",
	Params:    salt.List(param.HelmName, param.HelmNamespace),
	Effect:    salt.ReadOnly,
	Redaction: salt.ByField,
	Run: binding.With(binding.OpenRelease, func(ctx context.Context, _ *salt.Call, r release.Release) (any, error) {
		history, err := r.ReadHistory(ctx)
		return python.List(history, func(revision *release.Revision) python.Map {
			actor := release.ActorOf(revision)
			return revisionRow(revision).With("description", redact.Message(r.Describe(revision))).
				With("minion", actor.Minion).With("user", actor.User)
		}), err
	}),
}

var helmRevision = appRevision.WithHelp("The revision to return to; by default the last good one before the latest.")

var rollbackRelease = salt.Function{
	Name: "kubernetes.helm_rollback",
	Doc: `Roll a Helm release back: deploy an earlier revision again, as a new revision.

Returns {revision, restores, changes, remarks}. It also frees a release that a
killed run has left pending. The next helm_release_present upgrades to its chart again.`,
	Example: "salt deployer kubernetes.helm_rollback web revision=3 namespace=shop",
	Params:  salt.List(param.HelmName, helmRevision, param.HelmNamespace),
	Keywords: salt.List(param.RollbackKeywords, param.HelmWait, param.CallTimeout, param.FailFast, param.SkipHooks,
		param.HelmHistory, param.HelmTakeOver, param.Replace, param.PruneData, param.HealthChecks),
	Effect: salt.Previewable,
	Run:    binding.With(binding.OpenRelease, runRollback[release.Release]),
}

var testRelease = salt.Function{
	Name: "kubernetes.helm_test",
	Doc: `Run the tests of a Helm release's chart, and return each one's result and log.

Returns {revision, result, tests}. Each test, by its kind and name, is {result, log},
and has a comment if it has failed. The job fails if a test does.`,
	Example:  "salt deployer kubernetes.helm_test web namespace=shop",
	Params:   salt.List(param.HelmName, param.HelmNamespace),
	Keywords: salt.List(param.CallTimeout, param.FailFast),
	Effect:   salt.Previewable,
	Run: binding.With(binding.OpenRelease, func(ctx context.Context, call *salt.Call, r release.Release) (any, error) {
		revision, results, err := r.Test(ctx)
		verdict := func(hasPassed bool) any {
			if call.DryRun {
				return nil
			}
			return hasPassed
		}
		tests := python.Map{}
		for _, each := range results {
			row := python.Dict("result", verdict(each.Err == nil), "log", each.Log)
			if each.Err != nil {
				row, call.Retcode = row.With("comment", each.Err.Error()), 1
			}
			tests = tests.With(each.Name, row)
		}
		return python.Dict("revision", revision, "result", verdict(call.Retcode == 0), "tests", tests), err
	}),
}

func namedRevision(revision *release.Revision) python.Map {
	return append(python.Dict("name", revision.Name, "namespace", revision.Namespace), revisionRow(revision)...)
}

func revisionRow(revision *release.Revision) python.Map {
	return python.Dict(
		"revision", revision.Version, "status", revision.Info.Status.String(),
		"chart", release.ChartOf(revision), "app_version", revision.Chart.AppVersion(),
		"updated", revision.Info.LastDeployed.UTC().Format(time.RFC3339),
	)
}
