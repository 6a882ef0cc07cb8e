package diff

import (
	"maps"
	"reflect"
	"slices"

	"github.com/aymanbagabas/go-udiff"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/redact"
)

// Unified returns a unified diff of an object's YAML. Either side may be nil. A hidden value that changes still shows
// as a change.
func Unified(key string, before, after object.Object, secrets *redact.Secrets) string {
	secrets.LearnLeaving(before, after)
	hiddenAt := place{hidden: slices.Concat(secrets.Fields(before), secrets.Fields(after))}
	was, now := redacted(hiddenAt, map[string]any(before), map[string]any(after), secrets)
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

// conceal returns copies of two values with their secrets hidden.
func redacted(at place, before, after any, secrets *redact.Secrets) (any, any) {
	oldMap, wasMap := before.(map[string]any)
	newMap, isMap := after.(map[string]any)
	if !at.isHidden() && (wasMap || before == absent{}) && (isMap || after == absent{}) {
		was, now := map[string]any{}, map[string]any{}
		for _, key := range slices.AppendSeq(slices.Collect(maps.Keys(oldMap)), maps.Keys(newMap)) {
			was[key], now[key] = redacted(at.key(key), field(oldMap, key), field(newMap, key), secrets)
		}
		return present(was, before), present(now, after)
	}
	was, now := scrubbed(before, after, secrets)
	if at.hidden != nil {
		was, now = hide(before), hide(after)
	}
	if reflect.DeepEqual(was, now) && !reflect.DeepEqual(before, after) {
		return redact.Hidden + " (before)", redact.Hidden + " (after)"
	}
	return was, now
}

// present returns what is left of a map, unless the original was not there.
func present(m map[string]any, original any) any {
	if _, isAbsent := original.(absent); isAbsent {
		return original
	}
	maps.DeleteFunc(m, func(_ string, value any) bool { _, isAbsent := value.(absent); return isAbsent })
	return m
}
