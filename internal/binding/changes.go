package binding

import (
	"maps"
	"slices"
	"strings"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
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
func Done(key string, changes engine.Changes) map[string]any {
	objects := map[string]any{}
	for _, change := range changes {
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
func Predicted(changes engine.Changes) map[string]any {
	objects := map[string]any{}
	for _, change := range changes {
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

// DeployChanges returns those of an app or a release. They are never nil.
func DeployChanges(result deploy.Result, isPreview bool) map[string]any {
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
		if undone := DeployChanges(*result.Rollback, false); len(undone) > 0 {
			changes["rollback"] = undone
		}
	}
	if result.Summary != nil {
		changes["release"] = summaryChanges(result.Summary)
	}
	if result.IsRemoved && len(changes) == 0 {
		changes["old"], changes["new"] = "present", "absent"
	}
	return changes
}

// DeployRemarks returns the lines that go with those changes.
func DeployRemarks(call *salt.Call, result deploy.Result) []string {
	remarks := slices.Concat(result.Applied.Remarks(), result.Remarks)
	if terminating := result.Deleted.Terminating(); terminating != "" && (call.DryRun || !Waits(call)) {
		remarks = append(remarks, "Still terminating: "+terminating)
	}
	return slices.DeleteFunc(remarks, func(remark string) bool { return remark == "" })
}

// WithTotals ends the comment of a preview that has changes with their totals.
func WithTotals(call *salt.Call, outcome salt.Outcome, totals engine.Totals) salt.Outcome {
	if call.DryRun && len(outcome.Changes) > 0 {
		outcome.Comment += "\n" + totals.String()
	}
	return outcome
}

// summaryChanges names values, and never shows them.
func summaryChanges(s *deploy.Summary) map[string]any {
	changes := map[string]any{"revision": oldAndNew(s.OldRevision, s.NewRevision)}
	if s.OldChart != s.NewChart {
		changes["chart"] = oldAndNew(s.OldChart, s.NewChart)
	}
	if s.ChangedValues != nil {
		changes["values"] = "changed: " + strings.Join(s.ChangedValues, ", ")
	}
	return changes
}

// oldAndNew gives None for a zero value.
func oldAndNew[T comparable](before, after T) map[string]any {
	sides := map[string]any{"old": nil, "new": nil}
	for side, value := range map[string]T{"old": before, "new": after} {
		if value != *new(T) {
			sides[side] = value
		}
	}
	return sides
}
