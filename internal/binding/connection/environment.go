package connection

import (
	"fmt"
	"strings"
)

// checkEnvironment refuses variables that lead to another server than the settings do. Under
// salt-call they are those of somebody's shell, and may have been set for something else.
func (s sources) checkEnvironment() error {
	variables := s.defaults[inEnvironment : inEnvironment+1]
	_, isChosen := serverIn(s.chosen)
	_, hasServer := serverIn(variables)
	_, isConfigured := serverIn(s.defaults[atTopLevel:])
	if s.isolated || !isChosen && !isConfigured || (isChosen || !hasServer) && !context.IsSet(variables[0]) {
		return nil
	}
	bySettings, byVariables := s, s.byVariables()
	bySettings.defaults = s.defaults.without(inEnvironment, targetSettings)
	configured, unusable := bySettings.address()
	if unusable != nil && (isChosen || !hasServer) {
		return nil // the variables only supply a context
	}
	found, err := byVariables.address()
	if err == nil && unusable == nil && found == configured {
		return nil
	}
	return fmt.Errorf("the environment and the minion's settings lead to different servers; unset the variable, or choose with 'cluster' or 'kubeconfig'\n%s: %s\nthe settings: %s",
		s.variablesInUse(), byVariables.describe(), bySettings.describe())
}

// byVariables returns the sources with the environment's server, if that names one, in the place of the top level's.
func (s sources) byVariables() sources {
	if _, hasServer := serverIn(s.defaults[:atTopLevel]); hasServer {
		s.defaults = s.defaults.without(atTopLevel, serverSettings)
	}
	return s
}

// bySettings is the other way round.
func (s sources) bySettings() sources {
	if _, hasServer := serverIn(s.defaults[atTopLevel:]); hasServer {
		s.defaults = s.defaults.without(inEnvironment, serverSettings)
	}
	return s
}

func (s sources) address() (string, error) {
	server, err := s.server()
	if err != nil {
		return "", err
	}
	return server.Address()
}

// describe says where the sources lead, and how.
func (s sources) describe() string {
	server, _ := s.server() // address has the same error
	address, err := s.address()
	if err != nil {
		address = err.Error()
	}
	return fmt.Sprintf("%s (%s)", address, server.Origin())
}

func (s sources) variablesInUse() string {
	var names []string
	for _, p := range targetSettings {
		if p.IsSet(s.defaults[inEnvironment]) {
			names = append(names, firstSet(environment[p.Name], s.getenv))
		}
	}
	return strings.Join(names, " and ")
}
