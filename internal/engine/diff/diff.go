// Package diff says how two versions of an object differ, in a few lines that
// show no secret. It knows nothing of Salt or the cluster.
package diff

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/redact"
)

// Objects returns a line or a short block for each field that differs, with "+" if it is added, "-" if removed and "~"
// if changed. It is empty exactly when the objects are equal.
func Objects(before, after object.Object, secrets *redact.Secrets) string {
	secrets.LearnLeaving(before, after)
	w := &writer{secrets: secrets}
	object.Compare(before, after, slices.Concat(secrets.Fields(before), secrets.Fields(after)), w.report)
	return strings.Join(w.lines, "\n")
}

// Unified returns a unified diff of an object's YAML. Either side may be nil. A hidden value that changes still shows
// as a change.
func Unified(key string, before, after object.Object, secrets *redact.Secrets) string {
	secrets.LearnLeaving(before, after)
	hidden := slices.Concat(secrets.Fields(before), secrets.Fields(after))
	was, now := redacted(hidden, map[string]any(before), map[string]any(after), secrets)
	side := func(label string, o object.Object, shown any) (string, string) {
		if o == nil {
			return "/dev/null", ""
		}
		return label + "/" + key, object.YAML(shown)
	}
	oldLabel, oldText := side("live", before, was)
	newLabel, newText := side("desired", after, now)
	return udiff.Unified(oldLabel, newLabel, oldText, newText)
}

// redacted returns copies of two values with their secrets hidden. hidden has the paths from there to secret fields.
func redacted(hidden []object.Path, before, after any, secrets *redact.Secrets) (was, now any) {
	oldMap, wasMap := before.(map[string]any)
	newMap, isMap := after.(map[string]any)
	isHidden := slices.ContainsFunc(hidden, func(path object.Path) bool { return len(path) == 0 })
	if !isHidden && (wasMap || before == absent) && (isMap || after == absent) {
		was, now := map[string]any{}, map[string]any{}
		for _, key := range object.KeysOf(oldMap, newMap) {
			below := object.PathsBelow(hidden, key)
			was[key], now[key] = redacted(below, object.ValueOf(oldMap, key), object.ValueOf(newMap, key), secrets)
		}
		return present(was, before), present(now, after)
	}
	was, now = scrubbed(object.Difference{Before: before, After: after, IsHidden: hidden != nil}, secrets)
	if reflect.DeepEqual(was, now) && !reflect.DeepEqual(before, after) {
		return redact.Hidden + " (before)", redact.Hidden + " (after)"
	}
	return was, now
}

// present returns what is left of a map, unless the original was not there.
func present(m map[string]any, original any) any {
	if original == absent {
		return absent
	}
	maps.DeleteFunc(m, func(_ string, value any) bool { return value == absent })
	return m
}

var absent any = object.Absent{}

func scrubbed(d object.Difference, secrets *redact.Secrets) (was, now any) {
	hide := func(value any) any {
		if value == absent {
			return absent
		}
		return redact.Hidden
	}
	switch {
	case d.IsHidden:
		return hide(d.Before), hide(d.After)
	case d.Before == absent:
		return absent, secrets.ScrubValues(d.After)
	default:
		return secrets.ScrubChange(d.Before, d.After)
	}
}

const (
	// inlineWidth is the longest value that stays on its field's line.
	inlineWidth = 100
	// lineWidth and blockLines bound what is shown of a longer one.
	lineWidth  = 200
	blockLines = 60
	// contextLines surround each change inside a long text.
	contextLines = 2
	indent       = "    "
)

// ChangedUnseen is what a diff says of a field whose two sides look the same once they are hidden.
const ChangedUnseen = "changed (value hidden)"

// A writer formats differences as lines.
type writer struct {
	secrets *redact.Secrets
	lines   []string
}

// report adds one difference. Values are scrubbed first, while they are whole:
// a secret that has been split into lines or cut short could not be found.
func (w *writer) report(d object.Difference) {
	before, after := scrubbed(d, w.secrets)
	oldText, oldFits := inline(before)
	newText, newFits := inline(after)
	switch {
	case before == absent:
		w.addValue("+ "+d.Field, after)
	case after == absent:
		w.addValue("- "+d.Field, before)
	case reflect.DeepEqual(before, after):
		w.lines = append(w.lines, fmt.Sprintf("~ %s: %s", d.Field, ChangedUnseen))
	case oldFits && newFits:
		w.lines = append(w.lines, fmt.Sprintf("~ %s: %s -> %s", d.Field, oldText, newText))
	default:
		w.addBlock("~ "+d.Field, lineDiff(block(before), block(after)))
	}
}

func (w *writer) addValue(heading string, value any) {
	if text, fits := inline(value); fits {
		w.lines = append(w.lines, heading+": "+text)
	} else {
		w.addBlock(heading, block(value))
	}
}

func (w *writer) addBlock(heading, text string) {
	w.lines = append(w.lines, heading+":")
	lines := strings.Split(strings.TrimSuffix(text, "\n"), "\n")
	for _, line := range lines[:min(len(lines), blockLines)] {
		if runes := []rune(line); len(runes) > lineWidth {
			line = string(runes[:lineWidth]) + "..."
		}
		w.lines = append(w.lines, indent+line)
	}
	if len(lines) > blockLines {
		w.lines = append(w.lines, fmt.Sprintf("%s... and %d more lines", indent, len(lines)-blockLines))
	}
}

// bare matches text that reads unambiguously without quotes.
var bare = regexp.MustCompile(`^[\pL</][\pL\pN<>/:@._=-]*$`)

func inline(value any) (text string, fits bool) {
	s, isText := value.(string)
	switch {
	case isText && bare.MatchString(s) && s != "true" && s != "false" && s != "null":
		text = s
	case isText:
		text = strconv.Quote(s)
	default:
		var buffer strings.Builder
		encoder := json.NewEncoder(&buffer)
		encoder.SetEscapeHTML(false)
		_ = encoder.Encode(value) // it came from JSON
		text = strings.TrimSpace(buffer.String())
	}
	return text, len(text) <= inlineWidth && !strings.Contains(strings.TrimSuffix(s, "\n"), "\n")
}

func block(value any) string {
	if text, isText := value.(string); isText {
		return text
	}
	text, _ := object.KubectlYAML(value) // it came from JSON
	return string(text)
}

func lineDiff(before, after string) string {
	if !strings.Contains(before+after, "\n") {
		return longLineDiff([]rune(before), []rune(after))
	}
	if !strings.HasSuffix(before, "\n") && !strings.HasSuffix(after, "\n") {
		before, after = before+"\n", after+"\n" // or each diff would remark on the missing newline
	}
	unified, _ := udiff.ToUnified("", "", before, udiff.Lines(before, after), contextLines) // the edits are its own
	_, hunks, _ := strings.Cut(unified, "@@")
	return "@@" + hunks
}

// longLineDiff starts two long lines shortly before their first difference.
func longLineDiff(before, after []rune) string {
	const lead = 40
	same := 0
	for same < min(len(before), len(after)) && before[same] == after[same] {
		same++
	}
	if same+lead < lineWidth {
		return fmt.Sprintf("-%s\n+%s", string(before), string(after))
	}
	return fmt.Sprintf("-...%s\n+...%s", string(before[same-lead:]), string(after[same-lead:]))
}
