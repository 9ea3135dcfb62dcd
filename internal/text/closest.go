package text

import (
	"strings"

	"github.com/agnivade/levenshtein"
)

// Closest returns the candidate that word most likely misspells, or "".
func Closest(word string, candidates []string) string {
	word = normalize(Clip(word, 80))
	best, bestDistance := "", min(2, len(word)/2)+1
	for _, candidate := range candidates {
		if d := levenshtein.ComputeDistance(word, normalize(candidate)); d < bestDistance {
			best, bestDistance = candidate, d
		}
	}
	return best
}

var separators = strings.NewReplacer("_", "", "-", "", " ", "")

func normalize(word string) string {
	return strings.ToLower(separators.Replace(word))
}
