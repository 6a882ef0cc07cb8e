package mask

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// secretKey matches the ends of the dotted paths under which charts take credentials.
var secretKey = regexp.MustCompile(`((pass(word|wd|phrase)?|secret|token|credential|dsn|(api|access|private|secret|license|encryption|signing|tls)[._-]?key)s?|(passwords|tokens)\.[^.]+)$`)

// namesASecret matches keys such as existingSecret, whose values are no secrets themselves.
var namesASecret = regexp.MustCompile(`(existing|pullsecret)[^.]*$`)

// InValues returns those of a chart's values whose keys say that they are
// secret. A chart may put them anywhere, not only in a Secret.
func InValues(values map[string]any) []string { return secretsAt("", values) }

func secretsAt(path string, tree any) (found []string) {
	isSecret := secretKey.MatchString(path) && !namesASecret.MatchString(path)
	switch v := tree.(type) {
	case map[string]any:
		for key, value := range v {
			if name, isVariable := v["name"].(string); isVariable && key == "value" {
				key = name
			}
			found = append(found, secretsAt(path+"."+strings.ToLower(key), value)...)
		}
	case []any:
		for _, item := range v {
			found = append(found, secretsAt(path, item)...)
		}
	case string:
		if isSecret || strings.Contains(v, "PRIVATE KEY-----") {
			return []string{v}
		}
	case int64:
		return secretsAt(path, strconv.FormatInt(v, 10))
	case float64:
		if isSecret { // a template may print it either way
			return []string{fmt.Sprint(v), strconv.FormatFloat(v, 'f', -1, 64)}
		}
	}
	return found
}

// LearnValues adds what InValues finds.
func (s *Secrets) LearnValues(values map[string]any) {
	for _, value := range InValues(values) {
		s.Add(value)
	}
}

// Leaves returns a tree of maps with all else in it hidden, but for nulls.
func Leaves(tree any) any {
	parent, isMap := tree.(map[string]any)
	if !isMap {
		if tree == nil {
			return nil
		}
		return Hidden
	}
	hidden := make(map[string]any, len(parent))
	for key, value := range parent {
		hidden[key] = Leaves(value)
	}
	return hidden
}

// WithoutValues hides every text of a chart's values in the message of a failure.
// The Secret that one was meant for was never rendered, so any may be secret.
func WithoutValues(values map[string]any, message string) string {
	var secrets Secrets
	for _, text := range slices.Concat(textsIn(values), InValues(values)) {
		secrets.Add(text)
	}
	// The place of the fault stays, although a value may repeat the chart's name.
	var scrubbed strings.Builder
	from := 0
	for _, place := range chartFile.FindAllStringIndex(message, -1) {
		scrubbed.WriteString(secrets.Scrub(message[from:place[0]]) + message[place[0]:place[1]])
		from = place[1]
	}
	return scrubbed.String() + secrets.Scrub(message[from:])
}

var chartFile = regexp.MustCompile(`[\w./-]+/(templates/[\w./-]+|values\.schema\.json:\d+: the value [\w.-]+)`)
