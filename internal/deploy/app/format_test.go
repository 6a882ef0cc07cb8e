package app

import (
	"encoding/base64"
	"encoding/json"
	"os"
	"reflect"
	"testing"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/testkit"
)

func parentWith(packed []byte) object.Object {
	parent := kube.Secrets.Ref("shop", "salt-app.shop").Object()
	parent["type"], parent["data"] = "salt-k8s-bridge/app", map[string]any{"record": base64.StdEncoding.EncodeToString(packed)}
	return parent
}

func storedRecord(t *testing.T) (text []byte, r *Record) {
	text, err := os.ReadFile("testdata/format1.json")
	testkit.Must(t, err)
	r, err = decodeRecord(parentWith(pack(json.RawMessage(text))))
	testkit.Must(t, err)
	return text, r
}

func wantSameJSON(t *testing.T, got any, want []byte) {
	t.Helper()
	text, err := json.Marshal(got)
	testkit.Must(t, err)
	if !reflect.DeepEqual(testkit.Object(t, string(text)), testkit.Object(t, string(want))) {
		t.Errorf("got %s, want %s", text, want)
	}
}

func TestRecordOfFormat1OpensWhole(t *testing.T) {
	text, r := storedRecord(t)
	wantSameJSON(t, r, text)
}

func TestSetOfFormat1OpensWhole(t *testing.T) {
	text := []byte(`{"force":true,"replace":true,"ignore":[["spec","replicas"]],"noRestart":true,"objects":[{"n":9007199254740993}]}`)
	var s snapshot
	testkit.Must(t, unpack(&s, "record", parentWith(pack(json.RawMessage(text)))))
	if wantSameJSON(t, s, text); s.Objects[0]["n"] != int64(9007199254740993) {
		t.Errorf("the number became %v", s.Objects[0]["n"])
	}
}

func TestRecordThatCannotBeUnderstoodIsRefused(t *testing.T) {
	_, err := decodeRecord(parentWith(pack(json.RawMessage(`{"format":4,"members":{}}`))))
	testkit.WantError(t, err, "format 4", "upgrade")
	_, err = decodeRecord(parentWith([]byte("not gzip")))
	testkit.WantError(t, err, "damaged")
}

// The wanted values were worked out apart from this code, with Python's hmac.
func TestHashesOfFormat1StayAsTheyAre(t *testing.T) {
	_, r := storedRecord(t)
	parse := func(text string) *deploy.Object {
		o := testkit.Object(t, text)
		return &deploy.Object{Object: engine.Object{Ref: o.Ref(), Desired: o}}
	}
	web := parse("{apiVersion: apps/v1, kind: Deployment, spec: {template: {spec: {volumes: [{secret: {secretName: db}}]}}}}")
	web.Member = r.Members[3]
	db := parse("{apiVersion: v1, kind: Secret, metadata: {name: db}, data: {key: bmV3}}")
	job := parse("{apiVersion: batch/v1, kind: Job, metadata: {name: migrate}}")
	u := &update{record: r, desired: &deploy.Desired{Objects: []*deploy.Object{web, db}}}
	u.markConfiguration()
	u.handleJob(job, false)
	got := [2]string{
		web.Desired.Text("spec", "template", "metadata", "annotations", "salt-k8s-bridge/config-hash"),
		job.Desired.Text("metadata", "annotations", "salt-k8s-bridge/manifest-hash"),
	}
	if want := [2]string{"3e6c8f9ef12bf7e0249e09aa3b708f1c", "c223bd8c18fc81f268ef62d69f9c1510"}; got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}
