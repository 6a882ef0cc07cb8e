package resource

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/param"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
)

// exampleValues are for the parameters that a function cannot do without.
var exampleValues = map[string]string{
	"command": "hostname", "replicas": "3", "key": "dedicated", "effect": "NoSchedule",
	"label_name": "example.com/rack", "label_value": "r7", "annotation_name": "example.com/rack",
	"annotation_value": "r7",
	"patch":            "'{metadata: {labels: {tier: front}}}'", "source": "salt://web.yaml", "condition": "Available",
}

// examplePaths go by the function, as it says which side each is on.
var examplePaths = map[string]map[string]string{
	"kubernetes.cp_to":   {"src_path": "/srv/seed.sql", "dst_path": "/tmp"},
	"kubernetes.cp_from": {"src_path": "/var/dump.sql", "dst_path": "/srv/backup"},
}

func (b binding) example(name string, params salt.Params) string {
	line := fmt.Sprintf("salt '%s' %s", b.exampleTarget(), name)
	for _, p := range params {
		isContent := p.In(salt.List(param.PatchBody, param.Condition)) ||
			p.Name == param.Source.Name && strings.Contains(name, ".replace_")
		if isContent || p.Required && p.None != salt.NoneIsAllowed {
			line += fmt.Sprintf(" %s=%s", p.Name, cmp.Or(examplePaths[name][p.Name], exampleValues[p.Name]))
		} else if p.Required {
			line += fmt.Sprintf(" %s=None", p.Name)
		}
	}
	return line
}

func (b binding) exampleTarget() string {
	row := registry.For(registry.Deployment)
	if b.kinds != nil {
		row = registry.For(b.kinds[0])
	}
	if row.ClusterScoped {
		return row.Name + ":one"
	}
	return row.Name + ":shop/web"
}
