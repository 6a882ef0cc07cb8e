package redact

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/testkit"
)

func TestValueIsHiddenHoweverAMessageQuotesIt(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		value := rapid.StringMatching(`[A-Z]{3}[ -~\n\té]{0,20}[A-Z]{3}`).Draw(t, "value")
		var secrets Secrets
		secrets.Add(value)
		inJSON, _ := json.Marshal(value)
		message := fmt.Sprintf("%s %q %s %s", value, value, inJSON, base64.StdEncoding.EncodeToString([]byte(value)))
		if got := secrets.Scrub(message); got != `<hidden> "<hidden>" "<hidden>" <hidden>` {
			t.Fatalf("got %s", got)
		}
	})
}

func TestValueThatStartsWithAnotherLosesItsTailToo(t *testing.T) {
	var secrets Secrets
	secrets.Add("password")
	secrets.Scrub("builds the replacer")
	secrets.Add("password-2024\n")
	if got := secrets.Scrub("got password-2024."); got != "got <hidden>." {
		t.Errorf("got %s", got)
	}
}

const shopSecret = `
apiVersion: v1
kind: Secret
metadata: {name: database, namespace: shop, annotations: {kapp.k14s.io/original: copy, team: web}}
data: {password: aHVudGVyMg==}
stringData: {pin: "471", name: database}`

func TestShortValueIsHiddenOnlyInMessagesAboutItsSecret(t *testing.T) {
	secret := testkit.Object(t, shopSecret)
	var secrets Secrets
	secrets.Learn(secret)
	if got := secrets.Scrub("shop/database: hunter2 471"); got != "shop/database: <hidden> 471" {
		t.Errorf("elsewhere: got %s", got)
	}
	if got := new(Secrets).ShortValues(secret, `pin "471" on port 4711`); got != `pin "<hidden>" on port 4711` {
		t.Errorf("about the Secret: got %s", got)
	}
}

func TestRedactHidesValuesAndCopiesButKeepsKeys(t *testing.T) {
	secret := testkit.Object(t, shopSecret)
	redacted := new(Secrets).Redact(secret)
	got := fmt.Sprint(redacted["data"], redacted["stringData"], redacted.Get("metadata", "annotations"))
	if want := "map[password:<hidden>] map[name:<hidden> pin:<hidden>] map[kapp.k14s.io/original:<hidden> team:web]"; got != want {
		t.Errorf("got %s", got)
	}
	if secret.Text("stringData", "pin") != "471" {
		t.Error("the original was changed")
	}
}

func TestRepeatedShortValueIsHiddenEachTime(t *testing.T) {
	secret := testkit.Object(t, "{apiVersion: v1, kind: Secret, metadata: {name: pin}, stringData: {pin: '1234'}}")
	if got := new(Secrets).ShortValues(secret, "1234 1234 1234,1234"); strings.Contains(got, "1234") {
		t.Error(got)
	}
}

func TestWholeNumberAmongValuesIsHiddenInAListOfTexts(t *testing.T) {
	var secrets Secrets
	secrets.LearnValues(map[string]any{"password": int64(123456789)})
	if got := secrets.ScrubValues([]string{"123456789"}).([]string); got[0] != Hidden {
		t.Error(got)
	}
}

func TestPasswordsInAddressesAreFound(t *testing.T) {
	for address, want := range map[string][]string{
		"postgres://app:s3cretpw@db/x":                    {"s3cretpw"},
		"redis://:p@ss'w0rd@db:6379":                      {"p@ss'w0rd"},
		"amqp://u:a%2Fb@mq":                               {"a%2Fb", "a/b"},
		"mongodb://u:s3cretpw@db/x?appName=me@corp":       {"s3cretpw"},
		"app:s3cretpw@tcp(db:3306)/x":                     {"s3cretpw"},
		"https://ghp_0123456789abcdefghij@example.com/x":  {"ghp_0123456789abcdefghij"},
		"https://example.com/x?a=b&access_token=s3cretpw": {"s3cretpw"},
		"Server=db;Password=s3cretpw;":                    {"s3cretpw"},
		"ssh://git@example.com/x":                         nil,
		"http://example.com:8080/users/a@b":               nil,
		"example.com/web:1.25.3@sha256:abcdef":            nil,
	} {
		if got := InValues(map[string]any{"url": address}); !slices.Equal(got, want) {
			t.Errorf("%s gave %q", address, got)
		}
	}
}
