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

// WithinOneTypo reports whether word is want, or differs from it by one letter
// or by two neighbours that changed places.
func WithinOneTypo(word, want string) bool {
	if extra := len(word) - len(want); extra < -1 || extra > 1 {
		return false
	}
	for i := 1; i < len(want); i++ {
		if word == want[:i-1]+want[i:i+1]+want[i-1:i]+want[i+1:] {
			return true
		}
	}
	return levenshtein.ComputeDistance(word, want) <= 1
}
