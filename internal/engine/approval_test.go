package engine

import (
	"strings"
	"testing"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/digest"
)

func TestRefusalAfterAFirstDeployBlamesOnlyThatDeploy(t *testing.T) {
	planned := func(key []byte, revision int) *Digest {
		d := &Digest{Digest: digest.New(key)}
		d.Add("the arguments", "shop")
		d.Add(RevisionPart, revision)
		return d
	}
	approval := Approval{Approved: planned(nil, 0).String()}
	err := approval.Check(planned([]byte("the record's key"), 1))
	if err == nil || !strings.Contains(err.Error(), "a deploy since") || strings.Contains(err.Error(), "the arguments") {
		t.Errorf("got the error %v", err)
	}
}
