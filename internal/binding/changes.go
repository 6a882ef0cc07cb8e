package binding

import (
	"maps"
	"slices"
	"strings"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy/app"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy/release"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/hook"
)

// wording is how each action appears in a state's changes.
var wording = map[engine.Action]struct {
	done         string
	old, planned any
}{
	engine.Create:  {"created", nil, "would create"},
	engine.Update:  {"updated", "present", "would update"},
	engine.Replace: {"replaced", "present", "would replace"},
	engine.Delete:  {"deleted", "present", "absent"},
}

// Participle says what an action has done to an object.
func Participle(action engine.Action) string { return wording[action].done }

// Done returns the changes of a real run, under one key.
func Done(key string, report engine.Report) map[string]any {
	objects := map[string]any{}
	for _, change := range report {
		if change.Done && change.Action != engine.Unchanged {
			objects[change.Ref.Key()] = strings.TrimSuffix(wording[change.Action].done+"\n"+change.Diff, "\n")
		}
	}
	if len(objects) == 0 {
		return nil
	}
	return map[string]any{key: objects}
}

// Predicted returns the changes of a run in test mode.
func Predicted(report engine.Report) map[string]any {
	objects := map[string]any{}
	for _, change := range report {
		words, changed := wording[change.Action]
		if !changed {
			continue
		}
		prediction := map[string]any{"old": words.old, "new": words.planned}
		if change.Diff != "" {
			prediction["diff"] = change.Diff
		}
		objects[change.Ref.Key()] = prediction
	}
	return objects
}

// AppChanges returns those of an app's result. They are never nil.
func AppChanges(result app.Result, isPreview bool) map[string]any {
	changes, released := map[string]any{}, map[string]any{}
	for _, ref := range result.Released {
		released[ref.Key()] = "released"
		if isPreview {
			changes[ref.Key()] = map[string]any{"old": "present", "new": "would release"}
		}
	}
	if isPreview {
		maps.Copy(changes, Predicted(slices.Concat(result.Applied, result.Deleted)))
	} else {
		maps.Copy(changes, Done("applied", result.Applied))
		maps.Copy(changes, Done("deleted", result.Deleted))
		if len(released) > 0 {
			changes["released"] = released
		}
	}
	if result.Hooks != nil {
		changes["hooks"] = result.Hooks
	}
	if result.Rollback != nil {
		if undone := AppChanges(*result.Rollback, false); len(undone) > 0 {
			changes["rollback"] = undone
		}
	}
	if result.IsRemoved && len(changes) == 0 {
		changes["old"], changes["new"] = "present", "absent"
	}
	return changes
}

// AppRemarks returns the lines that go with an app's changes.
func AppRemarks(call *salt.Call, result app.Result) []string {
	remarks := slices.Concat(result.Applied.Remarks(), result.Remarks)
	if lingering := result.Deleted.Lingering(); lingering != "" && (call.DryRun || !Waits(call)) {
		remarks = append(remarks, "Still terminating: "+lingering)
	}
	return slices.DeleteFunc(remarks, func(remark string) bool { return remark == "" })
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
