package states

import (
	"encoding/base64"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/python"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/part"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/manifest"
)

func partialStates() (all []salt.Function) {
	for _, p := range []partial{
		metadataPart("labels", "team: shop"), metadataPart("annotations", "example.com/owner: shop"),
		envPart, fieldsPart,
		dataPart("configmap", registry.ConfigMap, salt.TextMap, "coredns\n    - namespace: kube-system",
			"example.server: 'example.com { forward . 10.0.0.2 }'"),
		dataPart("secret", registry.Secret, inBase64, "db\n    - namespace: shop", "user: shop"),
	} {
		all = append(all, p.states()...)
	}
	return all
}

// keyList takes what salt.TextList takes, or a map for its keys.
func keyList(value any) (removal, error) {
	if m, isMap := value.(python.Map); isMap {
		value = python.List(m, func(e python.Entry) any { return e.Key })
	}
	if text, _ := value.(string); strings.Contains(text, ",") {
		return removal{}, errors.New("must be a list, and not text with commas")
	}
	keys, err := salt.TextList(value)
	return removal{keys: keys}, err
}

// inMap completes a part whose keys are those of one map.
func inMap(p partial, content salt.Param[map[string]string], where func(t *partTarget) (object.Path, error)) partial {
	p.content = content.Untyped()
	p.declare = func(t *partTarget, body object.Object) error {
		path, err := where(t)
		for key, value := range content.Of(t.call) {
			body.Set(value, append(slices.Clone(path), key)...)
		}
		return err
	}
	p.remove = func(t *partTarget, unwanted removal, o object.Object) error {
		path, err := where(t)
		if err == nil {
			maps.DeleteFunc(o.Map(path...), func(key string, _ any) bool { return slices.Contains(unwanted.keys, key) })
		}
		return err
	}
	return p
}

var podTemplate = salt.Flag("pod_template", "Change the Pod template instead of the object's own metadata. This restarts the Pods.")

func metadataPart(field, example string) partial {
	content := salt.Required(field, salt.TextMap, "The "+field+" to set, as a map.")
	return inMap(partial{
		stem: field, noun: field, extras: salt.List(podTemplate),
		example: "\n    - kind: Namespace\n    - object: shop\n    - " + field + ":\n        " + example,
	}, content, func(t *partTarget) (object.Path, error) {
		return part.Metadata(t.ref, field, podTemplate.Of(t.call))
	})
}

func dataPart(
	name string, kind schema.GroupKind, values salt.Type[map[string]string], address, example string,
) partial {
	content := salt.Required("data", values, "A map of keys to plain text.")
	content.Secret = kind == registry.Secret
	p := inMap(partial{
		stem: name + "_data", noun: "keys", kind: kind,
		example: "\n    - object: " + address + "\n    - data:\n        " + example,
	}, content, func(*partTarget) (object.Path, error) { return object.Path{"data"}, nil })
	declare, fromData := p.declare, p.remove
	p.declare = func(t *partTarget, body object.Object) error {
		for key, value := range content.Of(t.call) {
			if kind == registry.Secret && manifest.IsEncodedNone(value) {
				t.ambiguities = append(t.ambiguities, manifest.Missing(kind, object.Path{"data", key}, value, false))
			}
		}
		return declare(t, body)
	}
	p.remove = func(t *partTarget, unwanted removal, o object.Object) error {
		maps.DeleteFunc(o.Map("binaryData"), func(key string, _ any) bool {
			return slices.Contains(unwanted.keys, key)
		})
		return fromData(t, unwanted, o)
	}
	return p
}

// inBase64 encodes a map of text or bytes.
func inBase64(value any) (map[string]string, error) {
	return salt.MapOf(func(item any) (string, error) {
		data, err := salt.Bytes(item)
		return base64.StdEncoding.EncodeToString(data), err
	}, value)
}

var partFields = salt.Required("fields", salt.Mapping, "A part of the object, as in a manifest.")

var fieldsPart = partial{
	stem: "fields", noun: "fields", removable: fieldPaths,
	content: partFields.Untyped(),
	example: "\n    - kind: Deployment\n    - object: web\n    - fields:\n        spec:\n          minReadySeconds: 10",
	declare: func(t *partTarget, body object.Object) error {
		document, err := readFields(t.ref, partFields.Of(t.call))
		if err != nil {
			return err
		}
		fields := document.Object()
		t.ambiguities = document.Ambiguities
		maps.Copy(body, fields)
		body["metadata"] = t.ref.Object()["metadata"]
		maps.Copy(body.Map("metadata"), fields.Map("metadata"))
		switch {
		case body.Ref() != t.ref:
			return errors.New("'fields' must not change its apiVersion, kind, name or namespace")
		case body["status"] != nil && t.resource.HasStatus:
			return errors.New("its status is its controller's, and cannot be set")
		}
		return nil
	},
	remove: removeFields,
}

// removeFields takes paths, or fields as they are declared.
func removeFields(t *partTarget, unwanted removal, o object.Object) error {
	// A Secret has no stringData once it is stored.
	if t.ref.GroupKind() == registry.Secret {
		o["stringData"] = o["data"]
		defer delete(o, "stringData")
	}
	if unwanted.fields != nil {
		document, err := readFields(t.ref, unwanted.fields)
		if err != nil {
			return err
		}
		fields := document.Object()
		delete(fields, "apiVersion")
		delete(fields, "kind")
		part.Subtract(o, fields)
	} else {
		o.Overlay(nil, unwanted.paths)
	}
	if o.Ref() != t.ref {
		return errors.New("its apiVersion, kind, name and namespace cannot be removed")
	}
	return nil
}

// readFields gives them the meaning that they would have in the object's manifest.
func readFields(ref object.Ref, fields python.Map) (manifest.Document, error) {
	for key, value := range map[string]string{"apiVersion": ref.APIVersion, "kind": ref.Kind} {
		if !fields.Has(key) {
			fields = slices.Clone(fields).With(key, value)
		}
	}
	documents, err := manifest.FromMap("fields", fields)
	if err == nil && len(documents) != 1 {
		err = errors.New("'fields' must be a part of one object")
	}
	if err != nil {
		return manifest.Document{}, err
	}
	return documents[0], nil
}

// fieldPaths takes paths, or a map of fields.
func fieldPaths(value any) (removal, error) {
	if fields, isMap := value.(python.Map); isMap {
		return removal{fields: fields}, nil
	}
	texts, err := salt.TextList(value)
	if err != nil {
		return removal{}, err
	}
	paths, err := object.ParsePaths(texts)
	if err != nil {
		return removal{}, fmt.Errorf("must list paths: %w", err)
	}
	return removal{paths: paths}, nil
}
