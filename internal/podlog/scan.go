package podlog

import (
	"bufio"
	"bytes"
	"errors"
	"hash/crc32"
	"io"
	"time"
)

const (
	// lineEndBytes is room for any error that a kubelet appends to a line.
	lineEndBytes = 1024
	// maxStampBytes is the length of 2006-01-02T15:04:05.000000000+07:00 and a space.
	maxStampBytes = 36
)

// A line identifies a line of any length.
type line struct {
	// at is the kubelet's timestamp, or zero if the line has none.
	at time.Time
	// size and sum leave the timestamp out.
	size int64
	sum  uint32
}

func (l line) sameText(other line) bool { return l.size == other.size && l.sum == other.sum }

func (l line) equal(other line) bool { return l.at.Equal(other.at) && l.sameText(other) }

// A summary is what stays in memory of one reply.
type summary struct {
	lines, size int64
	firstAt     time.Time
	last        line
	// end is the end of the last line.
	end []byte
	// rawSum covers the last line with its timestamp.
	rawSum uint32
	// fullStamp is set if the last timestamp has nine decimals, as a kubelet's has.
	fullStamp bool
	// found is set if the reply has the line that was looked for.
	found bool
}

func (s summary) stamped() bool { return !s.last.at.IsZero() }

func (s summary) endsInNewline() bool { return bytes.HasSuffix(s.end, []byte("\n")) }

// scan copies a reply to out, and looks for one line in it. With stamped,
// it takes the timestamp off each line.
func scan(reply io.Reader, out io.Writer, stamped bool, wanted line) (summary, error) {
	var s summary
	in, buffered := bufio.NewReaderSize(reply, 16<<10), bufio.NewWriterSize(out, 16<<10)
	for lineStart := true; ; {
		piece, err := in.ReadSlice('\n')
		if len(piece) > 0 {
			if lineStart {
				s.found = s.found || s.lines > 0 && s.last.equal(wanted)
				s.rawSum = crc32.ChecksumIEEE(piece)
				piece = s.startLine(piece, stamped)
			} else {
				s.rawSum = crc32.Update(s.rawSum, crc32.IEEETable, piece)
			}
			s.add(piece)
			if _, err := buffered.Write(piece); err != nil {
				return s, err
			}
		}
		switch lineStart = err == nil; {
		case errors.Is(err, io.EOF):
			s.found = s.found || s.last.equal(wanted)
			return s, buffered.Flush()
		case err != nil && !errors.Is(err, bufio.ErrBufferFull):
			return s, err
		}
	}
}

// startLine returns the first piece of a line without its timestamp.
func (s *summary) startLine(piece []byte, stamped bool) []byte {
	s.last, s.end = line{}, s.end[:0]
	stamp, _, spaced := bytes.Cut(piece[:min(len(piece), maxStampBytes)], []byte(" "))
	var at time.Time
	if stamped && spaced && at.UnmarshalText(stamp) == nil {
		s.last.at, piece = at, piece[len(stamp)+1:]
		s.fullStamp = len(stamp) == len("2006-01-02T15:04:05.000000000Z") || len(stamp) == maxStampBytes-1
	}
	if s.lines++; s.lines == 1 {
		s.firstAt = s.last.at
	}
	return piece
}

func (s *summary) add(piece []byte) {
	s.size += int64(len(piece))
	s.last.size += int64(len(piece))
	s.last.sum = crc32.Update(s.last.sum, crc32.IEEETable, piece)
	s.end = append(s.end, lastBytes(piece, lineEndBytes)...)
	s.end = s.end[:copy(s.end, lastBytes(s.end, lineEndBytes))]
}

func lastBytes(data []byte, n int) []byte { return data[max(0, len(data)-n):] }
