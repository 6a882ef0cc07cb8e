# Everything that is installed goes into .work, except the node's Debian packages.
KUBERNETES := 1.34.3
OLDEST_KUBERNETES := 1.29.4
ETCD := 3.4.16
HELM_3 := 3.19.0
HELM_4 := 4.2.0
GOLANGCI_LINT := 2.12.2
NODE_PACKAGES := busybox-static containerd containernetworking-plugins iproute2 iptables runc

NOX := .work/tools/bin/nox
CONDA_CREATE = $(if $(shell command -v micromamba),,$(error micromamba is not on PATH; see the README)) \
	micromamba create --yes --quiet --override-channels --channel conda-forge --prefix $(CURDIR)/$(@D)
# With the wheel's build settings, the dependencies are compiled once for both.
AS_THE_WHEEL := CGO_ENABLED=0 GOFLAGS='-trimpath -buildvcs=false'

SMOKE := tests/older tests/test_ways_to_run.py tests/test_doctor.py tests/test_manifest_present.py tests/test_sources.py tests/test_shared_reads.py
CONCURRENT := Lifecycle$$/(locking|watching)|TestLogsOf|InFlight|ManyUnchanged|ALargeSet
GENERATED := docs/reference '*.pb.go' '*_pb2.py*'

.PHONY: demo playground test test-go test-salt acceptance orchestration race smoke newest oldest salts faults check older compare bench shell dist docs generate setup helm node clean

demo: setup
	$(NOX) --session demo

test: setup helm .work/lint/installed
	$(NOX) --sessions lint
	$(AS_THE_WHEEL) .work/lint/bin/golangci-lint run
	$(MAKE) --jobs=1 --no-print-directory test-go test-salt

# Each keeps two cores busy, so side by side they would be no faster.
test-go: setup helm
	$(AS_THE_WHEEL) $(NOX) --session go

test-salt: setup helm
	$(NOX) --session tests

# The race detector compiles every dependency anew, which takes minutes. It also slows the
# tests down, so of tests/e2e it runs those in which the most happens at once.
race: setup helm
	$(NOX) --session go -- -race $$(go list ./... | grep -v /tests/)
	$(NOX) --session go -- -race ./tests/e2e -parallel=4 -run '$(CONCURRENT)'

# A few of the tests, on the older Salts.
smoke: setup
	$(NOX) --session older -- $(SMOKE)

# The tests of resources, on the newest Salt 3008. `make salts` runs them on every one.
newest: setup
	$(NOX) --session salts -- newest

# The tests that need a cluster, on the oldest Kubernetes. kubectl and kubeadm stay the newest.
oldest: export BRIDGE_TEST_SERVERS := $(CURDIR)/.work/kubernetes-oldest/bin
oldest: setup helm .work/kubernetes-oldest/installed
	$(AS_THE_WHEEL) $(NOX) --session go -- -timeout=20m ./tests/e2e
	$(NOX) --session tests

check: generate docs
	git diff --exit-code --stat -- $(GENERATED)
	go mod tidy -diff
	$(AS_THE_WHEEL) $(NOX) --session vulnerabilities

playground acceptance older bench shell: helm
playground acceptance orchestration older salts faults compare bench shell: setup
dist docs: $(NOX)
playground acceptance orchestration older salts faults compare bench shell dist docs:
	$(NOX) --session $@

# Writes the wires' Go and Python code, and the generated pages of docs/reference.
generate: $(NOX)
	$(AS_THE_WHEEL) $(NOX) --session protoc
	rm -f docs/reference/*.*.md
	$(AS_THE_WHEEL) go run ./cmd/salt-k8s-bridge generate reference docs/reference

setup: $(NOX) .work/kubernetes/installed node

$(NOX):
	python3 -m venv .work/tools
	.work/tools/bin/pip install --quiet 'nox[uv]>=2025.2.9'

.work/kubernetes/installed: Makefile
	$(CONDA_CREATE) etcd=$(ETCD) $(foreach part,client node server,kubernetes-$(part)=$(KUBERNETES))
	touch $@

.work/kubernetes-oldest/installed: Makefile
	$(CONDA_CREATE) etcd=$(ETCD) $(foreach part,node server,kubernetes-$(part)=$(OLDEST_KUBERNETES))
	touch $@

# Only the tests use the helm program, to compare with it.
helm: .work/helm3/installed .work/helm4/installed

.work/helm%/installed: Makefile
	$(CONDA_CREATE) kubernetes-helm=$(HELM_$*)
	touch $@

.work/lint/installed: Makefile
	$(CONDA_CREATE) golangci-lint=$(GOLANGCI_LINT)
	touch $@

# Only root can run Pods, so nobody else needs a container runtime.
node:
ifeq ($(shell id -u),0)
	@[ "$$(dpkg-query --show --showformat='$${db:Status-Status}\n' $(NODE_PACKAGES) 2>&1 | sort -u)" = installed ] || \
		{ apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends $(NODE_PACKAGES); }
endif

clean:
	rm -rf .work dist
