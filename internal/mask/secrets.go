// Package mask keeps secret values out of what Salt prints, logs and stores.
// It never uses the network.
package mask

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/object"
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
	mu        sync.Mutex
	spellings map[string]bool
	replacer  *strings.Replacer
	paths     []object.Path
	rules     []func(object.Object) []object.Path
}

// Add puts a value into the set.
func (s *Secrets) Add(value string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, spelling := range spellings(value) {
		if len(spelling) < minLength || s.spellings[spelling] {
			continue
		}
		if s.spellings == nil {
			s.spellings = map[string]bool{}
		}
		s.spellings[spelling], s.replacer = true, nil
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
		forms = append(forms, plain, inGo[1:len(inGo)-1], string(inJSON[1:len(inJSON)-1]), inPython(plain), url.QueryEscape(plain))
	}
	return forms
}

// withinBase64 returns what is certain of a value in the base64 of a longer text, such as "user:password", for each way in which it can fall.
func withinBase64(value string) (forms []string) {
	const longest = 256 // a longer one is no part of another text
	for skipped := range 3 {
		if whole := (len(value) - skipped) / 3 * 3; whole >= minLength && len(value) <= longest {
			forms = append(forms, base64.StdEncoding.EncodeToString([]byte(value[skipped:skipped+whole])))
		}
	}
	return forms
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
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.replacer == nil {
		// Longest first, or a value that starts with another would keep its tail.
		longestFirst := slices.SortedFunc(maps.Keys(s.spellings), func(a, b string) int { return cmp.Compare(len(b), len(a)) })
		var pairs []string
		for _, spelling := range longestFirst {
			pairs = append(pairs, spelling, Hidden)
		}
		s.replacer = strings.NewReplacer(pairs...)
	}
	return s.replacer.Replace(text)
}

// ScrubValues returns a copy of a tree of maps and lists with every text
// scrubbed. Keys stay, since they say what changed.
func (s *Secrets) ScrubValues(tree any) any {
	switch v := tree.(type) {
	case string:
		return s.Scrub(v)
	case []any:
		scrubbed := make([]any, len(v))
		for i, item := range v {
			scrubbed[i] = s.ScrubValues(item)
		}
		return scrubbed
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
