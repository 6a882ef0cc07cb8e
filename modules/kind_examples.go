package modules

import (
	"cmp"
	"strings"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/param"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
)

// commandLineWith returns examples that give each required argument, and then more.
func commandLineWith(more string) func(salt.Function, string) string {
	return func(f salt.Function, name string) string {
		values := map[string]string{param.Name.Name: name, param.InNamespace.Name: "shop"}
		words := []string{"salt deployer", f.Name}
		for _, p := range f.Params {
			if p.Required || p.Name == param.InNamespace.Name {
				words = append(words, p.Name+"="+cmp.Or(values[p.Name], "None"))
			}
		}
		return strings.TrimSpace(strings.Join(append(words, more), " "))
	}
}
