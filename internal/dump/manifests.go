package dump

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"strings"
)

const (
	manifestHint = "give the output of kustomize build or helm template"
	// maxListDepth is low because each level reads all that it holds again.
	maxListDepth = 8
)

// ReadManifests calls each for every object, under the limits of a dump. As kubectl
// apply does, it allows a repeated key, and Lists within Lists.
func ReadManifests(name string, input io.Reader, each func(Object) error) error {
	r := NewReader(nil, func(string) (string, io.ReadCloser, error) { return name, io.NopCloser(input), nil })
	r.onManifest = each
	if err := r.readFile(name); err != nil && !errors.Is(err, errEmpty) {
		return errors.New(strings.Replace(err.Error(), hint, manifestHint, 1))
	}
	return nil
}

func (r *Reader) manifest(data []byte, in *list) error {
	o := otherObject(data)
	// A List that is no item comes here only if it has no items.
	if o.Kind != "List" || in == nil {
		return errors.Join(r.onManifest(o), r.other(o))
	}
	if r.listDepth++; r.listDepth > maxListDepth {
		return errors.New("more than 8 Lists are nested in each other; " + hint)
	}
	defer func() { r.listDepth-- }()
	return newJSONStream(r, bytes.NewReader(data)).readValues()
}

// skipValue reads the rest of a value that is no list. A custom resource may have a field "items".
func (s *jsonStream) skipValue(first json.Token) error {
	for depth, token := 0, first; ; {
		switch token {
		case json.Delim('{'), json.Delim('['):
			depth++
		case json.Delim('}'), json.Delim(']'):
			depth--
		}
		if depth == 0 {
			return nil
		}
		var err error
		if token, err = s.decoder.Token(); err != nil {
			return s.invalid(err)
		}
	}
}
