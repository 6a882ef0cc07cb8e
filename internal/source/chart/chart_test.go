package chart

import (
	"context"
	"strings"
	"testing"
	"testing/fstest"
)

func TestOCIAddressesAreTakenApart(t *testing.T) {
	for address, want := range map[string]Reference{
		"oci://host:5000/web":              {Repo: "oci://host:5000", Name: "web"},
		"oci://host/a/b/web/":              {Repo: "oci://host/a/b", Name: "web"},
		"oci://host:5000/a/web:1.0.0_b7":   {Repo: "oci://host:5000/a", Name: "web", Version: "1.0.0+b7"},
		"oci://host/web:1.0.0@sha256:0a1b": {Repo: "oci://host", Name: "web", Version: "1.0.0", Digest: "sha256:0a1b"},
	} {
		if got, err := ParseOCI(address, ""); got != want || err != nil {
			t.Errorf("%s: got %+v, %v", address, got, err)
		}
	}
	for _, address := range []string{"oci://host", "oci://user:word@host/web", "oci://host/two words"} {
		if _, err := ParseOCI(address, ""); err == nil || strings.Contains(err.Error(), "word") {
			t.Errorf("%s: got %v", address, err)
		}
	}
}

func TestCredentialsGoOnlyToAddressesBelowTheirOwn(t *testing.T) {
	access := Access{Repositories: []Repository{
		{URL: "https://example.com/", Username: "host"}, {URL: "https://example.com/team", Username: "team"}, {URL: "https://example.com/team/", Username: "later"},
	}}
	for address, want := range map[string]string{
		"https://example.com": "host", "https://example.com/team/": "team", "https://example.com/teams": "host",
		"http://example.com": "", "https://example.com.example.org": "", "https://example.com:8443": "", "https://example.com@example.org": "",
	} {
		if got := access.repositoryAt(address).Username; got != want {
			t.Errorf("%s: got those of %q, want %q", address, got, want)
		}
	}
}

func TestChartsThatDependOnEachOtherAreRefused(t *testing.T) {
	needing := func(name, other string) *fstest.MapFile {
		return &fstest.MapFile{Data: []byte("{apiVersion: v2, version: 1.0.0, name: " + name + ", dependencies: [{name: " + other + ", repository: 'file://../" + other + "'}]}")}
	}
	loader := Loader{Files: fstest.MapFS{"a/Chart.yaml": needing("a", "b"), "b/Chart.yaml": needing("b", "a")}}

	_, err := loader.Load(context.Background(), Reference{Path: "a"})

	if err == nil || !strings.HasSuffix(err.Error(), "it depends on itself") {
		t.Errorf("got %v", err)
	}
}
