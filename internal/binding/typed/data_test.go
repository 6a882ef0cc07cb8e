package typed

import (
	"encoding/base64"
	"math"
	"math/rand/v2"
	"testing"
	"unicode/utf8"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/python"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/manifest"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/testkit"
)

const alphanumerics = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"

// shareOfGroups counts, among all groups of four letters and digits, those whose three bytes each pass a test.
func shareOfGroups(passes [256]bool) float64 {
	count := 0
	for n := range 62 * 62 * 62 * 62 { // in base64 the 62 are the digits from 0 to 61
		bits := n%62<<18 | n/62%62<<12 | n/62/62%62<<6 | n/62/62/62
		if passes[bits>>16] && passes[bits>>8&0xff] && passes[bits&0xff] {
			count++
		}
	}
	return float64(count) / (62 * 62 * 62 * 62)
}

// Only a length that is a multiple of four can be base64 without padding. For ASCII the share is
// counted exactly, with a line break allowed anywhere; for other text it is estimated from short passwords.
func TestFewerThanOneIn100000PasswordsAreTakenForBase64(t *testing.T) {
	if isSurelyEncoded("YWJjZGVm", "abcdef") {
		t.Error("eight characters are taken for proof")
	}
	for _, proof := range proofs {
		var passes [256]bool
		for b := range 128 {
			passes[b] = proof.decoded.MatchString(string(rune(b)))
		}
		perGroup := shareOfGroups(passes)
		if proof.decoded == anyText {
			perGroup = math.Cbrt(sampledShare(12, 400_000)) * 1.2 // a character may span two groups
		}
		if share := math.Pow(perGroup, float64(proof.from/4)); share >= 1e-5 {
			t.Errorf("from %d characters, %.2g are misread", proof.from, share)
		} else {
			t.Logf("from %d characters, at most %.2g are misread", proof.from, share)
		}
	}
}

func sampledShare(length, samples int) float64 {
	random, password, count := rand.New(rand.NewPCG(1, 1)), make([]byte, length), 0
	for range samples {
		for i := range password {
			password[i] = alphanumerics[random.IntN(len(alphanumerics))]
		}
		if decoded, _ := base64.StdEncoding.DecodeString(string(password)); utf8.Valid(decoded) && anyText.Match(decoded) {
			count++
		}
	}
	return float64(count) / float64(samples)
}

func TestWhatASecretsDataIsTakenFor(t *testing.T) {
	const inDoubt = "could be plain text or base64"
	for _, c := range []struct {
		given  string
		isFile bool
		want   string
	}{
		{"password", false, "password"},
		{"not base64!", false, "not base64!"},
		{"/w==", false, "/w=="},
		{"", false, ""},
		{"dmFsdWU=", false, "value"},
		{"cGFzc3dvcmQx", false, "password1"},
		{manifest.Base64("postgres://app:pw@db/x12"), false, "postgres://app:pw@db/x12"},
		{"Mike", false, inDoubt},
		{"YWRtaW4x", false, inDoubt},
		{"AAA=", false, inDoubt},
		{"YWRtaW4x", true, "admin1"},
		{"/w==", true, "\xff"},
		{"not base64!", true, "not base64!"},
	} {
		in := Input{Row: registry.For(registry.Secret), Live: func(object.Ref) (object.Object, error) { return nil, nil }}
		in.Data = (python.Map{{Key: "key", Value: c.given}})
		if c.isFile {
			in.Data, in.Document, in.Origin = nil, under("data", in.Data), FromFile
		}
		o, err := in.Object(quietHost{})
		if c.want == inDoubt {
			testkit.WantError(t, err, "data.key "+inDoubt, "string_data", "encoded_data")
		} else if got := o.Text("data", "key"); err != nil || got != manifest.Base64(c.want) {
			t.Errorf("%q gave %q, %v", c.given, got, err)
		}
	}
}
