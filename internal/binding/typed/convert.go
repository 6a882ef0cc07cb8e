package typed

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
	extensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/python"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/manifest"
)

// A converter walks Salt's data beside the API's Go type, which tells a field's
// name from a key of the user's. A field that the type lacks is passed on as it
// is: the server may be newer, and otherwise refuses it by name.
type converter struct {
	host       Host
	keepsNulls bool
	kind       schema.GroupKind
	// origin is where the fields in hand are from.
	origin Origin
	// ambiguities are those of all that has been converted.
	ambiguities []manifest.Ambiguity
}

// An Origin tells how some fields were given.
type Origin int

// The origins. FromFile is for a file that no template engine has rendered.
const (
	FromArgument Origin = iota
	FromFile
	FromTemplate
	fromEncodedData
)

// A fieldPath is a field, and the paths from there to those that take any value as text.
type fieldPath struct {
	name        string
	path        object.Path
	stringified []object.Path
}

func (p fieldPath) below(key string) fieldPath {
	return fieldPath{
		strings.TrimPrefix(p.name+"."+key, "."), slices.Concat(p.path, object.Path{key}),
		object.PathsBelow(p.stringified, key),
	}
}

func (p fieldPath) item(index int) fieldPath {
	return fieldPath{
		name: fmt.Sprintf("%s[%d]", p.name, index), path: slices.Concat(p.path, object.Path{strconv.Itoa(index)}),
	}
}

func (p fieldPath) isStringified() bool { return len(p.stringified) > 0 && len(p.stringified[0]) == 0 }

var (
	anything    = reflect.TypeFor[any]()
	schemaProps = reflect.TypeFor[extensionsv1.JSONSchemaProps]()
	servicePort = reflect.TypeFor[corev1.ServicePort]()
	// schemaUnions hold a schema, or else something that needs no converting.
	schemaUnions = map[reflect.Type]bool{
		reflect.TypeFor[extensionsv1.JSONSchemaPropsOrArray]():       true,
		reflect.TypeFor[extensionsv1.JSONSchemaPropsOrBool]():        true,
		reflect.TypeFor[extensionsv1.JSONSchemaPropsOrStringArray](): true,
	}
)

func (c *converter) value(value any, t reflect.Type, at fieldPath) (any, error) {
	t = pointee(t)
	if word, isWord := value.(manifest.Word); isWord && !manifest.IsData(c.kind, at.path) {
		value = word.Value
	}
	fields, isMap := value.(python.Map)
	items, isList := value.([]any)
	switch {
	case value == nil && c.keepsNulls:
		return nil, nil
	case manifest.IsData(c.kind, at.path):
		return c.data(value, t, at)
	case manifest.IsMissing(c.kind, at.path, value) && !slices.Equal(at.path, manifest.NamespacePath):
		// In a file that is no template, a map without a value is just empty.
		if a := manifest.Missing(c.kind, at.path, value, value == nil); a.Readings != nil || c.origin != FromFile {
			c.ambiguities = append(c.ambiguities, a)
		}
		return value, nil
	case at.isStringified():
		return c.stringify(value, t, at)
	case value == nil:
		return nil, nil
	case isMap && schemaUnions[t]:
		return c.mapping(fields, schemaProps, at)
	case isMap:
		return c.mapping(fields, t, at)
	case isList:
		return c.list(items, t, at)
	case t == servicePort:
		return c.mapping(python.Dict("port", value), t, at)
	}
	converted, err := scalar(value, t)
	if err != nil {
		return nil, fmt.Errorf("%s %w", cmp.Or(at.name, "the value"), err)
	}
	return converted, nil
}

func (c *converter) mapping(given python.Map, t reflect.Type, at fieldPath) (map[string]any, error) {
	result, spelt := make(map[string]any, len(given)), make(map[string]string, len(given))
	for _, entry := range given {
		key, err := c.host.Str(entry.Key)
		if err != nil {
			return nil, err
		}
		f := member(t, key)
		if earlier, repeated := spelt[f.name]; repeated {
			return nil, fmt.Errorf("%s is given twice, as '%s' and as '%s'", at.below(f.name).name, earlier, key)
		}
		value, err := c.value(entry.Value, f.of, at.below(f.name))
		if err != nil {
			return nil, err
		}
		// In free-form data, such as a schema's default, null is a value like any other.
		spelt[f.name] = key
		if value != nil || c.keepsNulls || isFreeForm(t) {
			result[f.name] = value
		}
	}
	return result, nil
}

