package release

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/chart"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/plugin"
)

// digestLabel, on a revision's Secret, has a hash of its rendering, and then the digest of its chart. Helm
// stores no dependencies with a chart, so the record alone cannot tell what it was made from.
// If either hash is ever taken differently, matches falls back on what is stored.
const digestLabel = "salt-k8s-bridge/chart"

// inputsLabel has a hash of what else a revision was rendered from, if that can make a difference. While that holds,
// the chart need not be rendered, and so nothing random in it can pass for a change.
const inputsLabel = "salt-k8s-bridge/inputs"

// hashInputs is empty if the chart and the values, as Helm stores them, are all that count.
func (r *renderer) hashInputs(revision *Revision) (_ string, err error) {
	var cluster plugin.Cluster
	if r.configured.UsesCapabilities() {
		cluster, err = r.cluster()
		cluster = r.configured.CapabilitiesOf(cluster)
	} else if !hasLargeInteger(r.Values) { // which a float would not be printed like
		return "", nil
	}
	return hash(hashRendering(revision), cluster, chart.TypedValues(r.Values)), err
}

func hash(parts ...any) string {
	data, _ := json.Marshal(parts) // they came from JSON or YAML
	return fmt.Sprintf("%.15x", sha256.Sum256(data))
}

// hashRendering ties the label to one rendering, since `helm upgrade` copies labels to the next.
func hashRendering(revision *Revision) string {
	texts := []string{revision.Manifest}
	for _, each := range revision.Hooks {
		texts = append(texts, each.Manifest)
	}
	return hash(texts, contentOf(revision.Chart))
}

// digestOf is the same for a directory and for its archive.
func digestOf(c *chart.Chart) string {
	var dependencies []string
	for _, dependency := range c.Dependencies() {
		dependencies = append(dependencies, digestOf(dependency))
	}
	slices.Sort(dependencies)
	return hash(contentOf(c), c.Metadata.Dependencies, c.Values, dependencies)
}

// contentOf returns the part of a chart that every Helm stores as it has loaded it.
func contentOf(c *chart.Chart) string {
	metadata := *c.Metadata
	metadata.Dependencies = nil
	files := map[string]string{"values.schema.json": string(c.Schema)}
	for _, f := range slices.Concat(c.Templates, c.Files) {
		files[f.Name] = fmt.Sprintf("%x", sha256.Sum256(f.Data))
	}
	return hash(metadata, files)
}

// matches reports whether a revision was made from this chart and these values, and would come out the same now.
func (r *renderer) matches(ctx context.Context, revision *Revision) (bool, error) {
	if changedValues(revision.Config, r.Values) != nil || contentOf(revision.Chart) != contentOf(r.Chart) {
		return false, nil
	}
	digest, isOurs := strings.CutPrefix(revision.Labels[digestLabel], hashRendering(revision))
	if isOurs && digest != r.digest || !isOurs && !r.hasSameDefaults(revision) {
		return false, nil
	}
	inputs, err := r.hashInputs(revision)
	// The output of its dependencies is all that another writer's revision has of them.
	isKnown := (inputs == "" || inputs == revision.Labels[inputsLabel]) && (isOurs || !r.hasDependencies(revision))
	if err != nil || isKnown {
		return err == nil, err
	}
	return r.stillRenders(ctx, revision, isOurs)
}

func (r *renderer) hasSameDefaults(revision *Revision) bool {
	return hash(withoutBlanks(revision.Chart.Values)) == hash(withoutBlanks(r.Chart.Values)) &&
		maps.Equal(versionsIn(revision.Chart), versionsIn(r.Chart))
}

// stillRenders lets a revision stand that cannot be compared now, so that its objects are still repaired.
// isSameChart says that the dependencies are known to be the same too.
func (r *renderer) stillRenders(ctx context.Context, revision *Revision, isSameChart bool) (bool, error) {
	isAlike, err := r.rendersAlike(ctx, revision)
	if !errors.Is(err, errNoRendering) {
		return isAlike, err
	}
	if isSameChart { // or else the new revision's own rendering reports it
		r.Warn(fmt.Sprintf("The chart stays as revision %d has it, since %s", revision.Version, err))
	}
	return isSameChart, nil
}

// changedValues names those that differ.
func changedValues(before, after map[string]any) []string {
	if len(before)+len(after) == 0 {
		return nil
	}
	// A stored revision gives every number back as a float64, also a whole one from `set`.
	asStored := func(values map[string]any) (stored map[string]any) {
		data, _ := json.Marshal(values) // they came from JSON, YAML or Helm's parser
		_ = json.Unmarshal(data, &stored)
		return stored
	}
	return object.ChangedFields(asStored(before), asStored(after))
}

// withoutBlanks leaves out nulls and empty maps: versions of Helm differ in which of those they store.
func withoutBlanks(values map[string]any) map[string]any {
	kept := map[string]any{}
	for key, value := range values {
		if inner, isMap := value.(map[string]any); isMap {
			if inner = withoutBlanks(inner); len(inner) > 0 {
				kept[key] = inner
			}
		} else if value != nil {
			kept[key] = value
		}
	}
	return kept
}

func versionsIn(c *chart.Chart) map[string]string {
	versions := map[string]string{}
	for _, dependency := range c.Metadata.Dependencies {
		versions[dependency.Name] = dependency.Version
	}
	if c.Lock != nil {
		versions["Chart.lock"] = c.Lock.Digest
	}
	return versions
}
