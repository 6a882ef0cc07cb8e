// Package manifest turns YAML, JSON and Salt's own data into objects, each
// with its file and line. It never uses the network, and its errors never
// quote a value, since any value may be a secret.
package manifest

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/python"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
)

// A Document is one object as its manifest gives it.
type Document struct {
	// Origin is where to find it, as in "salt://app.yaml, line 12".
	Origin string
	// Ambiguities are to be resolved before the object is written.
	Ambiguities []Ambiguity
	// IsFromChart says that it may have the faults that Helm 3 accepts.
	IsFromChart bool
	fields      python.Map
}

// From returns the document with another origin.
func (d Document) From(origin string) Document {
	d.Origin = origin
	return d
}

// Fields returns the object with its keys in the manifest's order.
func (d Document) Fields() python.Map { return d.fields }

// Object returns a fresh copy of the object.
func (d Document) Object() object.Object { return unordered(d.fields).(map[string]any) }

// Header is Object without all but the kind and the metadata, and so costs less.
func (d Document) Header() object.Object {
	o := object.Object{}
	for _, key := range []string{"apiVersion", "kind", "metadata"} {
		o[key] = unordered(d.fields.Get(key))
	}
	return o
}

func unordered(value any) any {
	switch v := value.(type) {
	case python.Map:
		m := make(map[string]any, len(v))
		for _, e := range v {
			m[e.Key.(string)] = unordered(e.Value)
		}
		return m
	case []any:
		return python.List(v, unordered)
	case map[string]any:
		return runtime.DeepCopyJSON(v)
	default:
		return value
	}
}

// Text decodes a file: as UTF-8, unless a byte order mark says UTF-16.
func Text(name string, data []byte) (string, error) {
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return "", fmt.Errorf("%s: %w", name, err)
	}
	number := 0
	for line := range bytes.Lines(data) {
		number++
		if !utf8.Valid(line) {
			return "", fmt.Errorf("%s, line %d: not UTF-8; save the file as UTF-8", name, number)
		}
	}
	return string(data), nil
}

// Parse reads the objects in YAML or JSON text. Lists are unpacked.
func Parse(name, text string) ([]Document, error) { return (&loader{name: name}).parse(text) }

// ParseAsSalt is Parse with the types that Salt would give each value, whatever
// its field. warn hears of the text fields in which that changes a number.
func ParseAsSalt(name, text string, warn func(message string)) ([]Document, error) {
	return (&loader{name: name, asSalt: true, warn: warn}).parse(text)
}

func (l *loader) parse(text string) ([]Document, error) {
	// Files that were joined leave their byte order marks at the starts of lines.
	text = strings.ReplaceAll(text, "\n\uFEFF", "\n")
	if err := new(Tally).Add(l.name, text); err != nil {
		return nil, err
	}
	roots, err := parseJSON(text)
	if err == nil {
		return l.load(roots)
	}
	for root, err := range parseYAML(l.name, text) {
		if err == nil {
			err = l.document(root, object.Ref{}, 0)
		}
		if err != nil {
			return nil, err
		}
	}
	return l.documents, nil
}

// FromMap reads the objects in a map that Salt, or a JSON decoder, has parsed already.
func FromMap[M python.Map | map[string]any](name string, value M) ([]Document, error) {
	return (&loader{name: name}).load([]*yaml.Node{saltNode(value)})
}

// FromObject returns the document of an object that was not read from one place.
func FromObject(o object.Object) Document {
	var d Document
	for key, value := range o {
		d.fields = d.fields.With(key, value)
	}
	return d
}

// Check reports what keeps an object from being addressed.
func Check(o object.Object) error {
	ref := o.Ref()
	switch {
	case ref.APIVersion == "":
		return errors.New("the object has no 'apiVersion'")
	case ref.Kind == "":
		return errors.New("the object has no 'kind'")
	case ref.Name == "" && o.Get("metadata", "generateName") != nil:
		return fmt.Errorf("the %s has 'metadata.generateName', which would make a new object on every run; give it 'metadata.name'", ref.Kind)
	case ref.Name == "":
		return fmt.Errorf("the %s has no 'metadata.name'", ref.Kind)
	case ref.Namespace == python.NoneText:
		return errors.New(Missing(ref.GroupKind(), NamespacePath, nil, false).Problem)
	}
	return nil
}

const (
	// MaxText is in bytes, and ten times the largest release manifests in use.
	MaxText = 64 << 20
	// maxMarks bounds the values of a text before it is parsed: each needs a mark, and then some 300 bytes.
	maxMarks = 4_000_000
	// maxObjects is how many a set may have.
	maxObjects = 20_000
	// maxDepth is about five times the depth of the deepest CRDs in use.
	maxDepth = 200
	// maxAliased bounds, in bytes, what the aliases of one file expand to.
	maxAliased = 64 << 20
	// nodeSize is roughly what a value costs besides its text.
	nodeSize = 64
)

// A Tally holds texts, all together, to the limits.
type Tally struct{ bytes, marks int }

// Add counts a text. name is that of the whole.
func (t *Tally) Add(name, text string) error {
	t.bytes += len(text)
	if t.bytes > MaxText {
		return fmt.Errorf("%s is larger than the limit of %d MiB", name, MaxText>>20)
	}
	for _, mark := range []string{",", ":", "?", "- ", "-\n", "-\r", "-\t", "[", "{"} {
		t.marks += strings.Count(text, mark)
	}
	if t.marks > maxMarks {
		return fmt.Errorf("%s has more than the limit of %d million values, going by its punctuation", name,
			maxMarks/1_000_000)
	}
	return nil
}

// CheckCount refuses too many objects.
func CheckCount(name string, count int) error {
	if count > maxObjects {
		return fmt.Errorf("%s has more than the limit of %d objects", name, maxObjects)
	}
	return nil
}
