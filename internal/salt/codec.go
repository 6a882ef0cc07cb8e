package salt

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/python"
)

// Values cross the wire as JSON. What JSON cannot say is written as
// {tag: [type, payload]}:
//
//	bytes     base64
//	date      ISO 8601
//	datetime  ISO 8601
//	float     "NaN", "+Inf" or "-Inf"
//	map       [key, value, key, value, ...], if a key is not text or is the tag
//
// The shim's values.py is the other half.
const tag = "\x00"

// Decode reads a value that the shim encoded.
func Decode(data []byte) (any, error) {
	// Python's dicts have no duplicates, and to look for them takes time.
	return decode(jsontext.NewDecoder(bytes.NewBuffer(data), jsontext.AllowDuplicateNames(true)))
}

func decode(d *jsontext.Decoder) (any, error) {
	token, err := d.ReadToken()
	opening := token.Kind()
	switch {
	case err != nil || opening == 'n':
		return nil, err
	case opening == 't' || opening == 'f':
		return token.Bool(), nil
	case opening == '"':
		return token.String(), nil
	case opening == '0':
		return decodeNumber(json.Number(token.String()))
	}
	items := []any{}
	for d.PeekKind() != ']' && d.PeekKind() != '}' {
		item, err := decode(d)
		if err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	if _, err := d.ReadToken(); err != nil {
		return nil, err
	}
	switch {
	case opening == '[':
		return items, nil
	case len(items) == 2 && items[0] == tag:
		return decodeTagged(items[1])
	default:
		return python.Dict(items...), nil
	}
}

func decodeNumber(number json.Number) (any, error) {
	if small, err := number.Int64(); err == nil {
		return small, nil
	}
	if large, ok := new(big.Int).SetString(number.String(), 10); ok {
		return large, nil
	}
	return number.Float64()
}

func decodeTagged(body any) (any, error) {
	if parts, _ := body.([]any); len(parts) == 2 {
		text, _ := parts[1].(string)
		switch parts[0] {
		case "bytes":
			return base64.StdEncoding.DecodeString(text)
		case "date":
			return python.Date(text), nil
		case "datetime":
			return python.DateTime(text), nil
		case "float":
			return strconv.ParseFloat(text, 64)
		case "map":
			items, _ := parts[1].([]any)
			return python.Dict(items...), nil
		}
	}
	return nil, fmt.Errorf("malformed tagged value")
}

// Encode writes a value for the shim. It panics on a type that Python has no
// counterpart for, which is a fault in the caller.
func Encode(value any) []byte { return encode(nil, value) }

func encode(out []byte, value any) []byte {
	switch v := value.(type) {
	case nil, bool, int, int64, *big.Int, string, []string:
		text, _ := json.Marshal(v) // these types cannot fail
		return append(out, text...)
	case float64:
		return encodeFloat(out, v)
	case []byte:
		return encodeTagged(out, "bytes", base64.StdEncoding.EncodeToString(v))
	case python.Date:
		return encodeTagged(out, "date", string(v))
	case python.DateTime:
		return encodeTagged(out, "datetime", string(v))
	case []any:
		out = append(out, '[')
		for _, item := range v {
			out = append(encode(out, item), ',')
		}
		return closeWith(out, ']')
	case python.Map:
		return encodeMap(out, v)
	case map[string]any:
		m := make(python.Map, 0, len(v))
		for _, key := range slices.Sorted(maps.Keys(v)) {
			m = m.With(key, v[key])
		}
		return encodeMap(out, m)
	default:
		panic(fmt.Sprintf("a %T cannot be sent to Salt", value))
	}
}

func encodeFloat(out []byte, f float64) []byte {
	text := strconv.FormatFloat(f, 'g', -1, 64)
	if math.IsNaN(f) || math.IsInf(f, 0) {
		return encodeTagged(out, "float", text)
	}
	if !strings.ContainsAny(text, ".e") {
		text += ".0" // or Python would read an int
	}
	return append(out, text...)
}

func encodeMap(out []byte, m python.Map) []byte {
	needsTag := slices.ContainsFunc(m, func(e python.Entry) bool {
		key, isText := e.Key.(string)
		return !isText || key == tag
	})
	if needsTag {
		items := make([]any, 0, 2*len(m))
		for _, e := range m {
			items = append(items, e.Key, e.Value)
		}
		return encodeTagged(out, "map", items)
	}
	out = append(out, '{')
	for _, e := range m {
		out = append(encode(out, e.Key), ':')
		out = append(encode(out, e.Value), ',')
	}
	return closeWith(out, '}')
}

func encodeTagged(out []byte, kind string, payload any) []byte {
	out = append(encode(append(out, '{'), tag), ':')
	return append(encode(out, []any{kind, payload}), '}')
}

func closeWith(out []byte, bracket byte) []byte {
	return append(bytes.TrimSuffix(out, []byte(",")), bracket)
}
