// Package typed turns the arguments of a call about one kind into an object,
// and an object into what such a call returns. It never uses the network, and
// its errors never quote a value.
package typed

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/python"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/manifest"
)

// A Host does what must be done exactly as Python does it, and takes warnings.
type Host interface {
	Str(value any) (string, error)
	DumpYAML(value any) (string, error)
	Warn(message string)
}

// An Input is what a call says of its object. A Map is nil if it was left out.
type Input struct {
	Row registry.Row
	Ref object.Ref

	Metadata, Spec, Data, StringData, EncodedData python.Map
	SecretType                                    string
	// Document is a source file's object, or a patch, as Origin says. It beats the arguments above.
	Document python.Map
	Origin   Origin

	// Live returns the object at an address, or nil. It is asked only if a value is ambiguous.
	Live func(object.Ref) (object.Object, error)
	// AppendHash ends the name with a hash of the data.
	AppendHash bool
}

// Object returns the whole object.
func (in Input) Object(host Host) (object.Object, error) {
	c := &converter{host: host}
	o, err := in.convert(c)
	if err != nil {
		return nil, err
	}
	delete(o, "status")
	o.DropServerFields()
	return o, in.complete(c, o)
}

// Patch returns the object's address and the fields to change. A null among them deletes its field.
func (in Input) Patch(host Host) (object.Object, error) {
	c := &converter{host: host, keepsNulls: true}
	o, err := in.convert(c)
	if err != nil {
		return nil, err
	}
	if len(o) == 0 {
		return nil, errors.New("either 'patch' or 'source' must be provided")
	}
	return o, in.complete(c, o)
}

// complete gives o its address, and its ambiguous values their reading.
func (in Input) complete(c *converter, o object.Object) error {
	if err := in.address(c.host, o); err != nil || c.ambiguities == nil {
		return err
	}
	live, err := in.Live(o.Ref())
	if err != nil {
		return err
	}
	warn := func(message string) { c.host.Warn(fmt.Sprintf("%s: %s", in.Ref, message)) }
	if err := manifest.Resolve(o, live, c.ambiguities, warn); err != nil {
		return fmt.Errorf("%s: %w", in.Ref, err)
	}
	return in.address(c.host, o) // whose hash is of the values
}

func (in Input) address(host Host, o object.Object) (err error) {
	ref := in.Ref
	if in.AppendHash {
		ref.Name, err = hashedName(host, in.Ref, o)
	}
	merge(o, ref.Object())
	return err
}

func (in Input) convert(c *converter) (object.Object, error) {
	if kind := in.Document.Get("kind"); kind != nil && kind != in.Row.Kind {
		//nolint:staticcheck // callers match this text
		return nil, fmt.Errorf("The source file should define only a %s object", in.Row.Kind)
	}
	c.kind = in.Row.GroupKind()
	o := object.Object{}
	// With isMore, add puts values beside those of earlier parts, and otherwise in their place.
	add := func(fields python.Map, from Origin, isMore bool) error {
		c.origin = from
		converted, err := c.value(in.lifted(fields), in.Row.Type, fieldPath{stringified: in.Row.Stringified})
		if err != nil {
			return fmt.Errorf("%s: %w", in.Ref, err)
		}
		part := object.Object(converted.(map[string]any))
		if earlier := o.Map("data"); earlier != nil && isMore {
			maps.Copy(earlier, part.Map("data"))
			delete(part, "data")
		}
		merge(o, part)
		o.FoldStringData()
		return nil
	}
	err := errors.Join(
		add(in.arguments(), FromArgument, false), add(in.Document, in.Origin, false),
		add(under("data", in.EncodedData), fromEncodedData, true),
		add(under("stringData", in.StringData), FromArgument, true),
	)
	if err != nil {
		return nil, err
	}
	return o, in.dropNamespace(c, o)
}

func under(field string, values python.Map) python.Map {
	if len(values) == 0 {
		return nil
	}
	return python.Map{{Key: field, Value: values}}
}

