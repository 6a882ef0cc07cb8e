package modules

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/python"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/connection"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/redact"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
)

var doctor = salt.Function{
	Name: "kubernetes.doctor",
	Doc: `Check the installation and the connection, and give a remedy for each finding.

Each check has the status ok, warning or problem. A problem fails the job.`,
	Example:   "salt '*' kubernetes.doctor",
	Effect:    salt.ReadOnly,
	Redaction: salt.ByField,
	Run:       runDoctor,
}

// testedSalts are major versions.
var testedSalts = []string{"3006", "3007", "3008"}

// doctorTimeout is less than a request's own, since somebody is waiting for the answer.
const doctorTimeout = 10 * time.Second

const ok, warning, problem = "ok", "warning", "problem"

type finding struct{ check, status, found, remedy string }

func runDoctor(ctx context.Context, call *salt.Call) (any, error) {
	facts, err := salt.As[python.Map](call.Ask("installation"))
	if err != nil {
		return nil, err
	}
	var report python.Map
	findings := append([]finding{checkVersions(facts), checkPackages(facts)}, checkConnection(ctx, call)...)
	for _, f := range append(findings, checkResources(facts)) {
		said := python.Dict("status", f.status, "found", redact.Message(f.found))
		if f.status != ok {
			said = said.With("remedy", redact.Message(f.remedy))
		}
		report = report.With(f.check, said)
		if f.status == problem {
			call.Retcode = 1
		}
	}
	return report, nil
}

func checkVersions(facts python.Map) finding {
	f := finding{"versions", ok, fmt.Sprintf("saltext-k8s-bridge %s, Salt %s, Python %s", facts.Get("version"),
		facts.Get("salt"), facts.Get("python")), ""}
	if major, _, _ := strings.Cut(fmt.Sprint(facts.Get("salt")), "."); !slices.Contains(testedSalts, major) {
		f.status, f.remedy = warning, "use a Salt that this release is tested on: "+strings.Join(testedSalts, ", ")
	}
	return f
}

func checkPackages(facts python.Map) finding {
	if facts.Get("has_clash") == true {
		return finding{"packages", problem,
			"saltext-kubernetes is installed too, and Salt may take any function from either",
			"run `salt-pip uninstall saltext.kubernetes`, and restart the minion"}
	}
	return finding{"packages", ok, "saltext-kubernetes is not installed", ""}
}

func checkResources(facts python.Map) finding {
	const check = "resources"
	switch {
	case facts.Get("wants_resources") != true:
		return finding{check, ok, "the pillar asks for none", ""}
	case facts.Get("salt_has_resources") != true:
		return finding{
			check, warning, "the pillar asks for resources, which this Salt does not have",
			"upgrade the master and this minion to Salt 3008",
		}
	case facts.Get("resource_fault") != nil:
		return finding{check, problem, fmt.Sprint("resources run no job: ", facts.Get("resource_fault")),
			"install a release of saltext-k8s-bridge that supports this Salt, and restart Salt; its log has the details"}
	case facts.Get("resource_error") != nil:
		return finding{
			check, problem, fmt.Sprint(facts.Get("resource_error")),
			"correct that, and run saltutil.refresh_pillar and saltutil.refresh_resources",
		}
	}
	found := fmt.Sprint("a job for an object cannot run on the minion itself; objects found: ", facts.Get("resource_count"))
	if facts.Get("is_stock_master") == true {
		return finding{check, warning, found + "; but the master does not match resources itself",
			"install saltext-k8s-bridge on the master, leave kubernetes.match_resources on, and restart it"}
	}
	return finding{check, ok, found, ""}
}

// checkConnection stops at the first problem, since each step needs those before it.
func checkConnection(ctx context.Context, call *salt.Call) []finding {
	choice, err := connection.Explain(call)
	var c *kube.Client
	if err == nil {
		c, err = connection.Open(call)
	}
	if err != nil {
		return []finding{failed("settings", err,
			"correct that argument or setting; a change in pillar also needs saltutil.refresh_pillar")}
	}
	c.SetDeadline(time.Now().Add(doctorTimeout))
	findings := []finding{checkSettings(choice), checkServer(ctx, c)}
	if findings[1].status == problem {
		return findings
	}
	return append(findings, checkIdentity(ctx, c))
}

func checkSettings(choice connection.Choice) finding {
	f := finding{"settings", ok, choice.Setting + ", from " + choice.Origin, ""}
	if choice.Context != "" {
		f.found += "; context " + choice.Context
	}
	return f
}

func checkServer(ctx context.Context, c *kube.Client) finding {
	version, err := c.Version(ctx)
	if err != nil {
		return failed("server", err, "check the address, and the credentials")
	}
	f := finding{
		"server", ok, fmt.Sprintf("%s answers, and is Kubernetes %s", c.Server(), version.Text("gitVersion")), "",
	}
	if !c.VerifiesServer() {
		f.status, f.found = warning, f.found+", but does not have to prove who it is"
		f.remedy = "use https, with ca_cert in place of verify_ssl: false or insecure-skip-tls-verify"
	}
	return f
}

func checkIdentity(ctx context.Context, c *kube.Client) finding {
	user, groups, err := c.Identity(ctx)
	switch {
	case apierrors.IsNotFound(err):
		return finding{
			"identity", warning, "the server does not say",
			"run kubernetes.can_i; only Kubernetes 1.28 and later name the caller",
		}
	case err != nil:
		return failed("identity", err, "check the credentials, and any 'impersonate'")
	default:
		return finding{"identity", ok, fmt.Sprintf("%s, in the groups %s", user, strings.Join(groups, ", ")), ""}
	}
}

// failed takes the remedy from an outage, whose text ends with one.
func failed(check string, err error, otherwise string) finding {
	text := err.Error()
	if at := strings.LastIndex(text, "; "); at >= 0 && errors.As(err, new(*kube.Outage)) {
		return finding{check, problem, text[:at], text[at+len("; "):]}
	}
	return finding{check, problem, text, otherwise}
}
