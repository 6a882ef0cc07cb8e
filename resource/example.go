package resource

import (
	"fmt"
	"strings"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
)

// exampleValues are for the parameters that a function cannot do without.
var exampleValues = map[string]string{
	"command": "hostname", "src_path": "/etc/hosts", "dst_path": "/tmp", "replicas": "3", "key": "dedicated", "effect": "NoSchedule",
	"label_name": "example.com/rack", "label_value": "r7", "annotation_name": "example.com/rack", "annotation_value": "r7",
	"patch": "'{metadata: {labels: {tier: front}}}'", "source": "salt://web.yaml",
}

func (b binding) example(name string, params []salt.Param) string {
	line := fmt.Sprintf("salt '%s' %s", b.exampleTarget(), name)
	for _, p := range params {
		isContent := p.Name == "patch" || p.Name == "source" && strings.Contains(name, ".replace_")
		if isContent || p.Required && p.None != salt.NoneIsAllowed {
			line += fmt.Sprintf(" %s=%s", p.Name, exampleValues[p.Name])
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
