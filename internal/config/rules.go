package config

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"strings"

	"podsweep/rules"
)

// ErrNoRules says that none were given, and that the default file does not exist.
var ErrNoRules = errors.New("no rules: " + DefaultRules + ` does not exist; give a rules file with -f, or presets such as --presets jobs; "podsweep survey" shows what is leaking, and drafts rules`)

// ReadRules returns the files at path. An empty path means the default one,
// which need not exist if the settings have presets or inline rules.
func (s Settings) ReadRules(path string, stdin io.Reader, log *slog.Logger) ([]rules.Source, error) {
	if path == "" {
		path = DefaultRules
		// Lstat, because a broken link is a rules file that has gone missing.
		if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
			if len(s.Presets) == 0 && len(s.InlineRules) == 0 {
				return nil, ErrNoRules
			}
			return nil, nil
		}
	}
	reader := sourceReader{left: rules.MaxBytes + 1}
	err := reader.readPath(path, stdin, log)
	return reader.sources, err
}

// A sourceReader stops one byte past the limit, which the loader then refuses.
type sourceReader struct {
	sources []rules.Source
	left    int64
}

func (r *sourceReader) readPath(path string, stdin io.Reader, log *slog.Logger) error {
	if path == "-" {
		return r.read("stdin", stdin)
	}
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return r.readFile(path)
	}
	files, err := FilesIn(path, log)
	if err != nil {
		return err
	}
	for _, file := range files {
		if err := r.readFile(file); err != nil {
			return err
		}
	}
	return nil
}

// FilesIn returns a directory's files, with links followed. Names with a
// leading dot are left out, as are the ..data entries of a mounted ConfigMap.
func FilesIn(dir string, log *slog.Logger) ([]string, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, Unreadable(dir, err)
	}
	var files []string
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), ".") {
			continue
		}
		path := filepath.Join(dir, entry.Name())
		info, err := os.Stat(path)
		switch {
		case err != nil:
			return nil, Unreadable(path, err)
		case info.IsDir():
			log.Warn("skipped a subdirectory; only the files directly in a directory are read", "path", path)
		case !info.Mode().IsRegular():
			return nil, fmt.Errorf("%s: not a regular file; move it out of the directory", path)
		default:
			files = append(files, path)
		}
	}
	if len(files) == 0 {
		return nil, fmt.Errorf("%s: the directory holds no file; add one, or check the path and the mount", dir)
	}
	return files, nil
}

func (r *sourceReader) readFile(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return Unreadable(path, err)
	}
	defer file.Close()
	return r.read(path, file)
}

func (r *sourceReader) read(name string, content io.Reader) error {
	data, err := io.ReadAll(io.LimitReader(content, r.left))
	if err != nil {
		return Unreadable(name, err)
	}
	r.left -= int64(len(data))
	r.sources = append(r.sources, rules.Source{Name: name, Data: data})
	return nil
}

// Unreadable returns the error for a failure to read a file that the user named.
func Unreadable(path string, err error) error {
	var pathError *fs.PathError
	if errors.As(err, &pathError) {
		err = pathError.Err
	}
	fix := "check the path, and in a container the mount"
	if errors.Is(err, fs.ErrPermission) {
		fix = fmt.Sprintf("make it readable for user %d", os.Getuid())
	}
	return fmt.Errorf("%s: cannot be read: %w; %s", path, err, fix)
}
