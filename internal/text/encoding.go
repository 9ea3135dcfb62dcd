package text

import (
	"bufio"
	"errors"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
	"golang.org/x/text/transform"
)

// UTF8 returns the text of r as UTF-8 with no byte-order mark. Invalid UTF-8 is
// passed on unchanged, so that the caller can say where it is.
func UTF8(r io.Reader) (io.Reader, error) {
	buffered := bufio.NewReaderSize(r, 64<<10)
	head, err := buffered.Peek(4)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	return transform.NewReader(buffered, decoderFor(head)), nil
}

// decoderFor adds what BOMOverride lacks and stored files may use: UTF-32, and
// UTF-16 with no mark. YAML 1.2, section 5.2, tells them by their zero bytes.
func decoderFor(head []byte) transform.Transformer {
	switch {
	case len(head) < 4:
	case head[0] == 0 && head[1] == 0:
		return utf32.UTF32(utf32.BigEndian, utf32.UseBOM).NewDecoder()
	case head[2] == 0 && head[3] == 0:
		return utf32.UTF32(utf32.LittleEndian, utf32.UseBOM).NewDecoder()
	case head[0] == 0:
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM).NewDecoder()
	case head[1] == 0:
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewDecoder()
	}
	return unicode.BOMOverride(transform.Nop)
}
