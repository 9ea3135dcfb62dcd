package text

import (
	"bufio"
	"bytes"
	"errors"
	"io"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

// UTF8 returns the text of r as UTF-8 with no byte-order mark. UTF-16 and
// UTF-32 are known by their mark or, as YAML specifies, by the zero bytes
// around a first character that is ASCII.
func UTF8(r io.Reader) (io.Reader, error) {
	buffered := bufio.NewReaderSize(r, 64<<10)
	head, err := buffered.Peek(4)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	if wide := wideEncoding(head); wide != nil {
		return wide.NewDecoder().Reader(buffered), nil
	}
	if mark := []byte("\xef\xbb\xbf"); bytes.HasPrefix(head, mark) {
		_, err = buffered.Discard(len(mark))
		return buffered, err
	}
	return buffered, nil
}

func wideEncoding(head []byte) encoding.Encoding {
	if len(head) < 4 {
		return nil
	}
	first := string(head[:2])
	switch {
	case first == "\x00\x00":
		return utf32.UTF32(utf32.BigEndian, utf32.UseBOM)
	case head[2] == 0 && head[3] == 0:
		return utf32.UTF32(utf32.LittleEndian, utf32.UseBOM)
	case first == "\xfe\xff" || head[0] == 0:
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	case first == "\xff\xfe" || head[1] == 0:
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	}
	return nil
}
