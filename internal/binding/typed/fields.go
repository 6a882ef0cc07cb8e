package typed

import (
	"reflect"
	"strings"
	"sync"
)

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
