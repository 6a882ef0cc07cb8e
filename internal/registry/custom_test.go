package registry

import (
	"testing"

	"k8s.io/apimachinery/pkg/runtime/schema"
)

func TestAKindIsCustomIfACRDDefinesItWhateverItsGroupIsCalled(t *testing.T) {
	for _, row := range rows {
		if IsCustom(row.GroupKind()) != row.IsOptional() {
			t.Errorf("%s: custom is %v", row.GroupKind(), !row.IsOptional())
		}
	}
	for _, name := range []string{"VolumeSnapshot.snapshot.storage.k8s.io", "Widget.example.com"} {
		if !IsCustom(schema.ParseGroupKind(name)) {
			t.Errorf("%s is taken for built in", name)
		}
	}
}
