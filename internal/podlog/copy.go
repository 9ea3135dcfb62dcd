package podlog

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"time"
)

const (
	// copyAttempts is how often a log is read before it counts as incomplete.
	copyAttempts = 3
	retryPause   = 250 * time.Millisecond
)

var (
	errCut     = errors.New("it broke off before its end")
	errRotated = errors.New("it was rotated while it was read")

	// kubeletErrorText matches the errors that a kubelet is known to send under status 200.
	kubeletErrorText = regexp.MustCompile(`(unable to retrieve container logs|failed to (try resolving symlinks|open log file|read log file|` +
		`tail \d+ lines of log file|seek \d+ in log file|get parse function|create fsnotify watcher)|rpc error: code = )[^\n]*\n?$`)
	cutStamp     = regexp.MustCompile(`^2\d{0,3}(-[\d:.TZ+-]*)?$`)
	logGoneError = regexp.MustCompile(`^unable to retrieve container logs|no such file or directory|` +
		`file does not exist|cannot find the (file|path) specified`)
)

// KubeletErrorIndex returns where a kubelet's error starts in the last line of
// a text, or -1. A program may have written the same words.
func KubeletErrorIndex(text []byte) int {
	if at := kubeletErrorText.FindIndex(text); at != nil {
		return at[0]
	}
	return -1
}

// A copier proves that a copy of a log is complete. The status cannot: the
// API server ends a stream that broke off like a whole one, and a kubelet
// sends its errors under 200.
//
// It asks for the last line first, and then looks for that line in the log.
// Both come with timestamps. These tell equal lines apart, and a program's
// words from the kubelet's, which have none.
type copier struct {
	read    ReadFunc
	to      Spool
	growing bool
}

// A retryableError is a reply under status 200 that another read may improve on.
type retryableError struct{ error }

func (e retryableError) Unwrap() error { return e.error }

// Copy writes a log to the spool. It returns nil only if the copy is complete,
// which for a growing log means up to the time of the call.
func Copy(ctx context.Context, read ReadFunc, to Spool, growing bool) error {
	c := copier{read, to, growing}
	for n := 1; ; n++ {
		err := c.attempt()
		switch {
		case !errors.As(err, new(retryableError)):
			return err
		case n < copyAttempts:
			select {
			case <-ctx.Done():
			case <-time.After(time.Duration(n) * retryPause):
			}
		case errors.Is(err, errRotated):
			// It rotates faster than it can be checked. All that the copy
			// lacks was written after the call, or is not served any more.
			return nil
		default:
			return err
		}
	}
}

func (c copier) attempt() error {
	tail, err := c.lastLine()
	if err != nil {
		return err
	}
	var whole summary
	err = c.read(Query{TailLines: AllLines, Timestamps: tail.stamped()}, func(reply io.Reader) (err error) {
		if err := c.to.Reset(); err != nil {
			return err
		}
		whole, err = scan(reply, c.to, tail.stamped(), tail.last)
		return err
	})
	switch {
	case err != nil:
		return err
	case endsInError(whole, tail):
		return kubeletErrorIn(whole)
	case tail.stamped():
		return c.checkStamped(whole, tail)
	default:
		return c.checkUnstamped(whole, tail)
	}
}

func (c copier) tail(lines int64, timestamps bool) (s summary, err error) {
	err = c.read(Query{TailLines: lines, Timestamps: timestamps}, func(reply io.Reader) (err error) {
		s, err = scan(reply, io.Discard, timestamps, line{})
		return err
	})
	return s, err
}

