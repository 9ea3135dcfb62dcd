// Package note logs what is worth knowing. Unlike a warning, a note never
// changes an exit status.
package note

import (
	"context"
	"log/slog"
)

// Level lies between info and warn, so that a handler can collect the notes.
const Level = slog.LevelInfo + 1

// Log writes a note.
func Log(log *slog.Logger, message string, facts ...slog.Attr) {
	log.LogAttrs(context.Background(), Level, message, facts...)
}
