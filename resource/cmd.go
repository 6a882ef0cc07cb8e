package resource

import (
	"context"
	"fmt"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/connection"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/modules"
)

var run = salt.Function{
	Loader: salt.Resources,
	Name:   "kuberesource_cmd.run",
	Doc: `Run a command in the targeted Pod, and return its stdout, stderr and retcode.

The job fails if the command does.`,
	Example: "salt 'pod:shop/web-0' kuberesource_cmd.run hostname",
	Params:  []salt.Param{modules.Command, modules.Container, modules.Stdin, modules.TTY, modules.Timeout},
	Strict:  true,
	Effect:  salt.Irreversible,
	Run: func(ctx context.Context, call *salt.Call) (any, error) {
		target, err := parseID(call.Subject)
		if err != nil {
			return nil, err
		}
		if target.GroupKind() != registry.Pod {
			return nil, fmt.Errorf("a command runs only in a Pod, and the target is %s", target)
		}
		client, err := connection.OpenWith(call, nil)
		if err != nil {
			return nil, err
		}
		result, exitCode, err := modules.Exec(ctx, client, target, call.Args)
		call.Retcode = exitCode
		return result, err
	},
}

// withoutTarget returns a resource function's namesake for minions. It gives
// sys.doc something to show, and spares Salt a slow search for the name.
func withoutTarget(f salt.Function) salt.Function {
	f.Loader = salt.Modules
	f.Run = func(context.Context, *salt.Call) (any, error) {
		return nil, fmt.Errorf("%s runs on a resource, not on a minion, as in: %s", f.Name, f.Example)
	}
	return f
}