// lastLine reads the end of the log. The result has no timestamp if the log is
// empty or the node adds none, as some virtual kubelets do.
func (c copier) lastLine() (summary, error) {
	tail, err := c.tail(1, true)
	switch {
	case err != nil || tail.stamped() && tail.fullStamp && tail.endsInNewline():
		return tail, err
	case tail.stamped():
	case KubeletErrorIndex(tail.end) == 0, !tail.endsInNewline() && (KubeletErrorIndex(tail.end) > 0 || !tail.firstAt.IsZero()):
		return tail, kubeletErrorIn(tail)
	case cutStamp.Match(tail.end):
		return tail, retryableError{errCut}
	}
	// This reply may be cut too. Without the timestamp, a cut after the same
	// number of bytes falls elsewhere in the line.
	plain, err := c.tail(1, false)
	switch {
	case err != nil:
		return tail, err
	case tail.stamped() && startsWithStamp(plain, tail):
		return plain, nil
	case !plain.last.sameText(tail.last) && (!c.growing || !tail.stamped() && !tail.endsInNewline()):
		return tail, retryableError{errCut}
	case tail.lines == 0 || tail.endsInNewline() || tail.stamped() && KubeletErrorIndex(tail.end) < 0:
		return tail, nil
	}
	// A kubelet's errors have no newline, and come even if no line is asked for.
	none, err := c.tail(0, false)
	if err == nil && none.size > 0 {
		err = kubeletErrorIn(tail)
	}
	return tail, err
}

// startsWithStamp reports whether the timestamp of tail is also in the reply
// that was to have none, which makes it the program's own.
func startsWithStamp(plain, tail summary) bool {
	return plain.last.size > tail.last.size && plain.last.sum == tail.rawSum
}

// endsInError reports whether the last words of a reply are the kubelet's.
func endsInError(whole, tail summary) bool {
	switch {
	case whole.lines == 0:
		return false
	case tail.stamped() && !whole.stamped():
		return true
	default:
		return !whole.endsInNewline() && KubeletErrorIndex(whole.end) >= 0 && !bytes.HasSuffix(whole.end, tail.end)
	}
}

func kubeletErrorIn(reply summary) error {
	err := errors.New(string(bytes.TrimSpace(reply.end)))
	switch {
	case reply.lines == 1 && KubeletErrorIndex(reply.end) == 0 && logGoneError.Match(reply.end):
		return NoLog(err)
	case reply.lines > 1 && KubeletErrorIndex(reply.end) < 0:
		return retryableError{errCut}
	default:
		return retryableError{fmt.Errorf("the kubelet answered %q", err.Error())}
	}
}

func (c copier) checkStamped(whole, tail summary) error {
	switch {
	case whole.found:
		return nil
	case c.growing && whole.firstAt.After(tail.last.at) && !whole.endsInNewline():
		return retryableError{errCut}
	case c.growing && whole.firstAt.After(tail.last.at):
		return retryableError{errRotated}
	case c.growing && whole.last.at.After(tail.last.at):
		return nil
	case whole.last.size <= tail.last.size || !bytes.Contains(whole.end, lastBytes(tail.end, 64)):
		return retryableError{errCut}
	default:
		return c.checkLongLine(whole, tail)
	}
}

// checkLongLine is for a tail that may be only the end of the copy's last line:
// tailLines counts the runtime's records, and a long line is several. Only a
// tail that reaches back to the line's start has the same timestamp.
func (c copier) checkLongLine(whole, tail summary) error {
	var err error
	longer, records := tail, int64(1)
	for before := int64(0); longer.lines == 1 && longer.size > before && longer.last.at.After(whole.last.at); {
		before, records = longer.size, 2*records
		if longer, err = c.tail(records, true); err != nil {
			return err
		}
	}
	if longer.last.equal(whole.last) && bytes.HasSuffix(whole.end, tail.end) {
		if whole.endsInNewline() {
			return nil
		}
		// Both may be cut after the same number of bytes.
		if plain, err := c.tail(records, false); err != nil || plain.last.sameText(whole.last) {
			return err
		}
	}
	if c.growing && longer.last.at.Equal(whole.last.at) {
		// A line that is still being written, such as a progress bar, is never the same twice.
		if again, err := c.tail(1, true); err != nil || again.stamped() && !again.last.equal(tail.last) {
			return err
		}
	}
	return retryableError{errCut}
}

func (c copier) checkUnstamped(whole, tail summary) error {
	sameEnd := bytes.HasSuffix(whole.end, tail.end) && (tail.lines > 0 || whole.lines == 0)
	switch {
	case !sameEnd && (!c.growing || !whole.found):
		return retryableError{errCut}
	case whole.size == 0 || c.growing:
		return nil
	}
	// The same line may come again after a cut, so ask for more lines than the copy can have.
	longer, err := c.tail(whole.size+1, false)
	if err == nil && longer.size != whole.size {
		err = retryableError{errCut}
	}
	return err
}
