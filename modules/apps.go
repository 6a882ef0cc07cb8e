package modules

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"slices"
	"strconv"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/duration"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/python"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/param"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy/app"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/redact"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/ops/workload"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/status/ready"
)

var deployApp = salt.Function{
	Name: "kubernetes.deploy_app",
	Doc: `Deploy manifests as an app: apply them, wait until they are ready, and delete the objects that are no longer in them.

Returns {revision, changes, remarks}. The changes are as in kubernetes.app_present.`,
	Example:  "salt deployer kubernetes.deploy_app shop source=salt://shop/manifests namespace=shop",
	Params:   salt.List(param.AppName, param.DeployParams, param.Saltenv),
	Keywords: param.DeployKeywords,
	Effect:   salt.Previewable,
	Run: func(ctx context.Context, call *salt.Call) (any, error) {
		result, err := binding.DeployApp(ctx, call, param.Saltenv.Of(call), nil)
		return deployReply(call, result), err
	},
}

var deleteApp = salt.Function{
	Name: "kubernetes.delete_app",
	Doc: `Delete an app or, with a filter, some of its objects.

Returns {changes, remarks}. The remarks say what stays, and why.`,
	Example:  "salt deployer kubernetes.delete_app shop namespace=shop filter_kind=Job filter_age=24h+",
	Params:   param.RemovalParams,
	Keywords: salt.List(filterParams, param.MaxDeletions),
	Effect:   salt.Previewable,
	Run: binding.With(binding.OpenApp, func(ctx context.Context, call *salt.Call, a app.App) (any, error) {
		filter, err := readFilter(call)
		if err != nil {
			return nil, err
		}
		result, err := a.Remove(ctx, filter)
		return deployReply(call, result), err
	}),
}

var appRevision = salt.Optional("revision", salt.Count,
	"The revision to return to; by default the last good one whose manifests differ from the latest.")

var rollbackApp = salt.Function{
	Name: "kubernetes.rollback_app",
	Doc: `Roll an app back: deploy the manifests of an earlier revision again, as a new revision.

Returns {revision, restores, changes, remarks}, in which restores is the earlier
revision. The next deploy applies the source again, unless you suspend the app.`,
	Example: "salt deployer kubernetes.rollback_app shop namespace=shop",
	Params:  salt.List(param.AppName, param.AppNamespace, appRevision),
	Keywords: salt.List(param.RollbackKeywords, param.PruneData, param.TakeOver, param.SkipHooks, param.AppWait,
		param.CallTimeout, param.HealthChecks, param.FailFast),
	Effect: salt.Previewable,
	Run:    binding.With(binding.OpenApp, runRollback[app.App]),
}

// revisioned is an app or a release.
type revisioned interface {
	Rollback(ctx context.Context, to deploy.RollbackTarget) (deploy.Result, error)
}

func runRollback[T revisioned](ctx context.Context, call *salt.Call, deployed T) (any, error) {
	if appRevision.IsSet(call) && appRevision.Of(call) == 0 {
		return nil, salt.Invalid(errors.New("revisions count from 1"))
	}
	if param.SuspendReason.IsSet(call) && !param.Suspend.Of(call) {
		return nil, salt.Invalid(errors.New("'reason' is that of a suspension, and needs suspend=True"))
	}
	if param.Undo.IsSet(call) && (appRevision.IsSet(call) || param.Undo.Of(call) == "") {
		return nil, salt.Invalid(errors.New("'undo' must be the description of a deploy, and cannot go with 'revision'"))
	}
	result, err := deployed.Rollback(ctx, deploy.RollbackTarget{Number: int(appRevision.Of(call)), Undo: param.Undo.Of(call)})
	return deployReply(call, result), err
}

var newName = salt.Required("new_name", salt.Name, "The app's new name.")

