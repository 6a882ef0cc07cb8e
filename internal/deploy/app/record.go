package app

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"slices"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/kapp"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
)

// format is the version of a Record, and of the sets in its history. Clusters
// hold these, so a change of meaning needs a new number and a migration.
const format = 2

// suspendedFormat is that of a record while it has a suspension, which no reader may pass over.
const suspendedFormat = 3

// A Record is all that is known of an app.
type Record struct {
	Format int    `json:"format"`
	Group  string `json:"group,omitempty"`
	// Key makes the hashes useless to anyone who cannot read the record.
	Key       []byte           `json:"key"`
	Members   deploy.Inventory `json:"members"`
	Revisions deploy.History   `json:"revisions"`
	// Limit is how many revisions to keep.
	Limit int `json:"limit"`
	// Masks are those of the objects as they are now, which a later set may lack.
	Masks kapp.Masks `json:"masks,omitempty"`
	// Rejected is the latest revision that was rolled back from.
	Rejected *deploy.Revision `json:"rejected,omitempty"`
	deploy.Controls
	// Removing says that a removal has begun.
	Removing bool `json:"removing,omitempty"`
	// Deleting says that the pre-delete hooks have succeeded. They may need what has gone since.
	Deleting bool `json:"deleting,omitempty"`
	// Deleted marks an app of which only the objects that hold data are left.
	Deleted bool `json:"deleted,omitempty"`
	// Migrating says that sets of format 1 may still hold the Secrets of other namespaces.
	Migrating bool `json:"migrating,omitempty"`
	// Renaming has the old and the new name, in both records, until that is done.
	Renaming []string `json:"renaming,omitempty"`

	// parent is the Secret as it was last read or written, or nil.
	parent object.Object
}

func newRecord() *Record {
	key := make([]byte, sha256.Size)
	_, _ = rand.Read(key) // which never fails
	return &Record{Format: format, Key: key}
}

// hash is keyed, so that nobody can test a guess at a Secret against it.
func (r *Record) hash(value any) string {
	mac := hmac.New(sha256.New, r.Key)
	_ = json.NewEncoder(mac).Encode(value) // it came from a manifest or a server
	return hex.EncodeToString(mac.Sum(nil)[:16])
}

// trim keeps the last few revisions, and the last good one.
func (r *Record) trim() {
	good, oldest := r.Revisions.LastGood().Number, r.Revisions[max(len(r.Revisions)-max(r.Limit, 1), 0)].Number
	isOld := func(each deploy.Revision) bool { return each.Number < oldest && each.Number != good }
	r.Revisions = slices.DeleteFunc(r.Revisions, isOld)
}

// owesRollback reports that a run was killed between its failure and the end of its rollback.
func (r *Record) owesRollback() bool {
	latest := r.Revisions.Latest()
	isRollingBack := latest.Outcome == deploy.Deploying && latest.Restores == r.Revisions.LastGood().Number
	return r.Rejected != nil && (latest.Number == r.Rejected.Number || isRollingBack)
}
