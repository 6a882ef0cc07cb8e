package typed

import (
	"encoding/base64"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/manifest"
)

// data converts one of a ConfigMap's or a Secret's values. Where that is ambiguous it gives what
// saltext-kubernetes would have stored, from which the names of append_hash are made.
func (c *converter) data(value any, t reflect.Type, at fieldPath) (any, error) {
	word, isWord := value.(manifest.Word)
	if isWord {
		value = word.Value
	}
	// As in a manifest's file, a ConfigMap's key without a value is empty.
	isWord = isWord || value == nil && c.origin == FromFile && c.kind == registry.ConfigMap
	if value == nil && c.keepsNulls {
		return nil, nil
	}
	if c.origin == fromEncodedData {
		return checkEncoded(value, at.path[1])
	}
	if value == nil && !at.isStringified() {
		return nil, errors.New(manifest.Missing(c.kind, at.path, nil, true).Problem)
	}
	converted, err := c.stringify(value, t, at)
	if _, isBytes := value.([]byte); err != nil || isBytes || !at.isStringified() {
		return converted, err
	}
	text, isSecret := converted.(string), c.kind == registry.Secret
	stored := func(text string) string {
		if isSecret {
			return manifest.Base64(text)
		}
		return text
	}
	// What a template prints as null may be a missing value, by way of the filters json and yaml.
	switch isMissing := manifest.IsMissing(c.kind, at.path, value); {
	case isWord && (!isMissing || c.origin == FromFile):
		c.ambiguities = append(c.ambiguities, manifest.Ambiguity{
			Path: manifest.AsStored(at.path), Readings: []any{stored(text)}, Default: stored(word.Spelling),
			IsHarmless: func(given, held any) bool { return held != given || text == word.Spelling },
			Problem:    at.name + " is stored as Python spells it, and would be as the file does in a new object; put the spelling that is meant in quotes",
		})
	case isMissing:
		c.ambiguities = append(c.ambiguities, manifest.Missing(c.kind, at.path, stored(text), value == nil))
	case t == binary:
		_, isText := value.(string)
		return c.guess(text, at, isText && c.origin != FromArgument), nil
	}
	if t == binary {
		return manifest.Base64(text), nil
	}
	return text, nil
}

func isEncodedText(value any) bool {
	text, _ := value.(string)
	decoded, err := base64.StdEncoding.DecodeString(text)
	return err == nil && text != "" && utf8.Valid(decoded)
}

func checkEncoded(value any, key string) (any, error) {
	if value == nil || manifest.IsNone(value) {
		return nil, fmt.Errorf("encoded_data.%s is None, which is what a missing pillar value renders to; supply the value", key)
	}
	text, err := salt.Text(value)
	if err != nil {
		return nil, fmt.Errorf("encoded_data.%s %w", key, err)
	}
	decoded, err := base64.StdEncoding.DecodeString(strings.Join(strings.Fields(text), ""))
	if err != nil {
		return nil, fmt.Errorf("encoded_data.%s is not base64; plain text belongs in string_data", key)
	}
	return manifest.Base64(string(decoded)), nil
}

// guess returns a value under a Secret's data as it is stored. In a manifest that field is base64 by definition.
func (c *converter) guess(text string, at fieldPath, isInManifest bool) string {
	decoded, err := base64.StdEncoding.DecodeString(text)
	asEncoded, asPlain := manifest.Base64(string(decoded)), manifest.Base64(text)
	switch {
	case err != nil || !utf8.Valid(decoded) && !isInManifest:
		return asPlain
	case !utf8.Valid(decoded):
		c.ambiguities = append(c.ambiguities, manifest.Ambiguity{
			Path: at.path, Readings: []any{asPlain}, Default: asEncoded,
			// Such a password used to be stored as it is, and the next one must not turn into bytes.
			IsHarmless: func(given, held any) bool {
				return held != given && (strings.Contains(text, "=") || !isEncodedText(held))
			},
			Problem: at.name + " would be decoded from base64 into bytes, and the live value is text; move it to stringData if it is plain, or else to encoded_data",
		})
		return asPlain
	case !isInManifest && !isSurelyEncoded(text, string(decoded)):
		c.ambiguities = append(c.ambiguities, manifest.Ambiguity{
			Path: at.path, Readings: []any{text, asPlain},
			Problem: at.name + " could be plain text or base64; move it to string_data if it is plain, or else to encoded_data",
		})
	}
	return text
}

// proofs are what base64 without padding must decode to, by its length, so
// that fewer than 1 in 100,000 random passwords of letters and digits do.
var proofs = []struct {
	from    int
	decoded *regexp.Regexp
}{
	{24, anyText},
	{20, regexp.MustCompile(`^[ -~\t\r\n]*$`)},
	{16, regexp.MustCompile(`^[\w .,:/@=+!#$%-]*\n?$`)},
	{12, regexp.MustCompile(`^[a-z\d_.-]*\n?$`)},
}

var anyText = regexp.MustCompile(`^[\P{Cc}\t\r\n]*$`)

// isSurelyEncoded is for base64 that decodes to UTF-8.
func isSurelyEncoded(text, decoded string) bool {
	if text == "" || strings.Contains(text, "=") {
		return anyText.MatchString(decoded)
	}
	for _, proof := range proofs {
		if len(decoded)/3*4 >= proof.from {
			return proof.decoded.MatchString(decoded)
		}
	}
	return false
}
