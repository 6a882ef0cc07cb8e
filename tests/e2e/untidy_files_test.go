package e2e

import (
	"os"
	"path/filepath"
	"testing"
)

var (
	hello    = M{"greeting": "hello"}
	accented = M{"greeting": "héllo"}
)

// untidy has, for each file, the data or spec of its objects, or a part of its refusal.
var untidy = map[string]any{
	"anchors.yaml":         L{M{"app": "shop", "tier": "back"}},
	"bare-equals.yaml":     L{M{"matchType": "=", "enum": L{"=", "=~", "!="}}},
	"big-integers.yaml":    L{M{"pastFloat": 9007199254740993, "maxInt64": 9223372036854775807}},
	"binary-data.yaml":     L{M{"blob": "//4AgA=="}},
	"binary-tag.yaml":      "binaryData",
	"bom-joined.yaml":      L{hello, hello},
	"bom.yaml":             L{accented, accented},
	"bool-in-data.yaml":    L{M{"enabled": "yes"}},
	"bool-keys.yaml":       L{M{"on": "push", "no": "Norway"}},
	"bool-values.yaml":     L{M{"a": true, "b": false, "c": true, "d": "no", "e": true}},
	"colon-numbers.yaml":   L{M{"at": "12:30", "ports": "2222:22"}},
	"comments-only.yaml":   L{},
	"crlf.yaml":            L{M{"script": "line 1\nline 2\n"}, M{"script": "line 1\nline 2\n"}},
	"duplicate-keys.yaml":  L{M{"level": "debug"}},
	"emoji.yaml":           L{M{"face": "😀", "han": "漢字"}},
	"empty-documents.yaml": L{hello, hello},
	"escapes.json":         L{M{"face": "😀", "url": "http://a/b"}},
	"exponent-quoted.yaml": L{M{"commit": "1e3", "zip": "08540", "answer": "y"}},
	"exponent.yaml":        L{M{"short": 1000, "long": 1000}},
	"exported.yaml":        L{hello},
	"huge-integer.yaml":    "line 6: spec.id is a number too large",
	"latin1-comment.yaml":  "line 1: not UTF-8",
	"latin1-value.yaml":    "line 6: not UTF-8",
	"letter-keys.yaml":     L{M{"x": "1", "y": "2", "n": "3"}},
	"list-typed.yaml":      L{hello, hello},
	"list.yaml":            L{hello, hello},
	"merge-key-last.yaml":  L{M{"app": "shop", "tier": "back"}},
	"null-in-data.yaml":    L{M{"empty": "", "other": "x"}},
	"number-keys.yaml":     L{M{"9000": "default/web:8080", "53": "kube-system/dns:53"}},
	"numbers-in-data.yaml": L{M{"port": "8080", "version": "1.10"}},
	"object.json":          L{hello},
	"octal.yaml":           L{M{"mode": 420, "newStyle": 420, "decimal": 420}},
	"prometheus-braces.yaml": L{M{
		"rules.yaml": "- alert: Down\n  expr: up{job=\"web\"} == 0\n  annotations:\n" +
			"    summary: \"{{ $labels.instance }} is down ({{ $value | humanize }})\"\n",
		"note": "{% raw %} and {# this #} stay",
	}},
	"separator-in-block.yaml": L{M{"inner.yaml": "a: 1\n---\nb: 2\n"}},
	"stream.json":             L{hello, hello},
	"tabs-between.yaml":       L{M{"a": "one", "b": "two", "c": "three"}},
	"tabs-in-block.yaml":      L{M{"Makefile": "all:\n\techo hi\n"}},
	"tabs-indent.yaml":        "line 6",
	"tabs.json":               L{hello},
	"timestamps.yaml": L{M{"day": "2024-01-15", "moment": "2024-01-15T10:30:00Z",
		"spaced": "2024-01-15 10:30:00"}},
	"unknown-field.yaml": ".date",
	"utf16.yaml":         L{accented, accented},
}

// untidyFolder is beside the checkout, and no part of it. Without it the tests skip, under CI too.
func untidyFolder(t *testing.T) string {
	folder, err := filepath.Abs("../../../shared/inputs")
	check(err)
	if _, err := os.Stat(folder); err != nil {
		t.Skip("the folder of third-party manifests is not beside the checkout")
	}
	return folder
}

func TestEveryUntidyFileHasAnExpectation(t *testing.T) {
	paths, err := filepath.Glob(untidyFolder(t) + "/*.*[ln]")
	check(err)
	for i, path := range paths {
		paths[i] = filepath.Base(path)
	}
	setup(t).equal(paths, merged(M(untidy), M{"sample-crd.yaml": nil}).Keys())
}

func TestUntidyFileGivesItsRightResult(t *testing.T) {
	folder := untidyFolder(t)
	each(t, untidy, func(e *env, want any) {
		definition := e.applyAs("kubectl", y(e.readFile(folder, "sample-crd.yaml"))).Text("metadata.name")
		e.pathOf(definition, "") // which waits until it is served
		source := kw{"source": filepath.Join(folder, e.caseName())}
		r, contents := e.present(nil, source), L{}
		for _, o := range append(e.list("configmaps"), e.list(definition)...) {
			if name := o.Text("metadata.name"); name == "one" || name == "two" {
				isSet := func(value any) bool { return value != nil }
				contents = append(contents, filter(L{o["data"], o["spec"], o["binaryData"]}, isSet)[0])
			}
		}
		if refusal, isRefusal := want.(string); isRefusal {
			e.failed(r, e.caseName(), refusal)
			e.empty(contents)
			return
		}
		e.succeeded(r)
		e.equal(contents, want)
		e.unchanged(e.present(nil, source))
	})
}
