package dump

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strings"
)

var compressions = []struct{ magic, name, command string }{
	{"\x1f\x8b", "gzip", "gzip -dc"},
	{"\x28\xb5\x2f\xfd", "zstd", "zstd -dc"},
	{"\xfd7zXZ", "xz", "xz -dc"},
	{"BZh", "bzip2", "bzip2 -dc"},
	{"\x04\x22\x4d\x18", "lz4", "lz4 -dc"},
	{"PK\x03\x04", "zip", "unzip -p"},
}

// refuseCompressed names the cause, where a parser would see only control characters.
func refuseCompressed(input *bufio.Reader) error {
	head, err := input.Peek(5)
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	for _, c := range compressions {
		if strings.HasPrefix(string(head), c.magic) {
			return fmt.Errorf(`the input is compressed with %s; unpack it first, or pipe it in with "%s FILE" and give - as the path`, c.name, c.command)
		}
	}
	return nil
}
