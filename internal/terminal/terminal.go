// Package terminal knows what an output can show, and draws progress on it.
package terminal

import (
	"io"
	"os"

	"golang.org/x/term"
)

// A Screen describes an output. The zero value is a pipe or a file.
type Screen struct {
	// Width is 0 if the output is not a terminal.
	Width  int
	Colour bool
	// Redraws is true if a line can be drawn over.
	Redraws bool
}

// Of describes a file.
func Of(file *os.File) Screen {
	if !term.IsTerminal(int(file.Fd())) {
		return Screen{}
	}
	width, _, err := term.GetSize(int(file.Fd()))
	if err != nil || width < 1 {
		width = 80
	}
	capable := os.Getenv("TERM") != "dumb"
	return Screen{Width: width, Redraws: capable, Colour: capable && os.Getenv("NO_COLOR") == ""}
}

// Open opens the controlling terminal, wherever the standard streams lead.
func Open() (io.ReadWriteCloser, Screen, error) {
	file, err := os.OpenFile("/dev/tty", os.O_RDWR, 0)
	if err != nil {
		return nil, Screen{}, err
	}
	return file, Of(file), nil
}

// DiscardInput drops what was typed at a terminal and has not been read, also
// an unfinished line. Any other reader keeps its input.
func DiscardInput(from io.Reader) error {
	if file, ok := from.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		return flushInput(int(file.Fd()))
	}
	return nil
}

// IsTerminal reports whether a person is likely to be watching.
func (s Screen) IsTerminal() bool { return s.Width > 0 }

// A Colour is an ANSI colour or style code.
type Colour string

// The colours.
const (
	Bold   Colour = "1"
	Faint  Colour = "2"
	Red    Colour = "31"
	Green  Colour = "32"
	Yellow Colour = "33"
	Cyan   Colour = "36"
)

// Paint colours text, if the screen shows colour.
func (s Screen) Paint(colour Colour, text string) string {
	if !s.Colour {
		return text
	}
	return "\x1b[" + string(colour) + "m" + text + "\x1b[0m"
}
