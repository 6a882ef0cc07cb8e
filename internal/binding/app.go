package binding

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/manifest"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/param"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy/app"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy/podlogs"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/owner"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry/annotation"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source"
)

const logTag = "salt/kubernetes/log"

// AppID returns the name that a call gives its app.
func AppID(call *salt.Call) deploy.ID {
	return deploy.ID{Namespace: param.AppNamespace.Of(call), Name: param.AppName.Of(call)}
}

// OpenApp connects, and returns the app that a call names.
func OpenApp(call *salt.Call) (app.App, error) { return openApp(call, nil) }

func openApp(call *salt.Call, documents []manifest.Document) (a app.App, err error) {
	if err := AppID(call).Check(); err != nil {
		return a, salt.Invalid(err)
	}
	a.Options, err = DeployOptions(call, AppID(call), engine.DesiredOf(engine.FromDocuments(documents))...)
	if param.HistoryLimit.IsDeclared(call) {
		a.HistoryLimit = max(a.HistoryLimit, 1)
	}
	a.OnLogs = func(lines podlogs.Lines) {
		labelled := make([]string, len(lines.Text))
		for i, line := range lines.Text {
			labelled[i] = fmt.Sprintf("%s, %s | %s", lines.Pod, lines.Container, line)
		}
		data := map[string]any{"pod": lines.Pod.QualifiedName(), "container": lines.Container, "lines": lines.Text}
		call.Progress(logTag, labelled, data)
	}
	return a, err
}

// DeployApp runs a call that has DeployParams.
func DeployApp(ctx context.Context, call *salt.Call, env string, hook BeforeWait) (deploy.Result, error) {
	settings, err := appSettings(call)
	if err != nil {
		return deploy.Result{}, err
	}
	return withCurrentSource(func(listing *source.Listing) (deploy.Result, error) {
		set, err := source.Load(ctx, appSourceRequest(ctx, call, env, listing))
		if err != nil {
			return deploy.Result{}, err
		}
		a, err := openApp(call, set.Documents)
		if err != nil {
			return deploy.Result{}, err
		}
		addSource(call, &a.Options, listing, hook)
		return a.Deploy(ctx, appSource(call, set, settings))
	})
}

// DeployGroup runs a call that has DeployParams, but for Manifest, on each subdirectory of its source.
func DeployGroup(ctx context.Context, call *salt.Call, env string) (results []app.GroupResult, err error) {
	_, err = withCurrentSource(func(listing *source.Listing) (deploy.Result, error) {
		later, err := deployGroup(ctx, call, appSourceRequest(ctx, call, env, listing))
		// What an earlier try has done to an app is reported too.
		for _, each := range later {
			switch i := slices.IndexFunc(results, func(r app.GroupResult) bool { return r.ID == each.ID }); {
			case i < 0:
				results = append(results, each)
			case len(DeployChanges(results[i].Result, false)) == 0:
				results[i] = each
			default:
				results[i].Applied = slices.Concat(results[i].Applied, each.Applied)
				results[i].Deleted = slices.Concat(results[i].Deleted, each.Deleted)
			}
		}
		return deploy.Result{}, err
	})
	return results, err
}

func deployGroup(ctx context.Context, call *salt.Call, from source.Request) ([]app.GroupResult, error) {
	settings, err := appSettings(call)
	if err != nil {
		return nil, err
	}
	directory, isText := param.Source.Of(call).(string)
	if !isText {
		return nil, errors.New("'source' must be one directory")
	}
	var parts []app.Part
	var documents []manifest.Document
	err = source.LoadSubdirectories(ctx, directory, from, func(name string, set source.Set) {
		parts = append(parts, app.Part{Name: name, Source: appSource(call, set, settings)})
		documents = append(documents, set.Documents...)
	})
	if err != nil {
		return nil, err
	}
	group, err := openApp(call, documents)
	if err != nil {
		return nil, err
	}
	if parts == nil && !from.AllowEmpty {
		return nil, errors.New("the source has no subdirectory with manifests, and to deploy it would delete " +
			"all of the group's apps; set allow_empty: true if that is meant")
	}
	addSource(call, &group.Options, from.Listing, nil)
	return group.DeployGroup(ctx, parts)
}

func appSourceRequest(ctx context.Context, call *salt.Call, env string, listing *source.Listing) source.Request {
	request := SourceForCluster(ctx, call, env)
	request.AllowEmpty, request.App, request.Listing = param.AllowEmpty.Of(call), param.AppName.Of(call), listing
	request.Installed = func(name string) (map[string]string, error) {
		a, err := OpenApp(call)
		if err != nil {
			return nil, err
		}
		a.Name = name
		return a.Versions(ctx)
	}
	return request
}

func appSource(call *salt.Call, set source.Set, settings app.Settings) app.Source {
	objects := slices.Clone(set.Hooks)
	for _, document := range set.Documents {
		objects = append(objects, document.Header())
	}
	for _, warning := range annotation.Unfollowed(objects, annotation.Apps) {
		call.Warn(warning)
	}
	return app.Source{
		Documents: set.Documents, Hooks: set.Set, Versions: set.Versions,
		Settings: settings, AllowEmpty: param.AllowEmpty.Of(call),
	}
}

func appSettings(call *salt.Call) (app.Settings, error) {
	if manager := param.AppManager.Of(call); manager != "" && manager != string(owner.Default) {
		call.Warn("'field_manager' is ignored, since an app has a manager of its own")
	}
	ignore, err := IgnoredPaths(call.Args)
	return app.Settings{
		Force: param.ForceConflicts.Of(call), Replace: param.Replace.Of(call), Ignore: ignore,
		NoRestart: !param.RestartOnConfig.Of(call),
	}, err
}
