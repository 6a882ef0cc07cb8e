package connection

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
)

// A Choice says how a call comes by its server.
type Choice struct {
	// Setting names the server, as in "kubeconfig /etc/salt/kubeconfig", and Origin is where that is set.
	Setting, Origin string
	// Context is empty unless one is named.
	Context string
}

// Explain returns the choice that Open makes.
func Explain(call *salt.Call) (Choice, error) {
	s, err := sourcesOf(call, call.Args)
	if err != nil {
		return Choice{}, err
	}
	settings, err := s.settings()
	if err != nil {
		return Choice{}, err
	}
	choice := Choice{Setting: settings.Origin(), Origin: "the minion's own Pod", Context: settings.Context}
	own := s.own()
	at := slices.IndexFunc(own, func(layer salt.Args) bool {
		server, found := serverIn(layers{layer})
		return found && server.Origin() == choice.Setting
	})
	switch {
	case at < 0:
	case at == 0:
		choice.Origin = "an argument"
	case at < len(s.chosen):
		choice.Origin = fmt.Sprintf("the alias '%s'", Alias.Of(call))
	case at == len(s.chosen):
		choice.Origin = "the environment variable " + variableOf(choice.Setting)
	default:
		choice.Origin = "the minion's config or pillar"
	}
	return choice, nil
}

func variableOf(setting string) string {
	name, _, _ := strings.Cut(setting, " ")
	return firstSet(environment[name], os.Getenv)
}
