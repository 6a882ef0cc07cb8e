package diff

import (
	"encoding/json"
	"fmt"
	"reflect"
	"regexp"
	"strconv"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/redact"
)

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
