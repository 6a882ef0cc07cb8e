package manifest

import (
	"fmt"
	"strings"
)

const (
	// MaxText is in bytes, and ten times the largest release manifests in use.
	MaxText = 64 << 20
	// maxMarks bounds the values of a text before it is parsed: each needs a mark, and then some 300 bytes.
	maxMarks = 4_000_000
	// maxObjects is how many a set may have.
	maxObjects = 20_000
	// maxDepth is about five times the depth of the deepest CRDs in use.
	maxDepth = 200
	// maxAliased bounds, in bytes, what the aliases of one file expand to.
	maxAliased = 64 << 20
	// nodeSize is roughly what a value costs besides its text.
	nodeSize = 64
)

// A Tally holds texts, all together, to the limits.
type Tally struct{ bytes, marks int }

// Add counts a text. name is that of the whole.
func (t *Tally) Add(name, text string) error {
	t.bytes += len(text)
	if t.bytes > MaxText {
		return fmt.Errorf("%s is larger than the limit of %d MiB", name, MaxText>>20)
	}
	for _, mark := range []string{",", ":", "?", "- ", "-\n", "-\r", "-\t", "[", "{"} {
		t.marks += strings.Count(text, mark)
	}
	if t.marks > maxMarks {
		return fmt.Errorf("%s has more than the limit of %d million values, going by its punctuation", name,
			maxMarks/1_000_000)
	}
	return nil
}

// CheckCount refuses too many objects.
func CheckCount(name string, count int) error {
	if count > maxObjects {
		return fmt.Errorf("%s has more than the limit of %d objects", name, maxObjects)
	}
	return nil
}
