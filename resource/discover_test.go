package resource

import (
	"testing"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/testkit"
)

func TestDataOfSecretsAndConfigMapsIsNeverFetched(t *testing.T) {
	for text, metadataOnly := range map[string]bool{"secret": true, "ConfigMaps": true, "pod": false} {
		k, err := parseKind(text)
		testkit.Must(t, err)
		scopes, err := config{namespaces: []string{"shop"}}.scopes(t.Context(), nil, k)
		testkit.Must(t, err)
		if scopes[0].options.MetadataOnly != metadataOnly {
			t.Errorf("%s is listed with %+v", text, scopes[0].options)
		}
	}
}
