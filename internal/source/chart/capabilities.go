package chart

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"helm.sh/helm/v4/pkg/chart/common"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/plugin"
)

// texts returns all of a chart, and of its dependencies, that could be a template, as a value can.
func (c Configured) texts() (texts [][]byte) {
	for _, f := range slices.Concat(c.Templates, c.Files) {
		if !strings.HasPrefix(f.Name, "crds/") && !strings.HasSuffix(f.Name, ".md") {
			texts = append(texts, f.Data)
		}
	}
	values, _ := json.Marshal([]any{c.Values, c.Given}) // they came from JSON or YAML
	for _, dependency := range c.Dependencies() {
		texts = append(texts, Configured{Chart: dependency}.texts()...)
	}
	return append(texts, values)
}

// UsesCapabilities reports a chart whose output may change with the cluster's version or APIs.
func (c Configured) UsesCapabilities() bool {
	return slices.ContainsFunc(c.texts(), func(text []byte) bool { return bytes.Contains(text, []byte("Capabilities")) })
}

// withKindsOfDownAPIs adds the kinds that the chart names of each API that lists none. Such an API is down, not gone,
// and its outage must not take objects out of the chart.
func (c Configured) withKindsOfDownAPIs(served []string) []string {
	hasKinds := map[string]bool{}
	for _, entry := range served {
		hasKinds[path.Dir(entry)] = true
	}
	all := slices.Clone(served)
	for _, entry := range served {
		if !groupVersion.MatchString(entry) || hasKinds[entry] {
			continue
		}
		named := regexp.MustCompile(regexp.QuoteMeta(entry) + `/\w+`)
		for _, text := range c.texts() {
			all = append(all, named.FindAllString(string(text), -1)...)
		}
	}
	return all
}

var groupVersion = regexp.MustCompile(`^[^/]+/v\d[^/]*$`)

func (c Configured) capabilities(cluster plugin.Cluster) (*common.Capabilities, error) {
	capabilities := common.DefaultCapabilities.Copy()
	if cluster.Version != "" {
		version, err := common.ParseKubeVersion(cluster.Version)
		if err != nil {
			return nil, fmt.Errorf("the version of Kubernetes: %w", err)
		}
		capabilities.KubeVersion = *version
	}
	wanted, actual := c.Metadata.KubeVersion, capabilities.KubeVersion
	if wanted != "" && !chartutil.IsCompatibleRange(wanted, actual.String()) {
		return nil, fmt.Errorf("%s/Chart.yaml: kubeVersion is %s, and the cluster has %s",
			c.Name(), wanted, actual.Version)
	}
	if cluster.APIVersions != nil {
		capabilities.APIVersions = c.withKindsOfDownAPIs(cluster.APIVersions)
	}
	return capabilities, nil
}

// WithKindsOf returns the cluster as it is once it has a chart's CRDs, which Helm installs before it renders.
func WithKindsOf(crds []plugin.Object, cluster plugin.Cluster) plugin.Cluster {
	for _, each := range crds {
		if crd := object.Object(each.Fields); crd.Ref().GroupKind() == registry.CRD && cluster.APIVersions != nil {
			for _, v := range registry.VersionsOf(crd) {
				cluster.APIVersions = append(slices.Clip(cluster.APIVersions), v.APIVersion, v.APIVersion+"/"+v.Kind)
			}
		}
	}
	return cluster
}

// CapabilitiesOf returns those of a cluster that the chart could ask for: its version, and the APIs whose
// groups the chart names, or all if it does more with them than Has.
func (c Configured) CapabilitiesOf(cluster plugin.Cluster) plugin.Cluster {
	text, isNamed := bytes.Join(c.texts(), nil), map[string]bool{}
	if otherUseOfAPIs.Match(text) {
		return cluster
	}
	cluster.APIVersions = slices.DeleteFunc(slices.Clone(cluster.APIVersions), func(entry string) bool {
		group, _, _ := strings.Cut(entry, "/")
		if _, isKnown := isNamed[group]; !isKnown {
			isNamed[group] = bytes.Contains(text, []byte(group))
		}
		return !isNamed[group]
	})
	return cluster
}

var otherUseOfAPIs = regexp.MustCompile(`\.APIVersions[^.]|\.Capabilities[^.]`)
