package jinja

import (
	"context"
	"errors"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/python"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/testkit"
)

// What a template means is held to Salt's renderer in tests/jinja. These tests need no Python.

const variables = `{% set s, l, d = ['web', [1, 0.5, none], {'z': true, 'a': 'x\ny'}] %}`

func renderAlone(ctx context.Context, text string) (string, error) {
	refuse := func(string, ...any) (any, error) { return nil, errors.New("there is no Python") }
	return Render(ctx, variables+text, nil, Python{Ask: refuse})
}

func TestPlainDataNeedsNoPython(t *testing.T) {
	got, err := renderAlone(t.Context(), `{% for k, v in d.items() if k in ['a', 'z'] %}{{ k|upper ~ v|string|indent(1) }},{% endfor %}
{{ l[1] }} {{ l[-1] }} {{ d.no|default(l|length * 2) }} {{ d.get('no', s)|base64_encode }} {{ s is string and 7 // 2 }}`)
	testkit.Must(t, err)
	if want := "ZTrue,Ax\n y,\n0.5 None 6 d2Vi 3"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestRunawayTemplateIsRefusedAndNotHandedOver(t *testing.T) {
	const doubling = "{% set m = m ~ m %}"
	grown := "{% set m = 'x' %}" + strings.Repeat(doubling, 20)
	for text, want := range map[string]string{
		strings.Repeat("{% for a in range(100000) %}", 11) + strings.Repeat("{% endfor %}", 11): "1000000 passes",
		grown + "{% for a in range(65) %}{{ m }}{% endfor %}":                                   "output is larger than the limit of 64 MiB",
		grown + strings.Repeat(doubling, 40):                                                    "256 MiB",
		grown + "{{ m|replace('', m) }}":                                                        "256 MiB",
		"{{ d.a|indent(9223372036854775807) }}":                                                 "256 MiB",
		"{{ s * 10000000000 }}":                                                                 "256 MiB",
		"{{ 10000000000 * l }}":                                                                 "256 MiB",
	} {
		_, err := renderAlone(t.Context(), text)
		testkit.WantError(t, err, "line 1: ", want)
		if errors.As(err, &HandOver{}) {
			t.Errorf("%.40s was handed over", text)
		}
	}
}

func TestWhatAPassMakesIsNotHeldAgainstTheNext(t *testing.T) {
	text := "{% set m = '" + strings.Repeat("x", 1<<19) + "' %}{% for a in range(300) %}{% set n = m ~ m %}{% endfor %}"
	_, err := renderAlone(t.Context(), text)
	testkit.Must(t, err)
}

func TestSlowTemplateEndsAtTheTimeLimit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		slow := func(string, ...any) (any, error) {
			time.Sleep(time.Second)
			return python.Dict("kind", "data", "data", ""), nil
		}
		_, err := Render(t.Context(), strings.Repeat("{{ 1|yaml }}", 100), nil, Python{Ask: slow})
		testkit.WantError(t, err, "longer than the limit of 60 s")
	})
}

func TestCancelledJobEndsItsTemplate(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := renderAlone(ctx, "{{ s }}"); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestDeepTemplateIsHandedOver(t *testing.T) {
	for _, piece := range []string{"(", "[", "-", "not ", "s or ", "s if s else ", "s|d(", "s is in [", "1 }}{% if s %}{{ "} {
		closing := strings.Repeat(")", strings.Count(piece, "(")) + strings.Repeat("]", strings.Count(piece, "["))
		_, err := renderAlone(t.Context(), "{{ "+strings.Repeat(piece, 200)+"s"+strings.Repeat(closing, 200)+" }}")
		if !errors.As(err, &HandOver{}) || !strings.Contains(err.Error(), "more than") {
			t.Errorf("%q: got %v", piece, err)
		}
	}
}

func FuzzNothingPanicsOrUpsetsPongo2(f *testing.F) {
	for _, seed := range []string{
		"a {{- s|replace('w', \"\\n\") -}} {# b #}{% raw %}{{{% endraw %}\r\n",
		"{% for k, v in d.items() if v %}{{ loop.index }}{% else %}{% set a, b = 1, 2 %}{% endfor %}",
		"{% if not l[0] is defined %}{% elif {'a': (1,)}[s] %}{% else %}{{ l[1:-1] if s }}{% endif %}",
		"{{ salt['pillar.get']('a', default=range(3))|map('upper') }}{{ salt.grains.get(-7 % 3 / 2.5) }}",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := renderAlone(t.Context(), text); err != nil && strings.Contains(err.Error(), "internal error") {
			t.Fatal(err)
		}
	})
}

func TestLoopThatAsksInEachPassIsHandedOverEarly(t *testing.T) {
	for body, most := range map[string]int{"{{ a|quote }}": 0, "{{ s.split() }}": 0, "{{ a * 0.5 }}": 15} {
		questions := 0
		counting := func(string, ...any) (any, error) {
			questions++
			return python.Dict("kind", "data", "data", ""), nil
		}
		_, err := Render(t.Context(), "{% for a in range(1, 500) %}"+body+"{% endfor %}", nil, Python{Ask: counting})
		if !errors.As(err, &HandOver{}) || questions > most {
			t.Errorf("%s: got %v after %d questions", body, err, questions)
		}
	}
}

func BenchmarkLoop(b *testing.B) {
	data := func(string, ...any) (any, error) {
		many := python.List(make([]int, 500), func(int) any {
			env := python.Dict("A", int64(1), "B", int64(1), "C", int64(1), "D", int64(1), "E", int64(1))
			return python.Dict("name", "web", "image", "web", "labels", python.Dict("app", "web"), "env", env)
		})
		return python.Dict("kind", "data", "data", many, "order", "sorted"), nil
	}
	for _, filter := range []string{"json", "yaml"} {
		b.Run(filter, func(b *testing.B) {
			for b.Loop() {
				_, err := Render(b.Context(), "{% for a in many %}{{ a|"+filter+" }}{% endfor %}", nil, Python{Ask: data})
				testkit.Must(b, err)
			}
		})
	}
}