// dropNamespace leaves the namespace to the argument. To name another is an error,
// except in a ConfigMap or Secret, where saltext-kubernetes let it pass. But the
// argument's default must not put a new one where every tenant may look.
func (in Input) dropNamespace(c *converter, o object.Object) error {
	named := o.Text("metadata", "namespace")
	delete(o.Map("metadata"), "namespace")
	if named == "" || in.Ref.Namespace == "" || named == in.Ref.Namespace {
		return nil
	}
	mismatch := fmt.Sprintf("the namespace '%s' in its metadata does not match the 'namespace' argument", named)
	switch {
	case in.Row.Shape() != registry.WithData:
		return fmt.Errorf("%s: %s", in.Ref, mismatch)
	case in.Ref.Namespace == metav1.NamespaceDefault:
		c.ambiguities = append(c.ambiguities, manifest.Misplaced(mismatch+", which is 'default'; make them agree"))
	default:
		c.host.Warn(fmt.Sprintf("%s: %s, which decides", in.Ref, mismatch))
	}
	return nil
}

func (in Input) arguments() (fields python.Map) {
	for key, value := range map[string]python.Map{"metadata": in.Metadata, "spec": in.Spec, "data": in.Data} {
		if len(value) > 0 {
			fields = fields.With(key, value)
		}
	}
	if in.SecretType != "" {
		fields = fields.With("type", in.SecretType)
	}
	return fields
}

// lifted moves what is under "spec" to the top, for a kind that has no spec.
func (in Input) lifted(fields python.Map) python.Map {
	spec, isMap := fields.Get("spec").(python.Map)
	if !isMap || in.Row.Shape() != registry.Flat {
		return fields
	}
	rest := slices.DeleteFunc(slices.Clone(fields), func(e python.Entry) bool { return e.Key == "spec" })
	return append(rest, spec...)
}

// merge puts the fields of over, and those of its metadata, into o.
func merge(o, over object.Object) {
	metadata := o.Map("metadata")
	maps.Copy(o, over)
	if metadata != nil {
		maps.Copy(metadata, over.Map("metadata"))
		o["metadata"] = metadata
	}
}

// hashedName gives the names that saltext-kubernetes did, which are in use.
func hashedName(host Host, ref object.Ref, o object.Object) (string, error) {
	content := []any{o.Map("data")}
	if ref.GroupKind() == registry.Secret {
		content = append(content, o.Text("type"))
	}
	dump, err := host.DumpYAML(content)
	sum := sha256.Sum256([]byte(dump))
	return fmt.Sprintf("%s-%x", ref.Name, sum[:5]), err
}

// LeftOut returns the parts of the object o that no argument speaks of.
func (in Input) LeftOut(o object.Object) (paths []object.Path) {
	if in.Document == nil && in.Metadata == nil {
		paths = append(paths, object.Path{"metadata", object.Every})
	}
	for _, f := range fieldsOf(in.Row.Type) {
		if o[f.name] == nil && !in.HasContent() {
			paths = append(paths, object.Path{f.name})
		}
	}
	return paths
}

// Unwanted returns the labels and annotations that are given as None, as chains of keys.
func (in Input) Unwanted() (unwanted [][]string) {
	inDocument, _ := in.Document.Get("metadata").(python.Map)
	for section, content := range slices.Concat(in.Metadata, inDocument).All() {
		entries, _ := content.(python.Map)
		for key, value := range entries.All() {
			if value == nil && (section == "labels" || section == "annotations") {
				unwanted = append(unwanted, []string{"metadata", section, key})
			}
		}
	}
	return unwanted
}

// HasContent reports whether any argument gives more of the object than its metadata.
func (in Input) HasContent() bool {
	return in.Document != nil || in.Spec != nil || in.Data != nil || in.StringData != nil || in.EncodedData != nil
}

// Complete fills in the fields that o needs and leaves out. Each keeps the value
// that it has in live, which may be nil, since most cannot change.
func Complete(o, live object.Object) {
	for _, d := range registry.For(o.Ref().GroupKind()).Defaults {
		switch given := o.Get(d.Given...); {
		case given == nil || o.Get(d.Field...) != nil:
		case live.Get(d.Field...) != nil:
			o.Set(live.Get(d.Field...), d.Field...)
		default:
			o.Set(d.Value(given), d.Field...)
		}
	}
}
