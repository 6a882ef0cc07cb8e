// Package spelling suggests the word that a typo was meant to be. It knows nothing of what the words mean.
package spelling

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Suggest returns the name that word is a near miss of, or "".
func Suggest(word string, names []string) string {
	best, bestRank := "", 0
	for _, name := range names {
		a, b := Fold(word), Fold(name)
		distance := levenshtein.ComputeDistance(a, b)
		// Two edits turn most short words into others, so there only a swap counts.
		isSwap := distance == 2 && sameLetters(a, b)
		near, rank := distance <= 1 || isSwap || distance == 2 && len(b) > 7, 2*distance
		if isSwap { // which is the likeliest typo: tset is test, and not set
			rank = 1
		}
		if near && (best == "" || rank < bestRank) {
			best, bestRank = name, rank
		}
	}
	return best
}

var separators = strings.NewReplacer("_", "", "-", "")

// Fold makes dryRun, dry-run and dry_run one word.
func Fold(word string) string { return separators.Replace(strings.ToLower(word)) }

func sameLetters(a, b string) bool {
	x, y := []byte(a), []byte(b)
	slices.Sort(x)
	slices.Sort(y)
	return slices.Equal(x, y)
}
