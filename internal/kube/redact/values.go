package redact

import (
	"cmp"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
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
			found = append(found, v)
		}
		found = append(found, passwordsIn(v)...)
	case int64:
		return secretsAt(path, strconv.FormatInt(v, 10))
	case float64:
		if isSecret { // a template may print it either way
			return []string{fmt.Sprint(v), strconv.FormatFloat(v, 'f', -1, 64)}
		}
	}
	return found
}

// inAddresses match the secrets of URLs and connection strings, each in its first group.
var inAddresses = []*regexp.Regexp{
	regexp.MustCompile(`://[^\s/:@]*:([^\s@]+(?:@[^\s@/?]*)*)@`),
	regexp.MustCompile(`://([^\s/:@]{20,})@`),                 // a token in the place of a user
	regexp.MustCompile(`[^\s/:@]*:(\S+?)@(?:tcp\(|unix\(|/)`), // as Go's MySQL driver has it
	regexp.MustCompile(`(?i)(?:^|[?&;\s])\w*(?:password|passwd|pwd|secret|token|api_?key)=([^\s&;"]+)`),
}

// portAndPath is what a URL with an @ further on has in the place of a password.
var portAndPath = regexp.MustCompile(`^\d+/|^//`)

func passwordsIn(text string) (found []string) {
	if !strings.ContainsAny(text, "@=") {
		return nil
	}
	for _, pattern := range inAddresses {
		for _, match := range pattern.FindAllStringSubmatch(text, -1) {
			if password := match[1]; !portAndPath.MatchString(password) {
				plain, _ := url.PathUnescape(password) // or it was not escaped
				found = append(found, password, cmp.Or(plain, password))
			}
		}
	}
	return slices.Compact(found)
}

// LearnValues adds what InValues finds.
func (s *Secrets) LearnValues(values map[string]any) {
	s.hasValues.Store(true)
	found := InValues(values)
	for _, value := range found {
		s.Add(value)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.ofValues = append(s.ofValues, found...)
}

// LearnLeaving adds the secrets that a change takes out of an object, if the job has a chart. They may
// have been among its earlier values, of which a manifest keeps no record, so only their names can tell them.
func (s *Secrets) LearnLeaving(before, after object.Object) {
	if !s.hasValues.Load() || before.Ref().GroupKind() == registry.CRD {
		return
	}
	staying := InValues(after)
	for _, value := range InValues(before) {
		if !slices.Contains(staying, value) {
			s.Add(value)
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
