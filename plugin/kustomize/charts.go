package kustomize

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"helm.sh/helm/v4/pkg/chart/common"
	"sigs.k8s.io/kustomize/api/types"
	kyaml "sigs.k8s.io/kustomize/kyaml/yaml"
	"sigs.k8s.io/kustomize/kyaml/yaml/merge2"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/chart"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/hook"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/manifest"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/plugin"
)

// charts stands in for kustomize's helmCharts, which would run the helm program.
// Each chart is rendered here, and given to kustomize as one more file of resources.
type charts struct {
	ctx    context.Context
	access chart.Access
	files  *files
	// rendered has two renderings for each use of such a file, and pass says which of them kustomize gets.
	rendered map[use][2][]byte
	pass     int
	// scopes has the current one of each such file.
	scopes  map[string]scope
	lineage lineage
	// secrets are those among the charts' values.
	secrets  []string
	versions *chart.Versions
}

// A use is a chart's file in one scope. Two overlays may put one base into two namespaces.
type use struct {
	file string
	scope
}

func (c *charts) has(file string) bool {
	_, has := c.scopes[file]
	return has
}

func (c *charts) output(file string) []byte { return c.rendered[use{file, c.scopes[file]}][c.pass] }

func (c *charts) vary() bool {
	for _, pair := range c.rendered {
		if !bytes.Equal(pair[0], pair[1]) {
			return true
		}
	}
	return false
}

// inflate returns a kustomization with resources in the place of its charts.
func (c *charts) inflate(file string, data []byte) ([]byte, error) {
	var k types.Kustomization
	if err := k.Unmarshal(data); err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	k.FixKustomization()
	within := c.lineage.enter(path.Dir(file), &k)
	if len(k.HelmCharts) == 0 {
		return data, nil
	}
	for i, entry := range k.HelmCharts {
		resource := fmt.Sprintf("helmCharts.%d", i+1)
		output := use{path.Join(path.Dir(file), resource), within}
		if _, isRendered := c.rendered[output]; !isRendered {
			pair, err := c.render(path.Dir(file), cmp.Or(k.HelmGlobals, &types.HelmGlobals{}), entry, within)
			if err != nil {
				return nil, fmt.Errorf("%s: helmCharts: %w", file, err)
			}
			c.rendered[output] = pair
		}
		c.scopes[output.file] = within
		k.Resources = append(k.Resources, resource)
	}
	k.HelmCharts, k.HelmGlobals = nil, nil
	return object.KubectlYAML(k)
}

func (c *charts) render(
	directory string, globals *types.HelmGlobals, entry types.HelmChart, within scope,
) (pair [2][]byte, err error) {
	loaded, err := c.load(path.Join(directory, cmp.Or(globals.ChartHome, types.HelmDefaultHome)), entry)
	if err != nil {
		return pair, err
	}
	values, err := c.values(directory, entry, loaded)
	if err != nil {
		return pair, err
	}
	configured, err := chart.Configure(loaded, values)
	if err != nil {
		return pair, err
	}
	c.secrets = append(c.secrets, configured.Secrets()...)
	var crds []plugin.Object
	if entry.IncludeCRDs {
		if crds, err = configured.CRDs(); err != nil {
			return pair, err
		}
	}
	apiVersions := slices.Concat(common.DefaultVersionSet, entry.ApiVersions)
	cluster := plugin.Cluster{Version: entry.KubeVersion, APIVersions: apiVersions}
	name := cmp.Or(entry.ReleaseName, entry.NameTemplate, "release-name")
	namespace := cmp.Or(entry.Namespace, within.nearest, "default")
	first, again, err := configured.Twice(c.ctx, chart.FirstInstall(name, namespace, cluster))
	for i, objects := range [][]plugin.Object{first, again} {
		for _, o := range slices.Concat(crds, objects) {
			isSkipped := entry.SkipHooks && hook.Helm.Marks(o.Fields) || entry.SkipTests && hook.IsTest(o.Fields)
			if !isSkipped {
				within.place(o.Fields, namespace)
				text, _ := object.KubectlYAML(o.Fields) // it came from YAML
				pair[i] = append(append(pair[i], "---\n"...), text...)
			}
		}
	}
	return pair, err
}

// load prefers a copy in the chart home, where kustomize would have unpacked it.
func (c *charts) load(home string, entry types.HelmChart) (*chart.Chart, error) {
	if entry.Name == "" {
		return nil, errors.New("a chart has no name")
	}
	if entry.Repo != "" && entry.Version != "" {
		home = path.Join(home, entry.Name+"-"+entry.Version)
	}
	tree, root, name := c.files.locate(path.Join(home, entry.Name))
	ref := chart.Reference{Path: name}
	if _, err := fs.Stat(tree, name); err != nil && entry.Repo != "" {
		ref = chart.Reference{Repo: entry.Repo, Name: entry.Name, Version: entry.Version}
	}
	if entry.Devel && ref.Version == "" {
		ref.Version = ">0.0.0-0"
	}
	return c.versions.Load(c.ctx, chart.Loader{Access: c.access, Files: tree, Root: root}, ref)
}

// values merges as kustomize does: valuesInline with valuesFile by its own rules, and the rest by Helm's.
func (c *charts) values(
	directory string, entry types.HelmChart, loaded *chart.Chart,
) (values map[string]any, err error) {
	var base string
	if i := slices.IndexFunc(loaded.Raw, func(f *common.File) bool { return f.Name == "values.yaml" }); i >= 0 {
		base = string(loaded.Raw[i].Data)
	}
	if entry.ValuesFile != "" {
		if base, err = c.readValues(directory, entry.ValuesFile); err != nil {
			return nil, err
		}
	}
	text, err := withInline(base, entry)
	if err == nil {
		values, err = chart.MergeValues(nil, text)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", cmp.Or(entry.ValuesFile, "valuesInline"), err)
	}
	for _, name := range entry.AdditionalValuesFiles {
		text, err := c.readValues(directory, name)
		if err != nil {
			return nil, err
		}
		if values, err = chart.MergeValues(values, text); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	return values, nil
}

func (c *charts) readValues(directory, name string) (string, error) {
	if strings.Contains(name, "://") || path.IsAbs(name) || !fs.ValidPath(path.Clean(name)) {
		return "", fmt.Errorf("the values file %s is not in or below the kustomization's directory", name)
	}
	data, err := c.files.ReadFile(path.Join(directory, name))
	if err != nil {
		return "", err
	}
	return manifest.Text(name, data)
}

func withInline(base string, entry types.HelmChart) (string, error) {
	if len(entry.ValuesInline) == 0 {
		return base, nil
	}
	over, err := kyaml.FromMap(entry.ValuesInline)
	if err != nil {
		return "", err
	}
	parsed, err := chart.MergeValues(nil, base)
	if err != nil || len(parsed) == 0 || entry.ValuesMerge == "replace" {
		return over.MustString(), err
	}
	under, err := kyaml.Parse(base)
	switch {
	case err != nil:
		return "", err
	case entry.ValuesMerge == "merge":
		over, under = under, over
	case entry.ValuesMerge != "" && entry.ValuesMerge != "override":
		return "", errors.New("valuesMerge must be one of merge, override, replace")
	}
	merged, err := merge2.Merge(over, under, kyaml.MergeOptions{})
	if err != nil {
		return "", err
	}
	return merged.String()
}
