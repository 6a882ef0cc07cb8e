package salt

import (
	"bytes"
	"testing"
)

func FuzzValueThatIsDecodedKeepsItsEncoding(f *testing.F) {
	f.Add([]byte(`{"a": [1, 2.5, null, true, "é", 123456789012345678901234567890]}`))
	f.Add([]byte(`{"\u0000": ["map", [1, {"\u0000": ["bytes", "aGk="]}, [2], {"\u0000": ["float", "nan"]}]]}`))
	f.Add([]byte(`{"\u0000": ["date", "2020-01-02"]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		value, err := Decode(data)
		if err != nil {
			return
		}
		if again, err := Decode(Encode(value)); err != nil || !bytes.Equal(Encode(again), Encode(value)) {
			t.Fatalf("%s became %s, %v", Encode(value), Encode(again), err)
		}
	})
}
