package digest

import (
	"fmt"
	"slices"
	"testing"
)

func of(key string, parts int, changed ...int) *Digest {
	d := New([]byte(key))
	for i := range parts {
		d.Add(fmt.Sprint("part ", i), slices.Contains(changed, i))
	}
	return d
}

func TestDifferencesBlameOnlyWhatHasChanged(t *testing.T) {
	for _, parts := range []int{1, 16, 100, 5000} {
		approved, found := of("key", parts).String(), 0
		if err := Check(approved); err != nil || len(approved) > 135 {
			t.Fatalf("%s: %v", approved, err)
		}
		tries := min(parts, 100)
		for i := range tries {
			other := of("key", parts, i)
			names := other.Differences(approved)
			if other.String() == approved || len(names) > 0 && !slices.Equal(names, []string{fmt.Sprint("part ", i)}) {
				t.Fatalf("part %d of %d has changed, but the differences are %v", i, parts, names)
			}
			found += len(names)
		}
		if parts <= 100 && found < tries*3/4 {
			t.Errorf("of %d parts only %d were found", parts, found)
		}
	}
}

func TestDigestDependsOnItsKey(t *testing.T) {
	if of("one", 3).String() == of("other", 3).String() {
		t.Error("two keys give one digest")
	}
}