var renameApp = salt.Function{
	Name: "kubernetes.rename_app",
	Doc: `Give an app, with its objects and its history, another name. No Pod restarts.

If it is interrupted, run it again.`,
	Example:   "salt deployer kubernetes.rename_app shop store namespace=shop",
	Params:    salt.List(param.AppName, newName, param.AppNamespace),
	Effect:    salt.Previewable,
	Redaction: salt.ByField,
	Run: binding.With(binding.OpenApp, func(ctx context.Context, call *salt.Call, a app.App) (any, error) {
		renamed := deploy.ID{Namespace: a.Namespace, Name: newName.Of(call)}
		if err := renamed.Check(); err != nil {
			return nil, salt.Invalid(err)
		}
		return python.Dict("old", a.Name, "new", renamed.Name), a.Rename(ctx, renamed.Name)
	}),
}

func deployReply(call *salt.Call, result deploy.Result) python.Map {
	remarks := texts(binding.DeployRemarks(call, result))
	reply := python.Dict("changes", binding.DeployChanges(result, call.DryRun), "remarks", remarks)
	if call.DryRun {
		reply = reply.With("totals", describeTotals(result.Totals()))
	}
	if result.Restores != 0 {
		reply = append(python.Dict("restores", result.Restores), reply...)
	}
	if result.Summary != nil { // which a preview has not stored
		result.Revision = result.Summary.NewRevision
	}
	if result.Revision != 0 {
		reply = append(python.Dict("revision", result.Revision), reply...)
	}
	return reply
}

// None is refused, since a pillar value that is missing must not widen a deletion.
var (
	filterKind = salt.Optional("filter_kind", salt.TextList, "Only objects of this kind, or of these.").RefusingNone()
	filterName = salt.Optional("filter_name", salt.TextList,
		"Only objects whose name matches this glob, or one of these.").RefusingNone()
	filterAge = salt.Optional("filter_age", salt.Text,
		"Only objects that are older, as in `2h+`, or newer, as in `10m-`.").RefusingNone()

	filterParams = salt.List(filterKind, filterName, filterAge)
)

var ageTest = regexp.MustCompile(`^(?:(\d{1,5})d)?(\d.*)?([+-])$`)

func readFilter(call *salt.Call) (app.Filter, error) {
	f := app.Filter{Kinds: filterKind.Of(call), Names: filterName.Of(call)}
	err := f.Check()
	if filterAge.IsSet(call) && err == nil {
		f.OlderThan, f.NewerThan, err = readAge(filterAge.Of(call))
	}
	if err != nil {
		return f, salt.Invalid(err)
	}
	return f, nil
}

func readAge(text string) (olderThan, newerThan time.Duration, err error) {
	malformed := errors.New("'filter_age' must be a duration and then + for older or - for newer, as in 7d+ or 1h30m-")
	parts := ageTest.FindStringSubmatch(text)
	if parts == nil {
		return 0, 0, malformed
	}
	days, _ := strconv.Atoi(parts[1]) // 0 if there are none
	rest, err := time.ParseDuration(cmp.Or(parts[2], "0"))
	switch age := time.Duration(days)*24*time.Hour + rest; {
	case err != nil || age <= 0:
		return 0, 0, malformed
	case parts[3] == "+":
		return age, 0, nil
	default:
		return 0, age, nil
	}
}

var showApp = salt.Function{
	Name: "kubernetes.show_app",
	Doc: `Return an app's latest revision, and each object with its readiness and its Pods.

The statuses are those of kubernetes.status.`,
	Example:   "salt deployer kubernetes.show_app shop namespace=shop filter_kind=Deployment",
	Params:    salt.List(param.AppName, param.AppNamespace),
	Keywords:  salt.List(filterParams, ownHealthChecks),
	Effect:    salt.ReadOnly,
	Redaction: salt.ByField,
	Run:       binding.With(binding.OpenApp, runShowApp),
}