func isFreeForm(t reflect.Type) bool {
	return t == anything || t == reflect.TypeFor[extensionsv1.JSON]()
}

// member returns what a key stands for in a value of a type.
func member(t reflect.Type, key string) field {
	switch t.Kind() {
	case reflect.Map:
		return field{key, t.Elem()}
	case reflect.Struct:
		if f, known := fieldsOf(t)[fold(key)]; known {
			return f
		}
	}
	return field{key, anything}
}

func (c *converter) list(items []any, t reflect.Type, at fieldPath) (list []any, err error) {
	of := anything
	if t.Kind() == reflect.Slice {
		of = t.Elem()
	}
	list = make([]any, len(items))
	for i, item := range items {
		if list[i], err = c.value(item, of, at.item(i)); err != nil {
			return nil, err
		}
	}
	return list, nil
}

// Convert turns Salt's data into JSON. A map is taken for part of the object
// at ref, if the kind of that is known.
func Convert(host Host, ref object.Ref, value any) (any, error) {
	t := anything
	if row := registry.For(ref.GroupKind()); row.Type != nil && row.APIVersion() == ref.APIVersion {
		t = row.Type
	}
	return (&converter{host: host, keepsNulls: true}).value(value, t, fieldPath{})
}

// A field is one of an API type's fields, under its name in JSON.
type field struct {
	name string
	of   reflect.Type
}

var knownFields sync.Map

// fieldsOf returns a struct's fields by their folded names.
func fieldsOf(t reflect.Type) map[string]field {
	if known, ok := knownFields.Load(t); ok {
		return known.(map[string]field)
	}
	fields := map[string]field{}
	addFields(fields, t)
	knownFields.Store(t, fields)
	return fields
}

func addFields(fields map[string]field, t reflect.Type) {
	for f := range t.Fields() {
		switch name, _, _ := strings.Cut(f.Tag.Get("json"), ","); {
		case name == "" && f.Anonymous && pointee(f.Type).Kind() == reflect.Struct:
			addFields(fields, pointee(f.Type))
		case name != "" && name != "-":
			fields[fold(name)] = field{name, f.Type}
		}
	}
}

var punctuation = strings.NewReplacer("_", "", "-", "", "$", "")

// fold makes one word of a field's name and of every way that Python spells it:
// clusterIP and cluster_ip, externalIPs and external_i_ps, from and _from.
func fold(name string) string { return strings.ToLower(punctuation.Replace(name)) }

func pointee(t reflect.Type) reflect.Type {
	if t.Kind() == reflect.Pointer {
		return t.Elem()
	}
	return t
}

var timestamp = reflect.TypeFor[metav1.Time]()

// Output returns an object, or None, as Kubernetes's Python client would: without
// nulls, and with timestamps that end in +00:00.
func Output(o object.Object) any {
	if o == nil {
		return nil
	}
	t := registry.For(o.Ref().GroupKind()).Type
	if t == nil {
		t = reflect.TypeFor[metav1.PartialObjectMetadata]()
	}
	return output(map[string]any(o), t)
}

func output(value any, t reflect.Type) any {
	t = pointee(t)
	switch v := value.(type) {
	case map[string]any:
		fields := make(map[string]any, len(v))
		for key, child := range v {
			if child != nil || t.Kind() != reflect.Struct {
				fields[key] = output(child, member(t, key).of)
			}
		}
		return fields
	case []any:
		if t.Kind() == reflect.Slice {
			return python.List(v, func(item any) any { return output(item, t.Elem()) })
		}
	case string:
		if local, isUTC := strings.CutSuffix(v, "Z"); isUTC && t == timestamp {
			return local + "+00:00"
		}
	}
	return value
}
