package cli

import (
	"context"
	"errors"
	"io"
	"os"
)

// A standardInput can be read for one purpose, and gives way to a signal.
type standardInput struct {
	ctx     context.Context
	claimed bool
	pipe    *io.PipeReader
}

// claim reserves the input, if path asks for it.
func (in *standardInput) claim(path string) error {
	if path != "-" {
		return nil
	}
	if in.claimed {
		return errors.New("standard input (-) can be read only once; give a file for the other")
	}
	in.claimed = true
	return nil
}

func (in *standardInput) Read(p []byte) (int, error) {
	if in.pipe == nil {
		// A read of the file itself cannot be interrupted.
		var writer *io.PipeWriter
		in.pipe, writer = io.Pipe()
		context.AfterFunc(in.ctx, func() { writer.CloseWithError(context.Cause(in.ctx)) })
		go func() {
			_, err := io.Copy(writer, os.Stdin)
			writer.CloseWithError(err)
		}()
	}
	return in.pipe.Read(p)
}
