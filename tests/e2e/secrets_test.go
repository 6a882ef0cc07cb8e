package e2e

import (
	"fmt"
	"strings"
	"testing"
)

const oldValue, newValue = "old-marker-3141", "new-marker-2718"

// hidesBoth asserts that neither value shows, as it is or in base64.
func (e *env) hidesBoth(shown ...any) {
	e.Helper()
	e.lacks(shown, oldValue, newValue, toBase64(oldValue), toBase64(newValue))
}

func TestKeyDroppedFromStringDataIsRemoved(t *testing.T) {
	e := setup(t)
	e.present(secret("one", "kept", "1", "dropped", "2"))
	e.changed(e.present(secret("one", "kept", "1")))
	e.equal(e.live("secret", "one")["data"], M{"kept": toBase64("1")})
	e.unchanged(e.present(secret("one", "kept", "1")))
}

func TestChangesNameKeysButNoValues(t *testing.T) {
	e := setup(t)
	created := e.present(secret("one", "same", oldValue, "changed", "123", "dropped", oldValue))
	newer := secret("one", "same", oldValue, "changed", "456", "added", newValue)
	predicted, updated := e.present(newer, preview), e.present(newer)
	e.equal(strings.Split(updated.Changes.Text("applied", e.key(secretKind, "one")), "\n"), L{
		"updated", "+ data.added: <hidden>", "~ data.changed: changed (value hidden)", "- data.dropped: <hidden>",
	})
	applied := e.callMap("apply", newer)
	e.equal(applied["data"], allAre([]string{"same", "changed", "added"}, "<hidden>"))
	e.hidesBoth(created, predicted, applied, e.absent(newer))
}

func TestLastAppliedAnnotationIsNeverWrittenOrShown(t *testing.T) {
	e := setup(t)
	e.kubectl(secret("one", "key", oldValue), "apply", "-f-")
	exported := e.live("secret", "one")
	e.contains(exported.At("metadata.annotations", "kubectl.kubernetes.io/last-applied-configuration"), oldValue)
	e.hidesBoth(e.present(secret("one", "key", newValue)), e.call("apply", secret("one", "key", newValue)))
	e.succeeded(e.present(exported.With("metadata.name", "copy"), kw{"namespace": omit}))
	e.equal(e.live("secret", "copy").At("metadata.annotations"), nil)
}

func TestValueIsHiddenWhereItLandsInAnotherObject(t *testing.T) {
	e := setup(t)
	manifests := func(value string) L {
		return L{secret("one", "key", value), configMap("one", "url", "postgres://app:"+value+"@db")}
	}
	e.present(manifests(oldValue))
	r := e.present(manifests(newValue))
	e.contains(r.Changes.At("applied", e.key(configMapKind, "one")), "data.url")
	e.hidesBoth(r)
}

func TestDenialThatQuotesAValueIsMasked(t *testing.T) {
	values := map[string]string{"long": newValue, "short": "pin7", "lines": "two\n\"lines\""}
	each(t, values, func(e *env, value string) {
		e.webhook(func(request M) string {
			stored := request.Text("object.data.key")
			return fmt.Sprintf("too weak: %s or %s or %s", unbase64(stored), toJSON(unbase64(stored)), stored)
		})
		e.failed(e.present(secret("one", "key", value)), "too weak: <hidden> or \"<hidden>\" or <hidden>\n")
	})
}

func TestLinesOfAValueAreHiddenWhereAnotherObjectIndentsThem(t *testing.T) {
	e := setup(t)
	e.present(configMap("one", "conf", "none"))
	r := e.present(L{
		secret("one", "key", oldValue+"\n"+newValue+"\n"),
		configMap("one", "conf", "key: |\n  "+oldValue+"\n  "+newValue+"\n"),
	})
	e.contains(r.Changes, "data.conf")
	e.hidesBoth(r)
}
