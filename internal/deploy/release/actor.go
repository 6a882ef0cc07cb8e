package release

import (
	"regexp"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy"
)

// These labels of a revision say who has deployed it. Labels are all that the helm program keeps of
// another writer's, but `helm upgrade` copies them to the next revision, so one says which they are about.
const (
	minionLabel        = "salt-k8s-bridge/minion"
	userLabel          = "salt-k8s-bridge/user"
	actorRevisionLabel = "salt-k8s-bridge/revision"
)

var notInLabels = regexp.MustCompile(`[^A-Za-z0-9._-]`)

func setActor(revision *Revision, actor deploy.Actor) {
	revision.Labels[actorRevisionLabel] = strconv.Itoa(revision.Version)
	for key, text := range map[string]string{minionLabel: actor.Minion, userLabel: actor.User} {
		text = notInLabels.ReplaceAllString(text, "_")
		revision.Labels[key] = strings.Trim(text[:min(len(text), validation.LabelValueMaxLength)], "._-")
	}
}

// ActorOf returns who has deployed a revision, or the zero value if that is not on record.
func ActorOf(revision *Revision) deploy.Actor {
	if revision.Labels[actorRevisionLabel] != strconv.Itoa(revision.Version) {
		return deploy.Actor{}
	}
	return deploy.Actor{Minion: revision.Labels[minionLabel], User: revision.Labels[userLabel]}
}
