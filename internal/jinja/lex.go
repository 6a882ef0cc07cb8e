package jinja

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

type tokenKind int

const (
	endOfFile tokenKind = iota
	plainText
	word
	symbol
	literal
)

type token struct {
	kind tokenKind
	// text is empty for a literal, and value nil for all else.
	text  string
	value any
	line  int
}

// isSpace is Python's str.isspace, and spaces its \s*.
func isSpace(r rune) bool { return unicode.IsSpace(r) || r >= 0x1c && r <= 0x1f }

const spaces = `[\t-\r\x1c-\x20\x85\pZ]*`

var (
	newlines   = strings.NewReplacer("\r\n", "\n", "\r", "\n")
	tagStart   = regexp.MustCompile(`\{[{%#]([-+]?)`)
	rawStart   = regexp.MustCompile(`^` + spaces + `raw` + spaces + `(-%\}` + spaces + `|%\})`)
	rawEnd     = regexp.MustCompile(`\{%([-+]?)` + spaces + `endraw` + spaces + `(-%\}` + spaces + `|\+?%\})`)
	commentEnd = regexp.MustCompile(`-#\}` + spaces + `|#\}`)
	tagEnds    = map[string]*regexp.Regexp{
		"}}": regexp.MustCompile(`^(-\}\}` + spaces + `|\}\})`),
		"%}": regexp.MustCompile(`^(-%\}` + spaces + `|\+?%\})`),
	}

	wordPattern   = regexp.MustCompile(`^[a-zA-Z_]\w*`)
	symbolPattern = regexp.MustCompile(`^(//|\*\*|[=!<>]=|[-+*/%~<>=.:|,()\[\]{}])`)
	stringPattern = regexp.MustCompile(`(?s)^('([^'\\]|\\.)*'|"([^"\\]|\\.)*")`)
	escapePattern = regexp.MustCompile(`(?s)\\.`)
	// A number takes in the letters after it, so that 0x1f, 1e9 and 1_000 are not misread.
	numberPattern = regexp.MustCompile(`^\d+(\.\d+)?\w*`)
	decimal       = regexp.MustCompile(`^(0|[1-9]\d*)(\.\d+)?$`)
)

type lexer struct {
	rest   string
	line   int
	tokens []token
}

// lex splits a template as Jinja does with its default options.
func lex(text string) []token {
	l := &lexer{rest: strings.TrimSuffix(newlines.Replace(text), "\n"), line: 1}
	for l.rest != "" {
		at := tagStart.FindStringSubmatchIndex(l.rest)
		if at == nil {
			l.emit(token{kind: plainText, text: l.rest}, len(l.rest))
			break
		}
		opening := l.rest[at[0] : at[0]+2]
		l.textBefore(at)
		switch {
		case opening == "{#":
			l.skip(l.find(commentEnd)[1])
		case opening == "{{":
			l.tag(opening, "}}")
		case rawStart.MatchString(l.rest):
			l.skip(l.find(rawStart)[1])
			l.textBefore(l.find(rawEnd))
		default:
			l.tag(opening, "%}")
		}
	}
	return append(l.tokens, token{kind: endOfFile, line: l.line})
}

func (l *lexer) skip(length int) {
	l.line += strings.Count(l.rest[:length], "\n")
	l.rest = l.rest[length:]
}

func (l *lexer) emit(t token, length int) {
	if len(l.tokens) == maxTokens {
		handOver(l.line, "the template is too long")
	}
	t.line = l.line
	l.tokens = append(l.tokens, t)
	l.skip(length)
}

func (l *lexer) find(pattern *regexp.Regexp) []int {
	at := pattern.FindStringSubmatchIndex(l.rest)
	if at == nil {
		handOver(l.line, unknownSyntax)
	}
	return at
}

// textBefore emits the text up to a match, whose first group may be a minus, and skips both.
func (l *lexer) textBefore(at []int) {
	text := l.rest[:at[0]]
	if l.rest[at[2]:at[3]] == "-" {
		text = strings.TrimRightFunc(text, isSpace)
	}
	l.emit(token{kind: plainText, text: text}, at[1])
}

func (l *lexer) tag(opening, closing string) {
	l.emit(token{kind: symbol, text: opening}, 0)
	for open := 0; ; {
		l.skip(len(l.rest) - len(strings.TrimLeftFunc(l.rest, isSpace)))
		if end := tagEnds[closing].FindString(l.rest); end != "" && open == 0 {
			l.emit(token{kind: symbol, text: closing}, len(end))
			return
		}
		t, length := l.inTag()
		l.emit(t, length)
		switch t.text {
		case "(", "[", "{":
			open++
		case ")", "]", "}":
			open--
		}
	}
}

func (l *lexer) inTag() (t token, length int) {
	if text := wordPattern.FindString(l.rest); text != "" {
		return token{kind: word, text: text}, len(text)
	}
	if text := symbolPattern.FindString(l.rest); text != "" {
		return token{kind: symbol, text: text}, len(text)
	}
	if text := numberPattern.FindString(l.rest); text != "" {
		return token{kind: literal, value: l.number(text)}, len(text)
	}
	length = l.find(stringPattern)[1]
	return token{kind: literal, value: escapePattern.ReplaceAllStringFunc(l.rest[1:length-1], l.unescape)}, length
}

func (l *lexer) number(text string) (value any) {
	value, err := strconv.ParseInt(text, 10, 64)
	if strings.Contains(text, ".") {
		value, err = strconv.ParseFloat(text, 64)
	}
	if err != nil || !decimal.MatchString(text) {
		handOver(l.line, "a number that is not plain decimal, or too large")
	}
	return value
}

func (l *lexer) unescape(escape string) string {
	if i := strings.IndexByte(`\'"abfnrtv`, escape[1]); i >= 0 {
		return "\\'\"\a\b\f\n\r\t\v"[i : i+1]
	}
	if escape[1] >= utf8.RuneSelf || strings.ContainsAny(escape[1:], "01234567xuUN\n") {
		handOver(l.line, "an uncommon escape in a string")
	}
	return escape // as Python keeps the \d of a regular expression
}
