// Package diff says how two versions of an object differ, in a few lines that
// show no secret. It knows nothing of Salt or the cluster.
package diff

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/redact"
)

// Objects returns a line or a short block for each field that differs, with "+" if it is added, "-" if removed and "~"
// if changed. It is empty exactly when the objects are equal.
func Objects(before, after object.Object, secrets *redact.Secrets) string {
	secrets.LearnLeaving(before, after)
	w := &writer{secrets: secrets}
	object.Compare(before, after, slices.Concat(secrets.Fields(before), secrets.Fields(after)), w.report)
	return strings.Join(w.lines, "\n")
}

// Unified returns a unified diff of an object's YAML. Either side may be nil. A hidden value that changes still shows
// as a change.
func Unified(key string, before, after object.Object, secrets *redact.Secrets) string {
	secrets.LearnLeaving(before, after)
	hidden := slices.Concat(secrets.Fields(before), secrets.Fields(after))
	was, now := redacted(hidden, map[string]any(before), map[string]any(after), secrets)
	side := func(label string, o object.Object, shown any) (string, string) {
		if o == nil {
			return "/dev/null", ""
		}
		return label + "/" + key, object.YAML(shown)
	}
	oldLabel, oldText := side("live", before, was)
	newLabel, newText := side("desired", after, now)
	return udiff.Unified(oldLabel, newLabel, oldText, newText)
}

// redacted returns copies of two values with their secrets hidden. hidden has the paths from there to secret fields.
func redacted(hidden []object.Path, before, after any, secrets *redact.Secrets) (was, now any) {
	oldMap, wasMap := before.(map[string]any)
	newMap, isMap := after.(map[string]any)
	isHidden := slices.ContainsFunc(hidden, func(path object.Path) bool { return len(path) == 0 })
	if !isHidden && (wasMap || before == absent) && (isMap || after == absent) {
		was, now := map[string]any{}, map[string]any{}
		for _, key := range object.KeysOf(oldMap, newMap) {
			below := object.PathsBelow(hidden, key)
			was[key], now[key] = redacted(below, object.ValueOf(oldMap, key), object.ValueOf(newMap, key), secrets)
		}
		return present(was, before), present(now, after)
	}
	was, now = scrubbed(object.Difference{Before: before, After: after, IsHidden: hidden != nil}, secrets)
	if reflect.DeepEqual(was, now) && !reflect.DeepEqual(before, after) {
		return redact.Hidden + " (before)", redact.Hidden + " (after)"
	}
	return was, now
}

// present returns what is left of a map, unless the original was not there.
func present(m map[string]any, original any) any {
	if original == absent {
		return absent
	}
	maps.DeleteFunc(m, func(_ string, value any) bool { return value == absent })
	return m
}

var absent any = object.Absent{}

func scrubbed(d object.Difference, secrets *redact.Secrets) (was, now any) {
	hide := func(value any) any {
		if value == absent {
			return absent
		}
		return redact.Hidden
	}
	switch {
	case d.IsHidden:
		return hide(d.Before), hide(d.After)
	case d.Before == absent:
		return absent, secrets.ScrubValues(d.After)
	default:
		return secrets.ScrubChange(d.Before, d.After)
	}
}
