package master

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/python"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/ops/roll"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
)

// A stateRun sums up what state.apply has returned.
type stateRun struct {
	changed int
	// unsettled counts the states that have changes, or have not succeeded. A preview's state may fail only
	// because an earlier one has not run, so it counts as one that would change something.
	unsettled int
	failures  []string
}

// readStates fails if no state has run, as when an SLS file does not render.
func readStates(r Return) (run stateRun, err error) {
	states, isMap := r.Value.(python.Map)
	if !isMap {
		return run, whyNotRun("the states", r)
	}
	for key, value := range states.All() {
		state, _ := value.(python.Map)
		if !state.Has("result") {
			return run, errors.New("the states have returned no result that can be read")
		}
		changes, _ := state.Get("changes").(python.Map)
		if len(changes) > 0 {
			run.changed++
		}
		if len(changes) > 0 || state.Get("result") != true {
			run.unsettled++
		}
		if state.Get("result") != true {
			run.failures = append(run.failures, describeFailure(key, state))
		}
	}
	return run, nil
}

// conflict is all that tells Salt's refusal of a second state run from a file that does not render.
var conflict = regexp.MustCompile(`^The function "[\w.]+" is running as PID `)

func whyNotRun(what string, r Return) error {
	if conflict.MatchString(textOf(r.Value)) {
		return roll.ErrBusy
	}
	return fmt.Errorf("%s cannot run: %s", what, textOf(r.Value))
}

func describeFailure(key string, state python.Map) string {
	if parts := strings.Split(key, "_|-"); len(parts) == 4 {
		key = fmt.Sprintf("'%s' (%s.%s)", parts[1], parts[0], parts[3])
	}
	return fmt.Sprintf("the state %s has failed: %s", key, textOf(state.Get("comment")))
}

// readRun fails if any state has, even one that an onfail state has followed: that may have undone the upgrade.
func readRun(r Return) (changes int, err error) {
	const shown = 3
	run, err := readStates(r)
	if err == nil && (r.Retcode != 0 || run.failures != nil) {
		err = errors.New(cmp.Or(strings.Join(run.failures[:min(shown, len(run.failures))], "\n"), "the state run has failed"))
	}
	return run.changed, err
}

// textOf shortens what a minion has returned to a line of a message.
func textOf(value any) string {
	const limit = 400
	var lines []string
	for _, item := range python.AsList(value) {
		text, isText := item.(string)
		if !isText {
			text = string(salt.Encode(item))
		}
		lines = append(lines, text)
	}
	text := []rune(strings.Join(strings.Fields(strings.Join(lines, "; ")), " "))
	if len(text) > limit {
		return string(text[:limit]) + "…"
	}
	return string(text)
}
