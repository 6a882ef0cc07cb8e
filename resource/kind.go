package resource

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/spelling"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
)

// A kind is one as pillar names it: a row, or else a word and perhaps a group
// for the cluster to look up.
type kind struct {
	row         registry.Row
	word, group string
}

var kindSpelling = regexp.MustCompile(`^[A-Za-z][\w-]*(\.[a-z0-9-]+)*$`)

func parseKind(text string) (kind, error) {
	if !kindSpelling.MatchString(text) {
		return kind{}, fmt.Errorf("'%s' is not a kind such as pod or widget.example.com", text)
	}
	word, group, _ := strings.Cut(text, ".")
	if row := registry.Find(word); row.Name != "" && (group == "" || group == row.Group) {
		return kind{row: row, word: row.Name}, nil
	}
	return kind{word: word, group: group}, nil
}

func (k kind) hasRow() bool { return k.row.Name != "" }

var wordStart = regexp.MustCompile(`([a-z0-9])([A-Z])|([A-Z])([A-Z][a-z])`)

// String is the kind in IDs and grains. It has a group only if pillar gives one.
func (k kind) String() string {
	snakeCase := strings.ToLower(wordStart.ReplaceAllString(k.word, "${1}${3}_${2}${4}"))
	return strings.TrimSuffix(snakeCase+"."+k.group, ".")
}

// A spellingError says that a word stands for no kind, or for several.
type spellingError struct{ error }

func (k kind) unknown() error {
	var names []string
	for _, row := range registry.Named() {
		names = append(names, row.Name)
	}
	if meant := spelling.Suggest(k.word, names); meant != "" {
		return spellingError{fmt.Errorf("the kind '%s' is unknown; did you mean '%s'?", k.word, meant)}
	}
	return spellingError{fmt.Errorf("the kind '%s' is unknown; give a custom kind with its group, as in widget.example.com", k.word)}
}

// resolve returns the kind as the cluster serves it, and as the cluster spells it.
func (k kind) resolve(ctx context.Context, c *kube.Client) (kube.Resource, kind, error) {
	if k.hasRow() {
		r, err := c.ResourceFor(ctx, k.row)
		if notServed := kube.AsNotServed(err); notServed != nil && notServed.Other != nil {
			return *notServed.Other, k, nil
		}
		return r, k, err
	}
	found, err := c.Lookup(ctx, k.word, k.group)
	// The core group has no name to tell its Event from that of events.k8s.io.
	if core := slices.IndexFunc(found, func(r kube.Resource) bool { return r.Group() == "" }); core >= 0 {
		found = found[core : core+1]
	}
	switch {
	case err != nil:
	case len(found) == 1:
		return found[0], kind{word: found[0].Kind, group: k.group}, nil
	case len(found) > 1:
		err = spellingError{fmt.Errorf("the kind '%[1]s' is ambiguous; write %[1]s.%s or %[1]s.%s", k, found[0].Group(),
			found[1].Group())}
	case k.group == "":
		err = k.unknown()
	default:
		err = &kube.NotServedError{APIVersion: k.group, Kind: k.word}
	}
	return kube.Resource{}, k, err
}
