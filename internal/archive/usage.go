package archive

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

// entriesIn is the walk without what lies directly in root, where no run writes.
func entriesIn(root *os.Root, wantsNamespace func(string) bool) iter.Seq[Item] {
	return func(yield func(Item) bool) {
		for item := range walk(root, wantsNamespace, anyName) {
			inNamespace := filepath.Dir(item.Path) != "."
			unreadable := item.State == Unreadable && (item.Path == "." || wantsNamespace(item.Path))
			if (inNamespace || unreadable) && !yield(item) {
				return
			}
		}
	}
}

// Size adds up podsweep's own files, in every namespace. An archive that has
// not been made yet is empty.
func Size(ctx context.Context, dir string) (size int64, err error) {
	root, err := os.OpenRoot(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return 0, nil
	}
	if err != nil {
		return 0, err
	}
	defer root.Close()
	for item := range entriesIn(root, anyName) {
		if ctx.Err() != nil {
			return 0, context.Cause(ctx)
		}
		if entry, err := readContents(root, item, false); err == nil {
			size += entry.size
		}
	}
	return size, nil
}

// FreeBytes is what a user other than root may still write to the volume that
// holds dir, or that will once dir is made.
func FreeBytes(dir string) (int64, error) {
	var volume syscall.Statfs_t
	err := syscall.Statfs(dir, &volume)
	if parent := filepath.Dir(dir); errors.Is(err, fs.ErrNotExist) && parent != dir {
		return FreeBytes(parent)
	}
	// Some object stores claim exbibytes, which must not overflow a sum.
	return int64(min(float64(volume.Bavail)*float64(volume.Bsize), 1<<60)), err
}

// formatSize rounds a size to the form that a setting takes.
func formatSize(bytes int64) string {
	amount, units := float64(bytes)/1024, []string{"Ki", "Mi", "Gi", "Ti"}
	for amount >= 1024 && len(units) > 1 {
		amount, units = amount/1024, units[1:]
	}
	return strings.TrimSuffix(fmt.Sprintf("%.1f", amount), ".0") + units[0]
}
