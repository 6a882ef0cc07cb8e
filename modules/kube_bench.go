package modules

import (
	"context"
	"fmt"
	"time"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/python"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/connection"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/redact"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/ops/kubebench"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
)

// Each default stands in only when the kube_bench map lacks the key too.
var (
	benchNamespace = salt.Param[string]{Name: "namespace", Type: salt.Name, Default: "kube-system", Help: "Where kube-bench runs"}
	benchLabel     = salt.Param[string]{Name: "label", Type: salt.Name, Default: "app=kube-bench", Help: "The selector of a DaemonSet's Pods"}
	benchCache     = salt.Param[string]{Name: "cache_path", Type: salt.Name, Default: "/var/log/kube-bench.json", Help: "The cache file"}
	benchTTL       = salt.Param[time.Duration]{Name: "ttl_seconds", Type: salt.Seconds, Default: int64(900), Help: "How long the cache counts as fresh"}
	benchConfig    = salt.Param[string]{Name: "kubeconfig", Type: salt.Text, Help: "A kubeconfig file, in place of the configured connection"}
	benchAuth      = salt.Param[string]{Name: "auth_mode", Type: salt.OneOf("in_cluster", "kubeconfig"), Help: "`in_cluster` or `kubeconfig`"}
	benchStrategy  = salt.Param[string]{Name: "collection_strategy", Type: salt.OneOf("job", "daemonset"), Default: "job",
		Help: "`job` runs the CronJob once, and `daemonset` reads the Pods with the label"}
	benchCronJob = salt.Param[string]{Name: "cronjob_name", Type: salt.Name, Default: "kube-bench", Help: "The CronJob"}
	benchTimeout = salt.Param[time.Duration]{Name: "job_timeout", Type: salt.Seconds, Default: int64(600), Help: "Seconds to wait for the Job"}

	benchSettings = salt.List(benchNamespace, benchLabel, benchCache, benchTTL, benchConfig, benchAuth, benchStrategy, benchCronJob, benchTimeout)
	testNumber    = salt.Param[string]{Name: "test_number", Type: salt.Name, Required: true, Help: "The control, such as `1.2.3`."}
)

func benchFunctions() []salt.Function {
	return []salt.Function{
		benchFunction("ensure_fresh", "", "Collect kube-bench's results unless the cache is fresh, and return the cache's path.",
			overridable(benchSettings), ensureFresh),
		benchFunction("status_for_check", " 1.2.3", "Return a control's worst `status` on any Node, or ERROR if none reports it, and a `comment`.",
			salt.List(testNumber, overridable(benchSettings)), statusForCheck),
		benchFunction("run_assessment", "", "Run the CronJob now, and cache its results. Returns `result`, and as `message` the cache's path or the fault.",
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
		params = append(params, salt.Param[any]{Name: p.Name, Type: salt.Any, Help: help + "."})
	}
	return params
}

// An assessment is a call with its settings.
type assessment struct {
	call     *salt.Call
	settings salt.Args
	cache    kubebench.Cache
}

func benchFunction(name, example, doc string, params salt.Params, run func(context.Context, assessment) (any, error)) salt.Function {
	name = "kube_bench_cache." + name
	return salt.Function{
		Loader: salt.Modules, Name: name, Doc: doc, Example: "salt '*' " + name + example,
		Params: params, Strict: true, Effect: salt.Irreversible, Redaction: salt.ByField,
		Run: func(ctx context.Context, call *salt.Call) (any, error) {
			configured, err := call.Salt("config.get", map[string]any{"key": "kube_bench", "default": python.Map{}})
			if err != nil {
				return nil, err
			}
			var arguments python.Map
			for _, p := range benchSettings {
				if value := p.IfDeclared(call); value != nil {
					arguments = append(arguments, python.Entry{Key: p.Name, Value: value})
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
