package e2e

import (
	"os"
	"testing"
)

const defaultContainer = "kubectl.kubernetes.io/default-container"

// speaking is a container that prints its name, and has that in the file /tmp/name.
func speaking(name string) M {
	return M{"name": name, "image": image, "command": L{"sh", "-c", "echo " + name + " | tee /tmp/name; sleep 9999"}}
}

func TestAnnotationChoosesTheContainerOfAPod(t *testing.T) {
	e := setup(t).needsNode()
	two := M{"containers": L{speaking("proxy"), speaking("main")}}
	e.runPods(annotated(pod("x", two), defaultContainer, "main"))
	e.eventually("the logs", func() bool {
		return e.call("logs", "x", kw{"container": "main"}) != "" && e.call("logs", "x", kw{"container": "proxy"}) != ""
	})

	e.equal(e.call("logs", "x"), "main\n")
	e.equal(e.callMap("exec", "x", "cat /tmp/name")["stdout"], "main\n")
	e.equal(e.callMap("exec", "x", "cat /tmp/name", kw{"container": "proxy"})["stdout"], "proxy\n")
	e.equal(e.callMap("exec", "x", "cat /proc/1/root/tmp/name", kw{"image": image})["stdout"], "main\n")
	e.call("cp_from", "x", "/tmp/name", e.home)
	copied, err := os.ReadFile(e.home + "/name")
	e.must(err)
	e.equal(string(copied), "main\n")
	e.call("cp_to", "x", e.path(e.write("seed", "sown")), "/tmp")
	e.equal(e.callMap("exec", "x", "cat /tmp/seed", kw{"container": "main"})["stdout"], "sown")

	e.patch("pod", "x", M{"metadata": M{"annotations": M{defaultContainer: "gone"}}})
	e.contains(e.refused("logs", "x"), "proxy main")
}

func TestLogOfAnOnlyContainerNeedsNoRightToReadItsPod(t *testing.T) {
	e := setup(t).needsNode()
	e.runPods(pod("x", M{"containers": L{speaking("main")}}))
	reader := e.userWhoMay("get pods/log")
	e.eventually("the log", func() bool { return e.call("logs", "x", reader) == "main\n" })
}

func TestAnnotationChoosesTheContainerForVariables(t *testing.T) {
	e := setup(t)
	e.create(deployment("web", 0).
		With("spec.template.spec.containers", L{speaking("proxy"), speaking("main")}).
		With("spec.template.metadata.annotations", M{defaultContainer: "main"}))
	e.succeeded(e.state("env_present", kw{"kind": "deployment", "name": "web", "env": M{"MODE": "fast"}}))
	e.equal(pluck(e.live("deployment", "web").List("spec.template.spec.containers"), "env.0.value"), L{nil, "fast"})
}
