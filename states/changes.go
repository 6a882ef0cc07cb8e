package states

import (
	"strings"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/apply"
)

// wording is how each action appears in a state's changes.
var wording = map[apply.Action]struct {
	done         string
	old, planned any
}{
	apply.Create:  {"created", nil, "would create"},
	apply.Update:  {"updated", "present", "would update"},
	apply.Replace: {"replaced", "present", "would replace"},
	apply.Delete:  {"deleted", "present", "absent"},
}

// done returns the changes of a real run, under one key.
func done(key string, report apply.Report) map[string]any {
	objects := map[string]any{}
	for _, change := range report {
		if change.Done && change.Action != apply.Unchanged {
			objects[change.Ref.Key()] = strings.TrimSuffix(wording[change.Action].done+"\n"+change.Diff, "\n")
		}
	}
	if len(objects) == 0 {
		return nil
	}
	return map[string]any{key: objects}
}

// predicted returns the changes of a run in test mode.
func predicted(report apply.Report) map[string]any {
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
