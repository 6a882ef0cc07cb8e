package salt

import (
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/redact"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/python"
)

// An Outcome is what a state's handler returns. With an error beside it the
// state fails, and Changes says what was done before that.
type Outcome struct {
	Comment string
	Changes map[string]any
	// Undecided says that a preview cannot tell whether the state would succeed.
	Undecided bool
}

// stateReturn builds the dict that Salt expects of a state. The result is
// derived here, so that no state can claim success for a mere prediction.
func stateReturn(name any, outcome Outcome, dryRun bool, err error, warnings []string, secrets *redact.Secrets) python.Map {
	var result any = true
	switch {
	case err != nil:
		result, outcome.Comment = false, err.Error()
	case dryRun && (len(outcome.Changes) > 0 || outcome.Undecided):
		result = nil
	}
	ret := python.Map{
		{Key: "name", Value: name},
		{Key: "result", Value: result},
		{Key: "comment", Value: secrets.Scrub(outcome.Comment)},
		{Key: "changes", Value: secrets.ScrubValues(outcome.Changes)},
	}
	// Salt puts mod_watch's result in the place of any that has no changes, even a failure.
	if len(outcome.Changes) == 0 && result != true {
		ret = append(ret, python.Entry{Key: "skip_watch", Value: true})
	}
	if len(warnings) > 0 {
		ret = append(ret, python.Entry{Key: "warnings", Value: warnings})
	}
	return ret
}
