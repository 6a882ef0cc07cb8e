// Package jinja renders Salt's Jinja on pongo2, with the very output that Salt
// would give. It knows nothing of Kubernetes, and opens no file.
//
// pongo2 speaks Django's dialect, so no text of a user's reaches it. A template is translated: its ifs and fors become
// pongo2's, and all else becomes numbered Go functions that those call. What is not in the translator's grammar is a
// HandOver, before anything has run.
//
// An operation is done in Go only where Python's result is certain, as for two integers. Otherwise Python is asked for
// that one operation. None has an effect, so a template that fails, or asks too often, can be handed over as well. Every
// error in a template is thus Salt's own.
package jinja

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"
)

// A template past one of these is handed over. They bound the recursion here,
// and lie below the depths at which Python's compiler gives up.
const (
	maxTokens     = 500_000
	maxNesting    = 16
	maxOperations = 100 // in one tag
)

// A template past one of these is refused. If it were handed over, it could hang the job or exhaust its memory.
const (
	maxPasses = 1_000_000
	maxOutput = 64 << 20
	maxHeld   = 256 << 20
	maxTime   = time.Minute
)

// A HandOver says why a template is for Salt's renderer. Nothing has run that must not run again.
type HandOver struct{ Reason string }

func (h HandOver) Error() string { return h.Reason }

// rendererSettings are variables that Salt's renderer reads itself.
var rendererSettings = []string{"opts", "saltenv", "sls", "fileclient", "_pillar_rend", "self"}

// Render returns a template's output. given names the variables that come on top of Salt's own.
func Render(ctx context.Context, text string, given []string, python Python) (output string, err error) {
	defer catch(&err)
	for _, name := range rendererSettings {
		if slices.Contains(given, name) {
			return "", HandOver{fmt.Sprintf("the context has the variable '%s'", name)}
		}
	}
	if strings.Contains(text, "#jinja2:") {
		return "", HandOver{"the file sets Jinja's options with #jinja2:"}
	}
	output, err = newRun(ctx, python).execute(translate(text, given))
	if err == nil && strings.HasSuffix(text, "\n") {
		output += "\n" // Salt's doing, so no -%} strips it
	}
	return output, err
}

// An exit carries an error up through the grammar's and the operators' recursion.
type exit struct{ error }

func catch(err *error) {
	switch thrown := recover().(type) {
	case nil:
	case exit:
		*err = thrown.error
	default:
		panic(thrown)
	}
}

// handOver ends a translation or a run. what names a construct, and never quotes a value.
func handOver(line int, what string) {
	panic(exit{HandOver{fmt.Sprintf("line %d: %s", line, what)}})
}