func runShowApp(ctx context.Context, call *salt.Call, a app.App) (any, error) {
	filter, err := readFilter(call)
	if err != nil {
		return nil, err
	}
	record, err := a.ReadRecord(ctx)
	if err != nil {
		return nil, err
	}
	found, err := a.Objects(ctx, record, filter)
	if err != nil {
		return nil, err
	}
	readiness, err := statusOf(ctx, a.Engine, found, func(live object.Object) (python.Map, error) {
		details := python.Dict("age", duration.HumanDuration(a.Client.Since(live.Created())))
		if !ready.RunsPods(live.Ref()) || live.Ref().GroupKind() == registry.Pod {
			return details, nil
		}
		pods, err := workload.Pods(ctx, a.Client, live)
		if apierrors.IsForbidden(err) {
			call.Warn(err.Error())
			return details, nil
		}
		return details.With("pods", describePods(pods)), err
	})
	return slices.Concat(summarise(app.Listing{ID: a.ID, Record: record}), readiness), err
}

func describePods(pods []object.Object) map[string]any {
	described := map[string]any{}
	for _, pod := range pods {
		state := pod.Text("status", "phase")
		if pod.Terminating() {
			state = "Terminating"
		} else if state == "Running" && !ready.IsTrue(pod, "Ready") {
			state = "Running, not ready"
		}
		described[pod.Ref().Name] = state
	}
	return described
}

func summarise(each app.Listing) python.Map {
	latest := each.Revisions.Latest()
	summary := python.Dict("name", each.Name, "namespace", each.Namespace, "group", each.Group)
	if each.Deleted {
		return summary.With("outcome", "deleted")
	}
	return append(summary, python.Dict(
		"revision", latest.Number, "outcome", string(latest.Outcome),
		"time", latest.Time.Format(time.RFC3339),
	)...)
}

var appHistory = salt.Function{
	Name:      "kubernetes.app_history",
	Doc:       "Return an app's revisions, the oldest first: who deployed each, when, in which job, and how it ended.",
	Example:   "salt deployer kubernetes.app_history shop namespace=shop",
	Params:    salt.List(param.AppName, param.AppNamespace),
	Effect:    salt.ReadOnly,
	Redaction: salt.ByField,
	Run: binding.With(binding.OpenApp, func(ctx context.Context, _ *salt.Call, a app.App) (any, error) {
		record, err := a.ReadRecord(ctx)
		if err != nil {
			return nil, err
		}
		revisions := make([]any, len(record.Revisions))
		for i, r := range record.Revisions {
			var restores any
			if r.Restores != 0 {
				restores = r.Restores
			}
			// Each row has every key, or the columns of Salt's table would shift.
			revisions[i] = python.Dict(
				"revision", r.Number, "outcome", string(r.Outcome), "time", r.Time.Format(time.RFC3339),
				"minion", r.Minion, "user", r.User, "jid", r.Job, "objects", r.Objects, "restores", restores,
				"description", redact.Message(r.Description), "reason", redact.Message(r.Reason),
			)
		}
		return revisions, nil
	}),
}

var appsNamespace = param.Namespace.WithType(salt.Name).
	WithHelp("Only the apps of this namespace; by default, those of all.")

var listApps = salt.Function{
	Name:      "kubernetes.apps",
	Doc:       "List the apps, each with its latest revision and how that ended.",
	Example:   "salt deployer kubernetes.apps namespace=shop",
	Params:    salt.List(appsNamespace, everyNamespace),
	Effect:    salt.ReadOnly,
	Redaction: salt.ByField,
	Run: binding.Connected(func(ctx context.Context, call *salt.Call, c *kube.Client) (any, error) {
		listed, err := app.List(ctx, c, scopeOf(call), call.Warn)
		summaries := []any{}
		for _, each := range listed {
			if !each.Deleted {
				summaries = append(summaries, summarise(each).With("objects", len(each.Members)))
			}
		}
		return summaries, err
	}),
}
