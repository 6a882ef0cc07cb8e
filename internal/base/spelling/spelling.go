// Package spelling suggests the word that a typo was meant to be. It knows nothing of what the words mean.
package spelling

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Suggest returns the name that word is a near miss of, or "".
func Suggest(word string, names []string) string {
	best, bestDistance := "", 0
	for _, name := range names {
		a, b := Fold(word), Fold(name)
		distance := levenshtein.ComputeDistance(a, b)
		// Two edits turn most short words into others, so there only a swap counts.
		near := distance <= 1 || distance == 2 && (len(b) > 7 || sameLetters(a, b))
		if near && (best == "" || distance < bestDistance) {
			best, bestDistance = name, distance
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
