package modules

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/python"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/param"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy/deployed"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/diff"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/owner"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
)

// driftStatus is apart from the 1 of an error.
const driftStatus = 2

var (
	exitCode = salt.Flag("exit_code", "Fail the job, with the status 2, if there is a difference.")
	diffApp  = salt.Optional("app", salt.Name,
		"Compare this app with its last good revision or, given a source, as `app_present` would.").RefusingNone()
	diffRelease = salt.Optional("release", salt.Name, "Compare this Helm release with its last good revision.").RefusingNone()
)

var diffFunction = salt.Function{
	Name: "kubernetes.diff",
	Doc: `Return a unified diff of what manifests would change in the cluster, or an empty string.

With an app or a release and no source, it compares with the last good revision, and
lists the fields that people have added by hand. Fields that others own are compared
too. Secrets are hidden, but their changes show.`,
	Example: "salt deployer kubernetes.diff source=salt://shop/manifests namespace=shop exit_code=True",
	Params: salt.List(param.Source, param.Manifest, param.Namespace, param.FieldManager, param.Template,
		param.TemplateContext, param.Saltenv, exitCode),
	Keywords: salt.List(diffApp, diffRelease, param.RemoveManualFields, param.PruneData, param.AllowEmpty, param.TakeOver, param.RestartOnConfig,
		param.SkipHooks, param.IgnoreLabels, param.IgnoreAnnotations, param.IgnoreFields, param.SourceHash,
		param.PluginKeywords, param.TemplateKeywords),
	Effect: salt.ReadOnly,
	Run: func(ctx context.Context, call *salt.Call) (any, error) {
		call.DryRun = true
		text, err := diffText(ctx, call)
		if text != "" && exitCode.Of(call) {
			call.Retcode = driftStatus
		}
		return text, err
	},
}

func diffText(ctx context.Context, call *salt.Call) (string, error) {
	preview := previewManifests
	switch hasSource := param.Source.IsSet(call) || param.Manifest.IsSet(call); {
	case diffRelease.IsSet(call) && (hasSource || diffApp.IsSet(call)):
		return "", salt.Invalid(errors.New("'release' takes neither a source nor 'app'; kubernetes.plan compares with a chart"))
	case diffRelease.IsSet(call):
		return diffStored(ctx, call, deployed.Release, diffRelease.Of(call))
	case diffApp.IsSet(call) && !hasSource:
		return diffStored(ctx, call, deployed.App, diffApp.Of(call))
	case diffApp.IsSet(call):
		preview = previewApp
	}
	changes, err := preview(ctx, call)
	if err != nil {
		return "", err
	}
	return unified(call, changes), nil
}

func unified(call *salt.Call, changes engine.Changes) string {
	for _, remark := range []string{changes.Unvalidated(), changes.Unchecked()} {
		if remark != "" {
			call.Warn(remark)
		}
	}
	var text strings.Builder
	for _, change := range changes {
		if change.Action != engine.Unchanged {
			before, after := change.Sides()
			text.WriteString(diff.Unified(change.Ref.Key(), before, after, &call.Job.Secrets))
		}
	}
	return text.String()
}

// diffStored has a line that starts with # for each thing that a unified diff cannot say.
func diffStored(ctx context.Context, call *salt.Call, kind, name string) (string, error) {
	t := deployed.Target{Kind: kind, ID: deploy.ID{Namespace: cmp.Or(param.Namespace.Of(call), "default"), Name: name}}
	if err := t.Check(); err != nil {
		return "", salt.Invalid(err)
	}
	opts, err := binding.DeployOptions(call, t.ID)
	if err != nil {
		return "", err
	}
	ignore, err := binding.IgnoredPaths(call.Args)
	if err != nil {
		return "", err
	}
	all, history, err := t.Lifecycle(opts).Compare(ctx, ignore)
	var changes engine.Changes
	var notes strings.Builder
	for _, d := range all {
		changes, err = append(changes, d.Change), errors.Join(err, d.Unknown())
		if d.Err != nil {
			fmt.Fprintf(&notes, "# %s cannot be put back: %s\n", d.Ref, strings.ReplaceAll(d.Cause(), "\n", "\n# "))
		}
		for i, field := range d.ManualFieldNames() {
			fmt.Fprintf(&notes, "# %s: %s was added by hand, with %s\n", d.Ref, field, strings.Join(d.ManualFields[i].Owners, " and "))
		}
	}
	if good, latest := history.LastGood().Number, history.Latest().Number; good != latest {
		call.Warn(fmt.Sprintf("this compares with revision %d, since revision %d has not succeeded", good, latest))
	}
	return unified(call, changes) + notes.String(), err
}

func previewManifests(ctx context.Context, call *salt.Call) (changes engine.Changes, err error) {
	opts := engine.Options{Manager: binding.ManagerOf(call), Force: true, Replace: true, FollowsFlux: true}
	opts.RemoveManualFields = param.RemoveManualFields.Of(call)
	if opts.Ignore, err = binding.IgnoredPaths(call.Args); err != nil {
		return nil, err
	}
	opts.Admit = func(live object.Object, _ *engine.Handling) error {
		if name := owner.AppOf(live); name != "" {
			call.Warn(fmt.Sprintf("the app %s has some of these objects; give 'app' to see all that it would change",
				name))
		}
		return nil
	}
	run, err := binding.NewRun(ctx, call, binding.SourceForCluster(ctx, call, param.Saltenv.Of(call)), opts)
	if err != nil {
		return nil, err
	}
	if len(run.Objects) == 0 {
		return nil, errors.New("the manifests hold no objects, so there is nothing to compare")
	}
	return run.Apply(ctx, run.Objects, run.Options)
}

func previewApp(ctx context.Context, call *salt.Call) (changes engine.Changes, err error) {
	params := salt.List(param.AppName, param.DeployParams, param.DeployKeywords.Without(param.ApprovedPlan))
	call.Args, err = call.With(params, python.Map{
		param.AppName.Given(diffApp.Of(call)), param.AppNamespace.Given(cmp.Or(param.Namespace.Of(call), "default")),
		param.AppWait.Given(false), param.Replace.Given(true), param.RetryFailed.Given(true),
	})
	if err != nil {
		return nil, err
	}
	result, err := binding.DeployApp(ctx, call, param.Saltenv.Of(call), nil)
	if result.Hooks != nil {
		call.Warn("a deploy would also run these hooks: " + strings.Join(result.Hooks, ", "))
	}
	return slices.Concat(result.Applied, result.Deleted), err
}
