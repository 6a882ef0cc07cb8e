package modules

import (
	"context"
	"fmt"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/python"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/connection"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/redact"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/ops/kubebench"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
)

// Each default stands in only when the kube_bench map lacks the key too.
var (
	benchNamespace = salt.Optional("namespace", salt.Name, "Where kube-bench runs").WithDefault("kube-system")
	benchLabel     = salt.Optional("label", salt.Name,
		"The selector of a DaemonSet's Pods").WithDefault("app=kube-bench")
	benchCache = salt.Optional("cache_path", salt.Name, "The cache file").WithDefault("/var/log/kube-bench.json")
	benchTTL   = salt.Optional("ttl_seconds", salt.Seconds,
		"How long the cache counts as fresh").WithDefault(int64(900))
	benchConfig   = salt.Optional("kubeconfig", salt.Text, "A kubeconfig file, in place of the configured connection")
	benchAuth     = salt.Optional("auth_mode", salt.OneOf("in_cluster", "kubeconfig"), "`in_cluster` or `kubeconfig`")
	benchStrategy = salt.Optional("collection_strategy", salt.OneOf("job", "daemonset"),
		"`job` runs the CronJob once, and `daemonset` reads the Pods with the label").WithDefault("job")
	benchCronJob = salt.Optional("cronjob_name", salt.Name, "The CronJob").WithDefault("kube-bench")
	benchTimeout = salt.Optional("job_timeout", salt.Seconds, "Seconds to wait for the Job").WithDefault(int64(600))

	benchSettings = salt.List(benchNamespace, benchLabel, benchCache, benchTTL, benchConfig, benchAuth, benchStrategy,
		benchCronJob, benchTimeout)
	testNumber = salt.Required("test_number", salt.Name, "The control, such as `1.2.3`.")
)

func benchFunctions() []salt.Function {
	return []salt.Function{
		benchFunction("ensure_fresh", "",
			"Collect kube-bench's results unless the cache is fresh, and return the cache's path.",
			overridable(benchSettings), ensureFresh),
		benchFunction("status_for_check", " 1.2.3",
			"Return a control's worst `status` on any Node, or ERROR if none reports it, and a `comment`.",
			salt.List(testNumber, overridable(benchSettings)), statusForCheck),
		benchFunction("run_assessment", "",
			"Run the CronJob now, and cache its results. Returns `result`, and as `message` the cache's path or the fault.",
			overridable(benchNamespace, benchCache, benchConfig, benchAuth, benchCronJob, benchTimeout), runAssessment),
	}
}

// overridable returns settings as arguments, which have no default of their own.
func overridable(settings ...salt.Listable) (params salt.Params) {
	for _, p := range salt.List(settings...) {
		help := fmt.Sprintf("%s; by default `kube_bench:%s`", p.Help, p.Name)
		if p.Default != nil {
			help += fmt.Sprintf(", or else `%v`", p.Default)
		}
		params = append(params, salt.Optional(p.Name, salt.Any, help+"."))
	}
	return params
}

// An assessment is a call with its settings.
type assessment struct {
	call     *salt.Call
	settings salt.Args
	cache    kubebench.Cache
}

func benchFunction(
	name, example, doc string, params salt.Params, run func(context.Context, assessment) (any, error),
) salt.Function {
	name = "kube_bench_cache." + name
	return salt.Function{
		Name: name, Doc: doc, Example: "salt '*' " + name + example,
		Params: params, Strict: true, Effect: salt.Irreversible, Redaction: salt.ByField,
		Run: func(ctx context.Context, call *salt.Call) (any, error) {
			configured, err := call.Salt("config.get", map[string]any{"key": "kube_bench", "default": python.Map{}})
			if err != nil {
				return nil, err
			}
			var arguments python.Map
			for _, p := range benchSettings {
				if value := p.IfDeclared(call); value != nil {
					arguments = arguments.With(p.Name, value)
				}
			}
			block, _ := configured.(python.Map)
			settings, err := salt.Bind(benchSettings, append(arguments, block...))
			if err != nil {
				return nil, salt.Invalid(fmt.Errorf("%s: setting %w", name, err))
			}
			cache := kubebench.Cache{Path: benchCache.Of(settings), TTL: benchTTL.Of(settings)}
			return run(ctx, assessment{call, settings, cache})
		},
	}
}

func (a assessment) connect() (*kube.Client, error) {
	switch file := benchConfig.Of(a.settings); {
	case benchAuth.Of(a.settings) == "in_cluster":
		return connection.OpenWith(a.call, python.Entry{Key: connection.InCluster.Name, Value: true})
	case file != "":
		return connection.OpenFile(a.call, file)
	default:
		return connection.OpenWith(a.call)
	}
}

func (a assessment) refresh(ctx context.Context, strategy string) error {
	return a.cache.Refresh(func() (kubebench.Report, error) {
		client, err := a.connect()
		if err != nil {
			return nil, err
		}
		namespace := benchNamespace.Of(a.settings)
		if strategy == "daemonset" {
			return kubebench.FromPods(ctx, client, namespace, benchLabel.Of(a.settings))
		}
		return kubebench.FromJob(ctx, client, namespace, benchCronJob.Of(a.settings), benchTimeout.Of(a.settings))
	})
}

func ensureFresh(ctx context.Context, a assessment) (any, error) {
	return a.cache.Path, a.refresh(ctx, benchStrategy.Of(a.settings))
}

func statusForCheck(ctx context.Context, a assessment) (any, error) {
	if _, err := ensureFresh(ctx, a); err != nil {
		return nil, err
	}
	report, err := a.cache.Read()
	control := testNumber.Of(a.call)
	status, comment := report.Status(control)
	if status == "" {
		status, comment = "ERROR", fmt.Sprintf("control %s not found in %s", control, a.cache.Path)
	}
	return map[string]any{"status": status, "comment": redact.Message(comment)}, err
}

func runAssessment(ctx context.Context, a assessment) (any, error) {
	a.cache.TTL = 0
	result := map[string]any{"result": true, "message": a.cache.Path}
	if err := a.refresh(ctx, "job"); err != nil {
		result["result"], result["message"] = false, redact.Message("The assessment failed: "+err.Error())
	}
	return result, nil
}
