package spelling

import "testing"

func TestOnlyANearMissGetsASuggestion(t *testing.T) {
	names := []string{"name", "namespace", "cluster", "dry_run", "set", "test", "context", "timeout"}
	for word, want := range map[string]string{
		"namespce": "namespace", "nmaespace": "namespace", "Namespace": "namespace", "clustr": "cluster",
		"dryRun": "dry_run", "dry-run": "dry_run", "tset": "test",
		"wait": "", "host": "", "labels": "", "time": "",
	} {
		if got := Suggest(word, names); got != want {
			t.Errorf("%s: got %q, want %q", word, got, want)
		}
	}
}
