package text

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

var letters = regexp.MustCompile(`[a-z]+`)

// CorrectedGlob returns the glob with one word corrected so that it fits the name, or "".
func CorrectedGlob(glob, name string) string {
	if SameWords(glob, name) {
		return name
	}
	for _, at := range letters.FindAllStringIndex(glob, -1) {
		for _, word := range letters.FindAllString(name, -1) {
			corrected := glob[:at[0]] + word + glob[at[1]:]
			if fits, _ := path.Match(corrected, name); fits && IsTypoOf(glob[at[0]:at[1]], word) {
				return corrected
			}
		}
	}
	return ""
}

// IsTypoOf is stricter than WithinOneTypo, for names that users choose. It leaves out a
// series, such as teama and teamb, and short words that differ in a letter, such as test and rest.
func IsTypoOf(typed, word string) bool {
	if len(word) < 4 || typed == word || !WithinOneTypo(typed, word) {
		return false
	}
	if len(typed) != len(word) {
		return true
	}
	swapped := slices.Equal(slices.Sorted(slices.Values([]byte(typed))), slices.Sorted(slices.Values([]byte(word))))
	return swapped || len(word) > 4 && typed[len(typed)-1] == word[len(word)-1]
}

// SameWords reports whether two names differ only in letter case and separators.
func SameWords(a, b string) bool {
	return max(len(a)-len(b), len(b)-len(a)) <= 2 && strings.EqualFold(separators.Replace(a), separators.Replace(b))
}
