package e2e

import (
	"reflect"
	"regexp"
	"strings"
)

// Each of these assertions ends the test if it fails.

func (e *env) must(err error) {
	e.Helper()
	if err != nil {
		e.Fatal(err)
	}
}

// that asserts a condition, and shows the values if it is false.
func (e *env) that(holds bool, shown ...any) {
	e.Helper()
	if !holds {
		e.Fatalf("the condition is false: %s", toJSON(shown))
	}
}

// equal compares as JSON, so that L{"a"} equals []string{"a"}.
func (e *env) equal(got, want any) {
	e.Helper()
	if toJSON(got) != toJSON(want) {
		e.Fatalf("\n got %s\nwant %s", toJSON(got), toJSON(want))
	}
}

func (e *env) differs(got, unwanted any) {
	e.Helper()
	if toJSON(got) == toJSON(unwanted) {
		e.Fatalf("got %s, want anything else", toJSON(got))
	}
}

// length is for a slice, a map or a string.
func (e *env) length(items any, want int) {
	e.Helper()
	if got := reflect.ValueOf(items).Len(); got != want {
		e.Fatalf("got %d items, want %d: %s", got, want, toJSON(items))
	}
}

func (e *env) empty(items any) {
	e.Helper()
	e.length(items, 0)
}

// textOf returns a string as it is, and anything else as JSON.
func textOf(value any) string {
	if text, isText := value.(string); isText {
		return text
	}
	return toJSON(value)
}

// contains looks for every fragment in a string, or in the JSON of another value.
func (e *env) contains(value any, fragments ...string) {
	e.Helper()
	for _, fragment := range fragments {
		if !strings.Contains(textOf(value), fragment) {
			e.Fatalf("%q is not in:\n%s", fragment, textOf(value))
		}
	}
}

// lacks is the opposite of contains: no fragment may occur.
func (e *env) lacks(value any, fragments ...string) {
	e.Helper()
	text := textOf(value)
	for _, fragment := range fragments {
		if strings.Contains(text, fragment) || strings.Contains(text, strings.Trim(toJSON(fragment), `"`)) {
			e.Fatalf("%q is in:\n%s", fragment, text)
		}
	}
}

// matches searches text for a regular expression.
func (e *env) matches(text, pattern string) {
	e.Helper()
	if !regexp.MustCompile(pattern).MatchString(text) {
		e.Fatalf("%q does not match:\n%s", pattern, text)
	}
}

func (e *env) startsWith(text, prefix string) {
	e.Helper()
	e.matches(text, "^"+regexp.QuoteMeta(prefix))
}

func (e *env) endsWith(text, suffix string) {
	e.Helper()
	e.matches(text, regexp.QuoteMeta(suffix)+"$")
}

// ended asserts a state's result (true, false or nil), and fragments of its comment.
func (e *env) ended(r result, want any, fragments ...string) result {
	e.Helper()
	if r.Result != want {
		e.Fatalf("the result is %v, want %v: %s\n%s", r.Result, want, r.Comment, toJSON(r.Changes))
	}
	e.contains(r.Comment, fragments...)
	return r
}

func (e *env) succeeded(r result, fragments ...string) result {
	e.Helper()
	return e.ended(r, true, fragments...)
}

func (e *env) failed(r result, fragments ...string) result {
	e.Helper()
	return e.ended(r, false, fragments...)
}

// predicted is for a preview whose result is None.
func (e *env) predicted(r result, fragments ...string) result {
	e.Helper()
	return e.ended(r, nil, fragments...)
}

// unchanged is for a success without changes.
func (e *env) unchanged(r result, fragments ...string) result {
	e.Helper()
	e.empty(e.succeeded(r, fragments...).Changes)
	return r
}

// changed is for a success with changes.
func (e *env) changed(r result, fragments ...string) result {
	e.Helper()
	e.that(len(e.succeeded(r, fragments...).Changes) > 0, r)
	return r
}
