package release

import (
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"

	"golang.org/x/exp/apidiff"
	"golang.org/x/tools/go/gcexportdata"
)

// The compiler's export format changes with Go. So the stored data is what
// gcexportdata.Write makes, which only the x/tools in go.mod has to read, and
// today's packages are read by the toolchain's own importer. Before taking an
// x/tools that drops the stored format, convert the files with Read and Write.
func TestExportedAPI(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"rules", "sweep"} {
		path := "podsweep/" + name
		today := compiled(path)
		for _, r := range releases {
			released := must(gcexportdata.Read(r.unzipped(name+".export.gz"), token.NewFileSet(), map[string]*types.Package{}, path))
			if released.Scope().Len() == 0 {
				t.Fatalf("the stored API of %s in %s is empty", path, r.commit)
			}
			for _, change := range apidiff.Changes(released, today).Changes {
				if !change.Compatible {
					t.Errorf("package %s breaks code that was written for %s: %s", name, r.commit, change.Message)
				}
			}
		}
	}
}

func compiled(path string) *types.Package {
	return must(importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) {
		list := exec.Command("go", "list", "-export", "-f", "{{.Export}}", path)
		list.Stderr = os.Stderr
		file, err := list.Output()
		if err != nil {
			return nil, err
		}
		return os.Open(strings.TrimSpace(string(file)))
	}).Import(path))
}
