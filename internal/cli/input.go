package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
)

// A standardInput can be read for one purpose only.
type standardInput struct {
	io.Reader
	reserved bool
}

// reserve fails the second time that a path asks for standard input.
func (in *standardInput) reserve(path string) error {
	if path != "-" {
		return nil
	}
	if in.reserved {
		return errors.New("standard input (-) can be read only once; give the other input as a file")
	}
	in.reserved = true
	return nil
}

// An unfinishedError says that a signal or the time-out ended the reading. That
// is a failure of the command, and not bad input.
type unfinishedError struct{ error }

func isUnfinished(err error) bool { return errors.As(err, new(unfinishedError)) }

// readUntilDone returns what read does, or an unfinishedError once ctx ends.
// Nothing can interrupt the opening of a FIFO, a read or a parser, so read is
// then left running until the process exits. It must change nothing.
func readUntilDone[T any](ctx context.Context, read func() (T, error)) (T, error) {
	var value, none T
	done := make(chan error, 1)
	go func() {
		var err error
		value, err = read()
		done <- err
	}()
	select {
	case err := <-done:
		if ctx.Err() == nil {
			return value, err
		}
	case <-ctx.Done():
	}
	return none, unfinishedError{fmt.Errorf("%w before the input was read to its end", context.Cause(ctx))}
}
