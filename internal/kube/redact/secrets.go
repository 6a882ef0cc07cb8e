// Package redact keeps secret values out of what Salt prints, logs and stores.
// It never uses the network.
package redact

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/python"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
)

// Hidden stands where a secret value would.
const Hidden = "<hidden>"

// minLength is the length from which a value is hidden wherever it turns up.
// Shorter ones, such as "1" and "true", would blank out unrelated text; they
// are hidden in their own Secret and in the errors about it.
const minLength = 6

// Secrets is a set of values to hide. The zero value is an empty set, and all
// methods are safe for concurrent use.
type Secrets struct {
	mu sync.Mutex
	// added has the values, so that adding one again costs one lookup.
	added     map[string]bool
	spellings map[string]bool
	// lengths has those of the spellings, the longest first, by their first minLength bytes.
	lengths map[string][]int
	paths   []object.Path
	rules   []func(object.Object) []object.Path
	// ofValues are those that the present call has met in the values of charts. Its rules start at firstRule.
	ofValues  []string
	firstRule int
	// hasValues says that the job has met the values of a chart or a plugin.
	hasValues atomic.Bool
}

// Add puts a value into the set.
func (s *Secrets) Add(value string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if value == "" || s.added[value] {
		return
	}
	if s.added == nil {
		s.added, s.spellings, s.lengths = map[string]bool{}, map[string]bool{}, map[string][]int{}
	}
	s.added[value] = true
	for _, spelling := range spellings(value) {
		if len(spelling) < minLength || s.spellings[spelling] {
			continue
		}
		s.spellings[spelling] = true
		known := s.lengths[spelling[:minLength]]
		if i, found := slices.BinarySearchFunc(known, len(spelling), func(a, b int) int { return b - a }); !found {
			s.lengths[spelling[:minLength]] = slices.Insert(known, i, len(spelling))
		}
	}
}

// spellings returns the forms in which a message may quote a value.
func spellings(value string) []string {
	forms := append(withinBase64(value), base64.StdEncoding.EncodeToString([]byte(value)))
	// A text that is pasted into another is indented anew, so each line counts too.
	for line := range strings.Lines(value) {
		forms = append(forms, strings.TrimSpace(line))
	}
	for _, plain := range []string{value, strings.TrimSpace(value)} {
		inGo := strconv.Quote(plain)
		inJSON, _ := json.Marshal(plain) // a string cannot fail
		forms = append(forms, plain, inGo[1:len(inGo)-1], string(inJSON[1:len(inJSON)-1]), inPython(plain))
		forms = append(forms, inURLs(plain)...)
	}
	return forms
}

// withinBase64 returns what is certain of a value in the base64 of a longer text, such as
// "user:password", for each way in which it can fall.
func withinBase64(value string) (forms []string) {
	const longest = 256 // a longer one is no part of another text
	for skipped := range 3 {
		if whole := (len(value) - skipped) / 3 * 3; whole >= minLength && len(value) <= longest {
			forms = append(forms, base64.StdEncoding.EncodeToString([]byte(value[skipped:skipped+whole])))
		}
	}
	return forms
}

// inURLs returns the value as Go's and Python's functions escape it.
func inURLs(value string) []string {
	query := url.QueryEscape(value)
	strict := strings.ReplaceAll(query, "+", "%20")
	return []string{
		query, strict, strings.ReplaceAll(strict, "%2F", "/"), url.PathEscape(value), url.User(value).String(),
	}
}

// inPython returns what Python's repr puts between its quotes.
func inPython(value string) string {
	var out strings.Builder
	for _, r := range value {
		switch {
		case r == '\\', r == '\'' && strings.Contains(value, `"`):
			out.WriteString(`\` + string(r))
		case r == '\t', r == '\n', r == '\r', r > 0xff && !strconv.IsPrint(r):
			out.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		case !strconv.IsPrint(r):
			fmt.Fprintf(&out, `\x%02x`, r)
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

// Scrub hides the set's values in text.
func (s *Secrets) Scrub(text string) string {
	var scrubbed strings.Builder
	from := 0
	s.find(text, func(start, end int) {
		scrubbed.WriteString(text[from:start] + Hidden)
		from = end
	})
	if from == 0 {
		return text
	}
	return scrubbed.String() + text[from:]
}

// In returns the set's values that stand in a tree of maps and lists, as they are spelt there. It is never nil.
func (s *Secrets) In(tree any) []string {
	found := []string{}
	for _, text := range textsIn(tree) {
		s.find(text, func(start, end int) { found = append(found, text[start:end]) })
	}
	slices.Sort(found)
	return slices.Compact(found)
}

func (s *Secrets) find(text string, visit func(start, end int)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for at := 0; at+minLength <= len(text); at++ {
		for _, length := range s.lengths[text[at:at+minLength]] {
			if at+length <= len(text) && s.spellings[text[at:at+length]] {
				visit(at, at+length)
				at += length - 1
				break
			}
		}
	}
}

// ScrubChange is ScrubValues for the two sides of a change. It hides both whole if the new one has
// more secrets, since the old one may have their earlier values, which nothing names any more.
func (s *Secrets) ScrubChange(before, after any) (was, now any) {
	was, now = s.ScrubValues(before), s.ScrubValues(after)
	count := func(value any) int { return strings.Count(fmt.Sprint(value), Hidden) }
	if count(now) > count(was) {
		return Hidden, Hidden
	}
	return was, now
}

// ScrubValues returns a copy of a tree of maps and lists with every text
// scrubbed. Keys stay, since they say what changed.
func (s *Secrets) ScrubValues(tree any) any {
	switch v := tree.(type) {
	case string:
		return s.Scrub(v)
	case []byte:
		return []byte(s.Scrub(string(v)))
	case []string:
		scrubbed := make([]string, len(v))
		for i, item := range v {
			scrubbed[i] = s.Scrub(item)
		}
		return scrubbed
	case []any:
		return python.List(v, s.ScrubValues)
	case map[string]any:
		scrubbed := make(map[string]any, len(v))
		for key, item := range v {
			scrubbed[key] = s.ScrubValues(item)
		}
		return scrubbed
	default:
		return tree
	}
}
