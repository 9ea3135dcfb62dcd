package text

import "strings"

// Closest returns the candidate that word most likely misspells, or "".
func Closest(word string, candidates []string) string {
	word = bare(Clip(word, 80))
	best, bestDistance := "", min(2, len(word)/2)+1
	for _, candidate := range candidates {
		if d := editDistance(word, bare(candidate)); d < bestDistance {
			best, bestDistance = candidate, d
		}
	}
	return best
}

var separators = strings.NewReplacer("_", "", "-", "", " ", "")

func bare(word string) string {
	return strings.ToLower(separators.Replace(word))
}

func editDistance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0] = i + 1
		for j := range len(b) {
			substitution := diagonal
			if a[i] != b[j] {
				substitution++
			}
			diagonal = row[j+1]
			row[j+1] = min(substitution, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
