package text

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"
)

// CopySafe copies text of any size to a terminal. It keeps lines and tabs,
// escapes the rest as Safe does, and ends the last line.
func CopySafe(w io.Writer, r io.Reader) error {
	in, out := bufio.NewReader(r), bufio.NewWriter(w)
	for last := '\n'; ; {
		c, size, err := in.ReadRune()
		if err != nil {
			if last != '\n' {
				_ = out.WriteByte('\n')
			}
			if errors.Is(err, io.EOF) {
				err = nil
			}
			return errors.Join(err, out.Flush())
		}
		switch last = c; {
		case c == '\n' || c == '\t' || !unprintable(c):
			_, err = out.WriteRune(c)
		case c == utf8.RuneError && size == 1:
			_ = in.UnreadRune()
			invalid, _ := in.ReadByte()
			_, err = fmt.Fprintf(out, `\x%02x`, invalid)
		case c == '\r' && nextIsNewline(in):
		default:
			_, err = out.WriteString(Safe(string(c)))
		}
		if err != nil {
			return err
		}
	}
}

func nextIsNewline(in *bufio.Reader) bool {
	next, _ := in.Peek(1)
	return string(next) == "\n"
}
