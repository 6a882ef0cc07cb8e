package e2e

import (
	"strings"
	"testing"
)

func TestTextRunsInAShellAndFailureIsAResult(t *testing.T) {
	e := setup(t).withPodX()
	e.equal(e.call("exec", "x", "hostname; echo oops >&2; exit 3"),
		M{"stdout": "x\n", "stderr": "oops\n", "retcode": 3})
}

func TestListRunsWithoutAShell(t *testing.T) {
	e := setup(t).withPodX()
	e.equal(e.callMap("exec", "x", L{"echo", "$HOME; a&b=c", 1})["stdout"], "$HOME; a&b=c 1\n")
}

func TestCommandHasATerminalOnlyIfAsked(t *testing.T) {
	e := setup(t).withPodX()
	e.equal(e.callMap("exec", "x", "test -t 1", kw{"tty": true})["retcode"], 0)
	e.equal(e.callMap("exec", "x", "test -t 1")["retcode"], 1)
}

func TestCommandThatTimesOutIsAResult(t *testing.T) {
	e := setup(t).withPodX()
	done := e.callMap("exec", "x", "sleep 600", kw{"timeout": 3})
	e.equal(done["retcode"], -1)
	e.contains(done["stderr"], "timed out")
}

func TestEndlessOutputIsCutOff(t *testing.T) {
	e := setup(t).withPodX()
	e.contains(e.refused("exec", "x", "cat /dev/zero"), "limit of 32 MiB")
}

func TestExecInAMissingPodOrContainerIsAnError(t *testing.T) {
	e := setup(t).withPodX()
	e.contains(e.refused("exec", "nope", "true"), "not found")
	e.contains(e.refused("exec", "x", "true", kw{"container": "nope"}), "container nope is not valid")
}

func TestPreviewOfExecIsRefused(t *testing.T) {
	e := setup(t).withPodX()
	for _, argument := range []string{"dry_run", "test"} {
		e.contains(e.invalid("exec", "x", "touch /tmp/previewed", kw{argument: true}), "cannot be previewed")
	}
	e.equal(e.callMap("exec", "x", "test -e /tmp/previewed")["retcode"], 1)
}

// lastEphemeralContainer waits for its end in the Pod one, and returns its name and exit code.
func (e *env) lastEphemeralContainer() (name string, exitCode any) {
	e.eventually("the ephemeral container to end", func() bool {
		one := e.live("pod", "one")
		all := one.List("spec.ephemeralContainers")
		name = all[len(all)-1].(M).Text("name")
		isLast := func(status any) bool { return at(status, "name") == name }
		exitCode = at(filter(one.List("status.ephemeralContainerStatuses"), isLast), "0.state.terminated.exitCode")
		return exitCode != nil
	})
	return name, exitCode
}

// The namespace enforces the restricted standard.
func TestExecInAnImageWithoutAShell(t *testing.T) {
	e := setup(t).needsNode()
	e.patch("namespace", e.ns, y("metadata: {labels: {pod-security.kubernetes.io/enforce: restricted}}"))
	main := M{"name": "main", "image": noShellImage, "securityContext": y(`
		allowPrivilegeEscalation: false
		capabilities: {drop: [ALL]}
		runAsNonRoot: true
		runAsUser: 4711
		seccompProfile: {type: RuntimeDefault}`)}
	side, busybox := merged(main, M{"name": "side", "command": L{"sleep", "8888d"}}), kw{"image": image}
	e.runPods(pod("one", M{"containers": L{main}}), pod("two", M{"containers": L{main, side}}))

	e.sub("a missing shell names the remedy, and another missing program does not", func(e *env) {
		for _, command := range (L{"hostname", L{"/bin/bash", "-c", "hostname"}}) {
			e.contains(e.refused("exec", "one", command), "lacks that shell; add image=busybox")
		}
		message := e.refused("exec", "one", L{"ssh"})
		e.contains(message, "ssh")
		e.lacks(message, "image=")
	})
	e.sub("a command sees the target's processes and files, and leaves no trace", func(e *env) {
		const script = "cat /proc/1/cmdline; ls /proc/1/root/bin; id -u; cat; echo marker-1 >&2; exit 3"
		e.equal(e.call("exec", "one", script, busybox, kw{"stdin": "marker-2"}),
			M{"stdout": "sleep\x009999d\x00busybox\nsleep\n4711\nmarker-2", "stderr": "marker-1\n", "retcode": 3})
		name, exitCode := e.lastEphemeralContainer()
		e.equal(exitCode, 0)
		e.lacks(L{e.live("pod", "one"), e.api("GET", e.pathOf("pod", "one")+"/log?container="+name, nil)}, "marker")
	})
	e.sub("the container is chosen by name", func(e *env) {
		e.contains(e.callMap("exec", "two", "cat /proc/1/cmdline", busybox, kw{"container": "side"})["stdout"], "8888d")
		for _, name := range (L{nil, "nope"}) {
			e.contains(e.refused("exec", "two", "true", busybox, kw{"container": name}),
				"'container' must be one of main, side")
		}
	})
	e.sub("an image that cannot be had is an error", func(e *env) {
		e.contains(e.refused("exec", "two", "true", kw{"image": "No Such Image", "container": "main"}),
			"InvalidImageName")
	})
	e.sub("the Role in the manual allows it", func(e *env) {
		_, rules, _ := strings.Cut(e.readFile("../../docs/reference/rights.md"), "# Commands with image\nrules:")
		rules, _, _ = strings.Cut(rules, "```")
		e.create(object(rbac, "Role", "manual", M{"rules": fromYAML(rules)}))
		e.bindRole("Role", "manual", e.ns)
		e.waitForRight(e.ns, "get", "pods")
		e.equal(e.callMap("exec", "one", "hostname", busybox, kw{"kubeconfig": e.kubeconfigFor(e.ns)})["stdout"],
			"one\n")
	})
	e.sub("the container ends with a command that times out", func(e *env) {
		e.equal(e.callMap("exec", "one", "sleep 600", busybox, kw{"timeout": 12})["retcode"], -1)
		e.lastEphemeralContainer()
	})
}
