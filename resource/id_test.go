package resource

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/testkit"
)

func TestObjectsShareNoNameAndEachMinionHasAStandInThatFitsTheRegistry(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		stem := strings.Repeat("a", rapid.IntRange(0, 70).Draw(t, "stem"))
		taken := map[string]bool{}
		for _, end := range rapid.SliceOfDistinct(rapid.StringMatching(`[a:.-]{1,4}`), rapid.ID).Draw(t, "ends") {
			object := entry{kind{word: "role"}, "shop", stem + end}
			n, fits := namesOf("minion1", "", object)
			other, _ := namesOf("minion2", "", object)
			if !fits || n.standIn == "" || len(n.standIn) > registryLimit || other.id != n.id {
				t.Fatalf("the names are %+v", n)
			}
			for _, name := range []string{n.id, n.alias, n.standIn, other.standIn} {
				if taken[name] {
					t.Fatalf("%s names two objects", name)
				}
				taken[name] = true
			}
		}
	})
}

func FuzzNameThatIsAcceptedIsPlainTextInATarget(f *testing.F) {
	f.Add("shop", "web-0")
	f.Add("", "system:node/*")
	f.Add("shop", "a\n")
	f.Fuzz(func(t *testing.T, namespace, name string) {
		n, fits := namesOf("minion1", "", entry{kind{word: "role"}, namespace, name})
		if fits && (strings.ContainsAny(n.id, "/*?[],~ \n\x00") || len(n.id) > fileLimit || len(n.standIn) > registryLimit) {
			t.Fatalf("the names are %+v", n)
		}
	})
}
