// Package source turns the manifest and source arguments into documents: it
// fetches files through Salt, renders templates, and hands the text to package
// manifest. It knows nothing of the cluster.
package source

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/manifest"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
)

// A Request says what to load.
type Request struct {
	// Manifest and Source each take an object, text, the location of a file or
	// a directory, or a list of these. If both are given, Source is used.
	Manifest, Source any
	// Hash is the source_hash of a single file.
	Hash string
	// Template names the engine that renders files, if any.
	Template string
	Context  salt.Map
	// Saltenv may be empty, for the minion's default.
	Saltenv string
	// AsSalt gives values the types that Salt's YAML would, not those of Kubernetes.
	AsSalt bool
}

// Load returns the request's documents, in order.
func Load(call *salt.Call, request Request) ([]manifest.Document, error) {
	name, value := "source", request.Source
	switch {
	case isBlank(request.Source) && request.Manifest == nil:
		return nil, errors.New("Either 'manifest' or 'source' must be provided") //nolint:staticcheck // callers match this text
	case isBlank(request.Source):
		name, value = "manifest", request.Manifest
	case request.Manifest != nil:
		call.Warn("both 'manifest' and 'source' are given; 'manifest' is ignored")
	}
	l := &loader{call: call, Request: request}
	if err := l.add(name, value); err != nil {
		return nil, err
	}
	if l.files == 0 && request.Hash != "" {
		return nil, errHashNeedsOneFile
	}
	if l.files == 0 && request.Template != "" {
		call.Warn("'template' renders files only, so the inline manifest is used as it is")
	}
	return l.documents, nil
}

func isBlank(value any) bool { return value == nil || value == "" }

type loader struct {
	Request
	call      *salt.Call
	documents []manifest.Document
	files     int
}

// location matches one line that is a URL or an absolute path.
var location = regexp.MustCompile(`^([a-zA-Z][a-zA-Z0-9+.-]*://|/)[^\n]*$`)

func (l *loader) add(name string, value any) error {
	switch v := value.(type) {
	case nil:
		return nil
	case salt.Map:
		return l.keep(manifest.FromSalt(name, v))
	case []any:
		for i, item := range v {
			if err := l.add(fmt.Sprintf("%s item %d", name, i+1), item); err != nil {
				return err
			}
		}
		return nil
	case string:
		if trimmed := strings.TrimSpace(v); location.MatchString(trimmed) {
			return l.addLocation(trimmed)
		}
		return l.add(name, []byte(v))
	case []byte:
		text, err := manifest.Text(name, v)
		if err != nil {
			return err
		}
		return l.keep(l.parse(name, text))
	default:
		return fmt.Errorf("%s must be an object, YAML or JSON text, a location, or a list of these, not %s", name, salt.Describe(value))
	}
}

func (l *loader) addLocation(where string) error {
	files, err := l.fetch(where)
	if err != nil {
		return err
	}
	if l.files += len(files); l.files > 1 && l.Hash != "" {
		return errHashNeedsOneFile
	}
	for _, f := range files {
		if err := l.addFile(f); err != nil {
			return err
		}
	}
	return nil
}

func (l *loader) addFile(f file) error {
	data, err := f.read()
	if err != nil {
		return err
	}
	if err := l.checkHash(f, data); err != nil {
		return err
	}
	text, err := manifest.Text(f.name(), data)
	if err != nil {
		return err
	}
	if l.Template == "" {
		return l.keep(l.parse(f.name(), text))
	}
	_, saltenv := l.splitSaltenv(f.location)
	text, err = l.call.Render(salt.Template{Engine: l.Template, Path: f.path, Text: text, Saltenv: saltenv, Context: l.Context})
	if err != nil {
		return fmt.Errorf("%s: %w", f.name(), err)
	}
	return l.keep(l.parse(f.name()+" (rendered)", text))
}

func (l *loader) parse(name, text string) ([]manifest.Document, error) {
	if l.AsSalt {
		return manifest.ParseAsSalt(name, text, l.call.Warn)
	}
	return manifest.Parse(name, text)
}

func (l *loader) keep(documents []manifest.Document, err error) error {
	l.documents = append(l.documents, documents...)
	return err
}
