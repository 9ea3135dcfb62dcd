package cli

import (
	"context"
	"errors"
	"io"
)

// A standardInput can be read for one purpose only, and a signal ends the read.
type standardInput struct {
	ctx      context.Context
	source   io.Reader
	reserved bool
	pipe     *io.PipeReader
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

func (in *standardInput) Read(p []byte) (int, error) {
	if in.pipe == nil {
		// A read of the file itself cannot be interrupted.
		var writer *io.PipeWriter
		in.pipe, writer = io.Pipe()
		context.AfterFunc(in.ctx, func() { writer.CloseWithError(context.Cause(in.ctx)) })
		go func() {
			_, err := io.Copy(writer, in.source)
			writer.CloseWithError(err)
		}()
	}
	return in.pipe.Read(p)
}
