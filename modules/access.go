package modules

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/param"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
)

var (
	accountName = param.Name.WithHelp("The ServiceAccount's name.")
	audiences   = salt.Optional("audiences", salt.TextList, "Who the token is for; by default the API server.")
	lifetime    = salt.Optional("lifetime", secondsOrDuration,
		"Seconds, or such as `24h`; at least 600 seconds.").WithDefault(int64(3600))
	expiration = salt.Optional("expiration_seconds", salt.Seconds, "The API's name for `lifetime`.")
)

func secondsOrDuration(value any) (time.Duration, error) {
	if period, err := time.ParseDuration(fmt.Sprint(value)); err == nil {
		return period, nil
	}
	if period, err := salt.Seconds(value); err == nil {
		return period, nil
	}
	return 0, errors.New("must be a number of seconds, or of hours and minutes as in 168h or 1h30m")
}

var createToken = salt.Function{
	Name: "kubernetes.create_token",
	Doc: `Return a new token of a ServiceAccount, as text.

Salt keeps it in its job cache like any return.`,
	Example:   "salt deployer kubernetes.create_token ci namespace=shop lifetime=1h",
	Params:    salt.List(accountName, param.InNamespace, audiences, lifetime),
	Keywords:  salt.List(expiration),
	Redaction: salt.ShowsSecrets,
	Run: binding.Connected(func(ctx context.Context, call *salt.Call, c *kube.Client) (any, error) {
		period := lifetime.Of(call)
		if expiration.IsSet(call) {
			period = expiration.Of(call)
		}
		spec := map[string]any{"audiences": audiences.Of(call), "expirationSeconds": int64(period.Seconds())}
		reply, err := c.RequestToken(ctx, param.InNamespace.Of(call), accountName.Of(call), spec)
		if err != nil {
			return nil, err
		}
		if granted := reply.Get("spec", "expirationSeconds"); granted != spec["expirationSeconds"] {
			call.Warn(fmt.Sprintf("the server has made the token's lifetime %v seconds", granted))
		}
		call.Job.Secrets.Add(reply.Text("status", "token"))
		return reply.Text("status", "token"), nil
	}),
}

var (
	accessVerb = salt.Required("verb", salt.Name, "The verb, such as `get`, `list`, `create`, `patch` or `*`.")
	accessKind = salt.Required("kind", salt.Name,
		"A kind as kubectl names it, with a subresource as in `pods/log`; `*`; or a URL such as `/healthz`.")
	accessName     = salt.Optional("name", salt.Name, "One object; by default any.")
	subresource    = salt.Optional("subresource", salt.Name, "A subresource, such as `scale`.")
	asUser         = salt.Optional("as_user", salt.Name, "Check the rights of this user, instead of the minion's.").RefusingNone()
	asGroups       = salt.Optional("as_groups", salt.TextList, "Check the rights of a member of these groups.").RefusingNone()
	serviceAccount = salt.Optional("service_account", salt.Name,
		"Check the rights of this ServiceAccount, given as `NAME` or `NAMESPACE/NAME`.").RefusingNone()
)

var canI = salt.Function{
	Name:    "kubernetes.can_i",
	Doc:     "Return whether the server would allow a request.",
	Example: "salt deployer kubernetes.can_i create deployments namespace=shop",
	Params: salt.List(accessVerb, accessKind, accessName, param.InNamespace, everyNamespace, subresource,
		param.AnyAPIVersion),
	Keywords: salt.List(asUser, asGroups, serviceAccount),
	Effect:   salt.ReadOnly,
	Run: binding.Connected(func(ctx context.Context, call *salt.Call, c *kube.Client) (any, error) {
		spec, err := subjectOf(call)
		if err == nil {
			err = describeRequest(ctx, call, c, spec)
		}
		if err != nil {
			return nil, err
		}
		status, err := c.Review(ctx, spec)
		return status["allowed"] == true, err
	}),
}

// subjectOf adds the groups that the server would, when it authenticates.
func subjectOf(call *salt.Call) (map[string]any, error) {
	user, groups := asUser.Of(call), asGroups.Of(call)
	if account := serviceAccount.Of(call); account != "" {
		if user != "" {
			return nil, salt.Invalid(errors.New("give either 'as_user' or 'service_account'"))
		}
		if !strings.Contains(account, "/") {
			account = param.InNamespace.Of(call) + "/" + account
		}
		user = kube.ServiceAccountPrefix + strings.Replace(account, "/", ":", 1)
	}
	return kube.Subject(user, groups...), nil
}

func describeRequest(ctx context.Context, call *salt.Call, c *kube.Client, spec map[string]any) (err error) {
	verb, target := strings.ToLower(accessVerb.Of(call)), accessKind.Of(call)
	if strings.HasPrefix(target, "/") {
		spec["nonResourceAttributes"] = map[string]any{"verb": verb, "path": target}
		return nil
	}
	word, below, _ := strings.Cut(target, "/")
	resource := kube.Resource{APIVersion: "*/*", Plural: "*", Namespaced: true}
	if word != "*" {
		resource, err = c.FindKind(ctx, word, param.AnyAPIVersion.Of(call))
	}
	// Rights may be about what is no kind, such as users, or is none yet.
	if plural, group, _ := strings.Cut(word, "."); kube.MayYetBeServed(err) {
		call.Warn(fmt.Sprintf("the cluster has no kind '%s', so that is taken as RBAC spells it", word))
		resource, err = kube.Resource{APIVersion: group + "/*", Plural: plural, Namespaced: true}, nil
	}
	ref := resource.Ref(scopeOf(call), accessName.Of(call))
	// A request about one Namespace counts as being in it.
	if ref.GroupKind() == registry.Namespace {
		ref.Namespace = ref.Name
	}
	spec["resourceAttributes"] = map[string]any{
		"verb": verb, "group": resource.Group(), "resource": resource.Plural, "name": ref.Name,
		"namespace":   ref.Namespace,
		"subresource": cmp.Or(subresource.Of(call), below),
	}
	return err
}
