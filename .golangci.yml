version: "2"
run:
  timeout: 10m
linters:
  enable:
    - bodyclose
    - depguard
    - errorlint
    - gocritic
    - misspell
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - unparam
  settings:
    # The layers of docs/development/architecture.md, lowest first. Each may import only the packages of this
    # module that it allows, so a lower layer cannot reach Salt by way of another package either.
    depguard:
      rules:
        layer-base:
          list-mode: lax
          files:
            - "!$test"
            - "${config-path}/internal/base/**"
            - "${config-path}/internal/kube/**"
            - "${config-path}/internal/registry/**"
          allow:
            - github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base
            - github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube
            - github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry
          deny:
            - {pkg: "github.com/salt-k8s-bridge/salt-k8s-bridge/", desc: the base layer imports only itself and lower layers}
        layer-input:
          list-mode: lax
          files:
            - "!$test"
            - "${config-path}/internal/source/**"
            - "${config-path}/internal/jinja/**"
            - "${config-path}/plugin/**"
          allow:
            - github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base
            - github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube
            - github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry
            - github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source
            - github.com/salt-k8s-bridge/salt-k8s-bridge/internal/jinja
            - github.com/salt-k8s-bridge/salt-k8s-bridge/plugin
          deny:
            - {pkg: "github.com/salt-k8s-bridge/salt-k8s-bridge/", desc: the input layer imports only itself and lower layers}
        layer-engine:
          list-mode: lax
          files:
            - "!$test"
            - "${config-path}/internal/engine/**"
            - "${config-path}/internal/status/**"
          allow:
            - github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base
            - github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube
            - github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry
            - github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source
            - github.com/salt-k8s-bridge/salt-k8s-bridge/internal/jinja
            - github.com/salt-k8s-bridge/salt-k8s-bridge/plugin
            - github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine
            - github.com/salt-k8s-bridge/salt-k8s-bridge/internal/status
          deny:
            - {pkg: "github.com/salt-k8s-bridge/salt-k8s-bridge/", desc: the engine layer imports only itself and lower layers}
        layer-tasks:
          list-mode: lax
          files:
            - "!$test"
            - "${config-path}/internal/deploy/**"
            - "${config-path}/internal/ops/**"
          allow:
            - github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base
            - github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube
            - github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry
            - github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source
            - github.com/salt-k8s-bridge/salt-k8s-bridge/internal/jinja
            - github.com/salt-k8s-bridge/salt-k8s-bridge/plugin
            - github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine
            - github.com/salt-k8s-bridge/salt-k8s-bridge/internal/status
            - github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy
            - github.com/salt-k8s-bridge/salt-k8s-bridge/internal/ops
          deny:
            - {pkg: "github.com/salt-k8s-bridge/salt-k8s-bridge/", desc: the tasks layer imports only itself and lower layers}
        layer-binding:
          list-mode: lax
          files:
            - "!$test"
            - "${config-path}/internal/salt/**"
            - "${config-path}/internal/binding/**"
          allow:
            - github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base
            - github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube
            - github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry
            - github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source
            - github.com/salt-k8s-bridge/salt-k8s-bridge/internal/jinja
            - github.com/salt-k8s-bridge/salt-k8s-bridge/plugin
            - github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine
            - github.com/salt-k8s-bridge/salt-k8s-bridge/internal/status
            - github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy
            - github.com/salt-k8s-bridge/salt-k8s-bridge/internal/ops
            - github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt
            - github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding
          deny:
            - {pkg: "github.com/salt-k8s-bridge/salt-k8s-bridge/", desc: the binding layer imports only itself and lower layers}
        layer-doors:
          list-mode: lax
          files:
            - "!$test"
            - "${config-path}/modules/**"
            - "${config-path}/states/**"
            - "${config-path}/resource/**"
          allow:
            - github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base
            - github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube
            - github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry
            - github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source
            - github.com/salt-k8s-bridge/salt-k8s-bridge/internal/jinja
            - github.com/salt-k8s-bridge/salt-k8s-bridge/plugin
            - github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine
            - github.com/salt-k8s-bridge/salt-k8s-bridge/internal/status
            - github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy
            - github.com/salt-k8s-bridge/salt-k8s-bridge/internal/ops
            - github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt
            - github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding
          deny:
            - {pkg: "github.com/salt-k8s-bridge/salt-k8s-bridge/", desc: a door imports only lower layers}

        # What some packages must not import, even from lower layers.
        kubernetes:
          list-mode: lax
          files:
            - "!$test"
            - "${config-path}/internal/salt/**"
            - "${config-path}/internal/jinja/**"
          allow:
            - github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base
            - github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt
            - github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/redact
          deny:
            - {pkg: "k8s.io", desc: must not know Kubernetes}
            - {pkg: "sigs.k8s.io", desc: must not know Kubernetes}
            - {pkg: "helm.sh", desc: must not know Kubernetes}
            - {pkg: "github.com/salt-k8s-bridge/salt-k8s-bridge/", desc: must not know Kubernetes}
        network:
          list-mode: lax
          files:
            - "!$test"
            - "${config-path}/internal/{registry,kube/object,kube/redact,source/manifest,source/hook,binding/typed}/*.go"
            - "${config-path}/internal/{engine/diff,engine/kapp,engine/order,engine/owner,engine/part,status/ready,ops/export}/*.go"
          deny:
            - {pkg: "net$", desc: must not use the network}
            - {pkg: "net/http", desc: must not use the network}
            - {pkg: "k8s.io/client-go/rest", desc: must not use the network}
            - {pkg: "k8s.io/client-go/kubernetes$", desc: must not use the network}
            - {pkg: "k8s.io/client-go/dynamic", desc: must not use the network}
            - {pkg: "github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube$", desc: must not use the network}
            - {pkg: "github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine$", desc: must not use the network}
            - {pkg: "github.com/salt-k8s-bridge/salt-k8s-bridge/internal/status/wait", desc: must not use the network}
            - {pkg: "github.com/salt-k8s-bridge/salt-k8s-bridge/internal/status/diagnose", desc: must not use the network}
            - {pkg: "github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy", desc: must not use the network}
        cluster:
          list-mode: lax
          files:
            - "!$test"
            - "${config-path}/plugin/**"
            - "${config-path}/internal/source/**"
            - "${config-path}/internal/binding/{param,minion}/*.go"
          deny:
            - {pkg: "k8s.io/client-go", desc: must not contact the cluster}
            - {pkg: "github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube$", desc: must not contact the cluster}
            - {pkg: "github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine$", desc: must not contact the cluster}
            - {pkg: "github.com/salt-k8s-bridge/salt-k8s-bridge/internal/status/wait", desc: must not contact the cluster}
            - {pkg: "github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy", desc: must not contact the cluster}
        wire:
          list-mode: lax
          files:
            - "!$test"
            - "${config-path}/{modules,states,resource}/*.go"
            - "${config-path}/internal/binding/**"
          deny:
            - {pkg: "net/http", desc: must not know HTTP or the wire}
            - {pkg: "k8s.io/client-go/rest", desc: must not know HTTP or the wire}
            - {pkg: "k8s.io/client-go/kubernetes$", desc: must not know HTTP or the wire}
            - {pkg: "k8s.io/client-go/dynamic", desc: must not know HTTP or the wire}
            - {pkg: "github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt/rpc", desc: must not know HTTP or the wire}
        files:
          list-mode: lax
          files:
            - "!$test"
            - "${config-path}/internal/jinja/**"
          deny:
            - {pkg: "os", desc: must not read files}
        lease:
          list-mode: lax
          files:
            - "!$test"
            - "${config-path}/internal/deploy/lease/*.go"
          deny:
            - {pkg: "github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy", desc: must not know apps or releases}
        wiring:
          list-mode: lax
          files:
            - "!$test"
            - "${config-path}/cmd/**"
          deny:
            - {pkg: "k8s.io/client-go", desc: only wires other packages together}
            - {pkg: "github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube", desc: only wires other packages together}
            - {pkg: "github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine", desc: only wires other packages together}
            - {pkg: "github.com/salt-k8s-bridge/salt-k8s-bridge/internal/status", desc: only wires other packages together}
            - {pkg: "github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy", desc: only wires other packages together}
            - {pkg: "github.com/salt-k8s-bridge/salt-k8s-bridge/internal/ops", desc: only wires other packages together}
        leaves:
          list-mode: lax
          files:
            - "!$test"
            - "${config-path}/internal/base/**"
            - "${config-path}/internal/{kube/object,source/tree}/*.go"
          deny:
            - {pkg: "github.com/salt-k8s-bridge/salt-k8s-bridge/", desc: must not import any other package}
    errcheck:
      exclude-functions:
        - (*os.File).Close
    nolintlint:
      require-explanation: true
      require-specific: true
formatters:
  enable:
    - gofmt
    - goimports
  settings:
    goimports:
      local-prefixes:
        - github.com/salt-k8s-bridge/salt-k8s-bridge
