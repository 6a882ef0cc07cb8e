package modules

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/python"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/connection"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
)

var (
	sdbKey     = salt.Key("key", salt.Text).WithRequired(true)
	sdbProfile = salt.Key("profile", salt.Mapping)
	sdbDriver  = salt.Key("driver", salt.Any)
)

// noNamespace stands in an address for the namespace of a kind that has none.
const noNamespace = "-"

// An sdbAddress is what follows the profile in sdb://k8s/shop/secret/db/password.
type sdbAddress struct{ namespace, kind, name, field string }

func parseSDBAddress(key string) (sdbAddress, error) {
	parts := strings.SplitN(key, "/", 4)
	if len(parts) < 4 || slices.Contains(parts, "") || slices.Contains(parts, python.NoneText) {
		return sdbAddress{}, errors.New("the address must be sdb://PROFILE/NAMESPACE/KIND/NAME/KEY, with no part empty or None")
	}
	return sdbAddress{parts[0], parts[1], parts[2], parts[3]}, nil
}

// sdbHook is the `get` of the sdb driver. Salt would take any value for the answer, so all else is an error.
var sdbHook = salt.Function{
	Loader:    salt.Hooks,
	Name:      "sdb_get",
	Params:    salt.List(sdbKey, sdbProfile),
	Effect:    salt.ReadOnly,
	Redaction: salt.ShowsSecrets,
	Run: func(ctx context.Context, call *salt.Call) (any, error) {
		value, err := readSDB(ctx, call)
		if err != nil {
			return nil, fmt.Errorf("sdb: %s: %w", sdbKey.Of(call), err)
		}
		return value, nil
	},
}

func readSDB(ctx context.Context, call *salt.Call) (any, error) {
	address, err := parseSDBAddress(sdbKey.Of(call))
	if err != nil {
		return nil, err
	}
	c, err := connection.OpenProfile(call, slices.DeleteFunc(sdbProfile.Of(call), func(e python.Entry) bool {
		return e.Key == sdbDriver.Name
	}))
	if err != nil {
		return nil, err
	}
	resource, err := c.FindKind(ctx, address.kind, "")
	switch {
	case err != nil:
		return nil, err
	case resource.Namespaced && address.namespace == noNamespace:
		return nil, fmt.Errorf("a %s needs a namespace", resource.Kind)
	case !resource.Namespaced && address.namespace != noNamespace:
		return nil, fmt.Errorf("a %s has no namespace; write %s in its place", resource.Kind, noNamespace)
	}
	live, err := c.Require(ctx, resource, resource.Ref(address.namespace, address.name))
	if err != nil {
		return nil, err
	}
	if registry.For(resource.GroupKind()).Shape() == registry.WithData && !strings.HasPrefix(address.field, "{") {
		return valueOfKey(live, address.field)
	}
	return valueAtPath(live, address.field)
}

func valueOfKey(live object.Object, key string) (any, error) {
	plain, encoded := live.Map("data"), live.Map("binaryData")
	if live.Ref().GroupKind() == registry.Secret {
		plain, encoded = nil, plain
	}
	if value, has := plain[key]; has {
		return value, nil
	}
	if value, has := encoded[key]; has {
		return decoded(cmp.Or(value, any("")))
	}
	keys := strings.Join(object.KeysOf(plain, encoded), ", ")
	return nil, fmt.Errorf("%s has no key '%s'; it has %.300s", live.Ref(), key, cmp.Or(keys, "none"))
}

func valueAtPath(live object.Object, path string) (any, error) {
	query, err := object.ParseQuery(path)
	if err == nil {
		err = query.Check(live)
	}
	if err != nil {
		return nil, err
	}
	if value, isFound := query.Select(live); isFound && value != nil {
		return value, nil
	}
	return nil, fmt.Errorf("%s matches nothing in %s", path, live.Ref())
}
