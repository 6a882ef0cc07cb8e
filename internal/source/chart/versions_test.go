package chart

import "testing"

func TestVersionIsFoundInTheLabelsOfAnOlderRecord(t *testing.T) {
	v := NewVersions(map[string]string{"helm.sh/chart=web-db-2.0.0": "", "helm.sh/chart=web-1.2.0-rc.1_b7": ""})
	for name, want := range map[string]string{"web": "1.2.0-rc.1+b7", "web-db": "2.0.0", "db": ""} {
		if got := v.labelled(name); got != want {
			t.Errorf("%s has the version %q, want %q", name, got, want)
		}
	}
}
