// Package text reads files in the encodings that people save them in, and
// makes untrusted text safe to show.
package text

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Safe escapes every character that a terminal could act on, such as
// ESC, line breaks and direction marks, so that s stays one line of text.
func Safe(s string) string {
	if !strings.ContainsFunc(s, unprintable) {
		return s
	}
	var safe strings.Builder
	for _, r := range s {
		if unprintable(r) {
			safe.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			safe.WriteRune(r)
		}
	}
	return safe.String()
}

func unprintable(r rune) bool {
	return r == utf8.RuneError || !unicode.IsPrint(r)
}

// Clip shortens s to at most limit bytes and an ellipsis, between characters.
func Clip(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	for limit > 0 && !utf8.RuneStart(s[limit]) {
		limit--
	}
	return s[:limit] + "..."
}

// Line makes text of any origin and size fit for one line of output.
func Line(s string) string {
	// Passwords first, because one that is cut in two is not recognised.
	return Safe(Clip(WithoutPasswords(s), maxLineBytes))
}

// maxLineBytes has room for a verdict's reason together with a server's error.
const maxLineBytes = 2048

// Quote returns the start of s in quotes, for a message about a value of any size.
func Quote(s string) string {
	return strconv.Quote(Clip(s, 80))
}

// Count returns "1 pod" or "2 pods".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return strconv.Itoa(n) + " " + noun + "s"
}

var urlPassword = regexp.MustCompile(`(://[^/\s:@]*):\S*@`)

// WithoutPasswords hides the password of every URL in s.
func WithoutPasswords(s string) string {
	if !strings.Contains(s, "://") {
		return s
	}
	return urlPassword.ReplaceAllString(s, "$1:xxxxx@")
}

// Lines returns each error of a joined one as a line that is safe to show.
func Lines(err error) []string {
	if err == nil {
		return nil
	}
	joined, ok := err.(interface{ Unwrap() []error })
	if !ok {
		return []string{Line(err.Error())}
	}
	var lines []string
	for _, part := range joined.Unwrap() {
		lines = append(lines, Lines(part)...)
	}
	return lines
}
