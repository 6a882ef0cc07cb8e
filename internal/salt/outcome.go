package salt

import "github.com/salt-k8s-bridge/salt-k8s-bridge/internal/mask"

// An Outcome is what a state's handler returns. With an error beside it the
// state fails, and Changes says what was done before that.
type Outcome struct {
	Comment string
	Changes map[string]any
}

// stateReturn builds the dict that Salt expects of a state. The result is
// derived here, so that no state can claim success for a mere prediction.
func stateReturn(name any, outcome Outcome, dryRun bool, err error, warnings []string, secrets *mask.Secrets) Map {
	var result any = true
	switch {
	case err != nil:
		result, outcome.Comment = false, err.Error()
	case dryRun && len(outcome.Changes) > 0:
		result = nil
	}
	ret := Map{
		{"name", name},
		{"result", result},
		{"comment", secrets.Scrub(outcome.Comment)},
		{"changes", secrets.ScrubValues(outcome.Changes)},
	}
	if len(warnings) > 0 {
		ret = append(ret, Entry{"warnings", warnings})
	}
	return ret
}
