package yamlnode

import (
	"fmt"
	"strings"
	"testing"
)

// The tests of package rules cover the messages and the limits, through Load.

func TestValuesKeepTheirTextAndPosition(t *testing.T) {
	var reader Reader
	file := &File{Name: "f.yaml"}
	root := reader.Read(file, []byte("base: &base {a: 010, b: True}\r\nother:\r\n  <<: *base\r\n  b: 1.0\r\n"))
	if err := file.Err(); err != nil {
		t.Fatal(err)
	}
	other := root.Get("other")
	if got, want := fmt.Sprint(other, " at ", other.Get("b").Position), "{b: 1.0, a: 010} at f.yaml:4:6"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestProblemsComeInTheOrderOfTheFile(t *testing.T) {
	var reader Reader
	file := &File{Name: "f.yaml"}
	root := reader.Read(file, []byte("a: 1\nb: ! keep\n"))
	root.Get("a").Is(List, "a")
	lines := strings.Split(fmt.Sprint(file.Err()), "\n")
	if len(lines) != 2 || !strings.HasPrefix(lines[0], "f.yaml:1:4: a is a single value") || !strings.HasPrefix(lines[1], "f.yaml:2:4: an unquoted") {
		t.Errorf("got %q", lines)
	}
}
