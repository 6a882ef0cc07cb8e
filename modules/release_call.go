package modules

import (
	"context"
	"slices"
	"strings"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/connection"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/hook"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/lease"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/release"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source"
)

// The parameters that the functions of releases share with their states.
var (
	helmName      = salt.Param{Name: "name", Type: salt.Name, Required: true, Help: "The release's name."}
	helmNamespace = salt.Param{Name: "namespace", Type: salt.Name, Default: "default", None: salt.NoneIsRefused, Help: "The release's namespace."}
	helmChart     = salt.Param{Name: "chart", Type: salt.Name, Required: true,
		Help: "A directory or a `.tgz` archive, by `salt://` address or absolute path; an archive's URL; an `oci://` address; or, with `repo`, a name."}
	createNamespace = salt.Param{Name: "create_namespace", Type: salt.Bool, Default: false, Help: "Make the namespace if it is missing. It is never deleted."}
	helmHistory     = salt.Param{Name: historyLimit.Name, Type: salt.Count, Default: int64(10), Help: "How many revisions to keep; 0 keeps all."}
	helmTakeOver    = salt.Param{Name: takeOver.Name, Type: salt.Bool, Default: false, Help: "Take objects that exist and are not the release's, instead of failing."}
	helmRetry       = salt.Param{Name: retryFailed.Name, Type: salt.Bool, Default: false, Help: "Try a chart and values again that were rolled back."}
	helmWait        = salt.Param{Name: waitFlag.Name, Type: salt.Bool, Default: true, Help: "Wait until the objects are ready or, after an uninstall, gone."}

	// ReleaseParams and ReleaseKeywords are those of a release's deploy.
	ReleaseParams   = []salt.Param{helmName, helmChart, helmNamespace, values, helmWait}
	ReleaseKeywords = slices.Concat(Without(ChartKeywords, values, releaseName), []salt.Param{
		createNamespace, rollbackOnFailure, helmRetry, helmHistory, skipHooks, helmTakeOver, Replace,
		IgnoreLabels, IgnoreAnnotations, IgnoreFields, SourceHash, setTimeout, failFast, Template, TemplateContext,
	}, TemplateKeywords)
	// UninstallParams are those of its removal.
	UninstallParams = []salt.Param{helmName, helmNamespace, helmWait, setTimeout, skipHooks}
)

// OpenRelease connects, and returns the release that a call names.
func OpenRelease(call *salt.Call) (r release.Release, err error) {
	r.Namespace, r.Name = salt.Arg[string](call.Args, helmNamespace), salt.Arg[string](call.Args, helmName)
	if err := r.Check(); err != nil {
		return r, salt.Invalid(err)
	}
	if r.Client, err = connection.Open(call); err != nil {
		return r, err
	}
	r.Engine, r.Waiter = EngineOptions(call), waiter{PlainWait(call), r.Client}
	r.Engine.Replace, r.TakeOver = given[bool](call.Args, Replace), given[bool](call.Args, helmTakeOver)
	r.HistoryLimit, r.SkipHooks = int(given[int64](call.Args, helmHistory)), given[bool](call.Args, skipHooks)
	actor, err := actorOf(call)
	r.Lease = lease.Options{Holder: actor.Holder(), Waiting: waitingFor(call, "release "+r.String())}
	return r, err
}

// NewRelease prepares a call that has ReleaseParams.
func NewRelease(ctx context.Context, call *salt.Call) (r release.Release, request release.Request, err error) {
	if r, err = OpenRelease(call); err != nil {
		return r, request, err
	}
	if r.Engine.Ignore, err = ignoredPaths(call.Args); err != nil {
		return r, request, err
	}
	is := func(p salt.Param) bool { return salt.Arg[bool](call.Args, p) }
	request = release.Request{CreateNamespace: is(createNamespace), SkipCRDs: is(skipCRDs), RollbackOnFailure: is(rollbackOnFailure), RetryFailed: is(helmRetry)}
	request.Chart, request.Values, err = source.LoadChart(ctx, call, salt.Arg[string](call.Args, helmChart), sourceRequest(call.Args, call.Saltenv))
	return r, request, err
}

// ReleaseChanges returns those of a release's result. Values are named, never shown.
func ReleaseChanges(result release.Result, isPreview bool) map[string]any {
	changes := AppChanges(result.Result, isPreview)
	if result.Operation == "" {
		return changes
	}
	revision, chart := map[string]any{"old": nil, "new": nil}, map[string]any{"old": nil, "new": nil}
	for side, each := range map[string]*release.Revision{"old": result.Before, "new": result.After} {
		if each != nil {
			revision[side], chart[side] = each.Version, release.ChartOf(each)
		}
	}
	summary := map[string]any{"revision": revision}
	if chart["old"] != chart["new"] {
		summary["chart"] = chart
	}
	if result.Operation != hook.Install && result.Operation != hook.Delete {
		if changed := release.ChangedValues(result.Before.Config, result.After.Config); changed != nil {
			summary["values"] = "changed: " + strings.Join(changed, ", ")
		}
	}
	changes["release"] = summary
	return changes
}
