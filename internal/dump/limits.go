package dump

import (
	"bytes"
	"errors"
	"io"
)

const (
	// maxObjectBytes is well above the 1.5 MiB that etcd stores of one object.
	maxObjectBytes = 8 << 20
	// maxValues bounds the memory of decoding, which bytes do not: a real pod of
	// 1 MB has fewer than 200,000.
	maxValues = 250_000
	// maxEntries is for the lists directly under spec and status. An empty
	// container takes 3 bytes to write, and 400 to hold.
	maxEntries = 20_000
	// maxIdle is how many empty documents, empty lists, and nameless or repeated
	// objects a dump may have. Each useful object allows idlePerObject more.
	maxIdle       = 10_000
	idlePerObject = 4
)

var (
	errTooLarge       = errors.New("one object is larger than the limit of 8 MiB; " + hint)
	errTooManyValues  = errors.New("one object has more than the limit of 250,000 values; " + hint)
	errTooManyEntries = errors.New("one object has more than the limit of 20,000 containers, volumes and other entries of its spec and status; " + hint)
	errTooManyIdle    = errors.New("over 10,000 documents or items are empty, nameless or repeated; " + hint)
	errAliases        = errors.New("the aliases expand past the limit of 8 MiB or 250,000 values; " + hint)
)

// A gapReader fails if too much is read without an object, whatever it consists of.
type gapReader struct {
	io.Reader
	// gap counts the bytes since the last useful object.
	gap int
}

func (r *gapReader) Read(p []byte) (int, error) {
	// The parsers read ahead of the object that they work on.
	if r.gap > maxObjectBytes+batchBytes+2*readBytes {
		return 0, errTooLarge
	}
	n, err := r.Reader.Read(p)
	r.gap += n
	return n, err
}

// countIdle notes something that adds nothing to the dump.
func (r *Reader) countIdle() error {
	if r.idle++; r.idle > maxIdle+idlePerObject*(len(r.seen)+len(r.seenOthers)) {
		return errTooManyIdle
	}
	return nil
}

// checkJSONValues refuses a valid JSON object that would take too much memory to decode.
func checkJSONValues(data []byte) error {
	if len(data) < 2*maxEntries {
		return nil
	}
	values, entries := countValues(data, specListDepth)
	if values > maxValues {
		return errTooManyValues
	} else if entries > maxEntries {
		return errTooManyEntries
	}
	return nil
}

// The items of spec.containers are inside the object, its spec and the list. A
// Job has them inside its template and that one's spec too.
const specListDepth, templateListDepth = 3, 5

func countValues(data []byte, entryDepth int) (values, entries int) {
	depth, inList := 0, false
	for i := 0; i < len(data); i++ {
		switch c := data[i]; c {
		case '"':
			i += 1 + closingQuote(data[i+1:])
		case '}', ']':
			depth--
		case '{', '[':
			if depth++; depth == entryDepth {
				inList = c == '['
			}
			fallthrough
		case ',':
			if values++; depth == entryDepth && inList {
				entries++
			}
		}
	}
	return values, entries
}

// closingQuote returns the index of the first " that is not escaped, or len(s).
func closingQuote(s []byte) int {
	for i := 0; i < len(s); i++ {
		switch s[i] {
		case '"':
			return i
		case '\\':
			i++
		}
	}
	return len(s)
}

// jsonLength is about how long a text is in JSON, where some characters take six bytes.
func jsonLength(s []byte) int {
	return len(s) + 5*(bytes.Count(s, []byte("<"))+bytes.Count(s, []byte(">"))+bytes.Count(s, []byte("&")))
}
