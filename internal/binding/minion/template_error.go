package minion

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/python"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/redact"
)

// errorLocation matches the start of a template's error, which names a file that exists.
var errorLocation = regexp.MustCompile(`^(line \d+: )?(in salt://\S+, line \d+: )?`)

// withoutVariables hides the values of pillar and context in a template's
// error. The Secret that they were meant for was never rendered, so any may be one.
func (h Host) withoutVariables(fault error, template string) error {
	pillar, err := h.call.Ask("pillar")
	if err != nil {
		return errors.New("the template failed, with a message that may quote pillar")
	}
	var secrets redact.Secrets
	eachText([]any{pillar, h.variables()}, func(text string) {
		// A word that the template has as app.word is a key, which the reader needs.
		if !isKeyIn(template, text) {
			secrets.Add(text)
		}
	})
	location := errorLocation.FindString(fault.Error())
	return errors.New(location + secrets.Scrub(strings.TrimPrefix(fault.Error(), location)))
}

var plainWord = regexp.MustCompile(`^[a-z_]+$`)

func isKeyIn(template, text string) bool {
	return plainWord.MatchString(text) && strings.Contains(template, "."+text)
}

func eachText(value any, visit func(string)) {
	switch v := value.(type) {
	case python.Map:
		for _, e := range v {
			eachText(e.Value, visit)
		}
	case []any:
		for _, item := range v {
			eachText(item, visit)
		}
	case []byte:
		visit(string(v))
	default:
		visit(fmt.Sprint(v))
	}
}
