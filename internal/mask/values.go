package mask

import (
	"regexp"
	"strings"
)

// secretKey matches the keys under which charts take credentials.
var secretKey = regexp.MustCompile(`(?i)(pass(word|wd|phrase)?|secret|token|credentials?|dsn|(api|access|private|secret|license|encryption|signing)[_-]?key)s?$`)

// isSecretKey passes over those, such as existingSecret, that name a Secret.
func isSecretKey(key string) bool {
	key = strings.ToLower(key)
	return secretKey.MatchString(key) && !strings.HasPrefix(key, "existing") && !strings.Contains(key, "pullsecret")
}

// LearnValues adds those of a chart's values whose keys say that they are
// secret. A chart may put them anywhere, not only in a Secret.
func (s *Secrets) LearnValues(tree any) {
	switch v := tree.(type) {
	case map[string]any:
		for key, value := range v {
			if name, _ := v["name"].(string); key == "value" { // a variable
				key = name
			}
			if text, isText := value.(string); isText && isSecretKey(key) {
				s.Add(text)
			}
			s.LearnValues(value)
		}
	case []any:
		for _, item := range v {
			s.LearnValues(item)
		}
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
	for _, text := range textsIn(values) {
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
