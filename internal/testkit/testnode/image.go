//go:build node

package testnode

import (
	"archive/tar"
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing/fstest"
)

// writeImages leaves an archive of each image in dir.
func writeImages(dir, podsweep, busybox string) error {
	program, programErr := os.ReadFile(podsweep)
	shell, shellErr := os.ReadFile(busybox)
	commands, listErr := exec.Command(busybox, "--list").Output()
	if err := errors.Join(programErr, shellErr, listErr, os.MkdirAll(dir, 0o755)); err != nil {
		return err
	}
	tools := fstest.MapFS{}
	for command := range strings.FieldsSeq(string(commands)) {
		tools["bin/"+command] = &fstest.MapFile{Mode: fs.ModeSymlink | 0o777, Data: []byte("busybox")}
	}
	tools["bin/busybox"] = &fstest.MapFile{Mode: 0o755, Data: shell}
	return errors.Join(
		// As in the Dockerfile, less the public authorities, which nothing here uses.
		writeImage(filepath.Join(dir, "podsweep.tar"), "podsweep:latest", `{"User": "65532:65532", "Entrypoint": ["/podsweep"], "Cmd": ["run"]}`,
			fstest.MapFS{"podsweep": {Mode: 0o755, Data: program}}),
		// With this command, it also serves as each pod's sandbox.
		writeImage(filepath.Join(dir, "busybox.tar"), Busybox, `{"Env": ["PATH=/bin"], "Cmd": ["/bin/sleep", "365d"]}`, tools),
	)
}

// writeImage writes an image of one layer, in the form of "docker save".
func writeImage(path, name, config string, files fs.FS) error {
	layer, err := tarOf(files)
	if err != nil {
		return err
	}
	image, err := tarOf(fstest.MapFS{
		"layer.tar":     {Data: layer},
		"manifest.json": {Data: fmt.Appendf(nil, `[{"Config": "config.json", "RepoTags": [%q], "Layers": ["layer.tar"]}]`, name)},
		"config.json": {Data: fmt.Appendf(nil, `{"architecture": "amd64", "os": "linux", "config": %s, "rootfs": {"type": "layers", "diff_ids": ["sha256:%x"]}}`,
			config, sha256.Sum256(layer))},
	})
	if err != nil {
		return err
	}
	return os.WriteFile(path, image, 0o600)
}

func tarOf(files fs.FS) ([]byte, error) {
	var archive bytes.Buffer
	writer := tar.NewWriter(&archive)
	err := errors.Join(writer.AddFS(files), writer.Close())
	return archive.Bytes(), err
}
