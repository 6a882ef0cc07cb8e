package roll

import (
	"strings"
	"testing"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/ops/node"
)

func TestBatchSizeOfTenTargets(t *testing.T) {
	for text, want := range map[string]int{
		"1": 1, "30": 30, "25%": 2, "50 %": 5, "1%": 1, "100%": 10,
		"0": 0, "0%": 0, "101%": 0, "-1": 0, "1.5": 0, "": 0, "%": 0, "true": 0,
	} {
		size, err := ParseBatchSize(text)
		if (err != nil) != (want == 0) || size.of(10) != want {
			t.Errorf("%q gives %d, %v; want %d", text, size.of(10), err, want)
		}
	}
}

// In a Node's name, C is the control plane, D is down, Z is another zone, V is via, and X is no target.
func TestNextBatch(t *testing.T) {
	for _, c := range []struct {
		nodes string
		size  int
		want  string
	}{
		{"a b c", 2, "a b"},
		{"a bC cC", 3, "bC"},
		{"a bZ c", 3, "a c"},
		{"aV b c", 3, "b c"},
		{"aCV bC c", 3, "bC"},
		{"a b cDX", 2, "a"},
		{"a b cD", 2, "cD a"},
		{"a bD cD", 1, "bD"},
		{"a bD cDX", 1, "bD"},
		{"a bDX cDX", 2, ""},
		{"aC bCDX", 5, ""},
		{"aC bDX", 2, "aC"},
	} {
		room := capacity{size: c.size}
		var targets []*target
		for name := range strings.FieldsSeq(c.nodes) {
			has := func(letter string) string { return map[bool]string{true: name}[strings.Contains(name, letter)] }
			n := node.Summary{Name: name, IsControlPlane: has("C") != "", WhyDown: has("D"), Zone: has("Z")}
			if room.nodes, room.via = append(room.nodes, n), room.via+has("V"); has("X") == "" {
				targets = append(targets, &target{Summary: n, minion: name})
			}
		}
		sortTargets(targets, room.via)
		batch, whyNot := room.next(targets)
		if got := strings.Join(namesOf(batch), " "); got != c.want || (whyNot == "") == (c.want == "") {
			t.Errorf("%s, with batch=%d: got %q, %q; want %q", c.nodes, c.size, got, whyNot, c.want)
		}
	}
}
