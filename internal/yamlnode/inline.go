package yamlnode

import "strings"

// ReadInline reads a mapping that is written on one line, with or without its
// braces. It returns nil if there is none.
func (y *Reader) ReadInline(f *File, line string) *Node {
	f.inline = true
	if line = strings.TrimRight(line, " \t\r\n"); strings.ContainsAny(line, "\r\n") {
		f.Start().Fail("the text has several lines; write it on one, with commas between the keys, or use a file")
		return nil
	}
	if !strings.HasPrefix(strings.TrimSpace(line), "{") {
		line, f.added = "{"+line+"}", 1
	}
	return y.Read(f, []byte(line))
}
