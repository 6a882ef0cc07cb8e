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
    # The "must not know" of docs/topics/architecture.md.
    depguard:
      rules:
        salt:
          list-mode: lax
          files:
            - "!$test"
            - "**/plugin/*.go"
            - "**/plugin/*/*.go"
            - "**/internal/{cluster,pluginhost,pluginwire,chart,apply,order,prune,app,release,hook,hookrun,kapp,lease,tail}/*.go"
            - "**/internal/{owner,part,export,diff,ready,wait,diagnose,pod,workload,node,kubeadm,bench,mask,registry}/*.go"
          deny:
            - {pkg: "github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt", desc: must not know Salt}
            - {pkg: "github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt/rpc", desc: must not know Salt}
            - {pkg: "github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source", desc: must not know Salt}
            - {pkg: "github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/connection", desc: must not know Salt}
            - {pkg: "github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/param", desc: must not know Salt}
            - {pkg: "github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding", desc: must not know Salt}
            - {pkg: "github.com/salt-k8s-bridge/salt-k8s-bridge/modules", desc: must not know Salt}
            - {pkg: "github.com/salt-k8s-bridge/salt-k8s-bridge/states", desc: must not know Salt}
            - {pkg: "github.com/salt-k8s-bridge/salt-k8s-bridge/resource", desc: must not know Salt}
        kubernetes:
          list-mode: lax
          files:
            - "!$test"
            - "**/internal/{salt,rpc,generate,jinja}/*.go"
          deny:
            - {pkg: "k8s.io", desc: must not know Kubernetes}
            - {pkg: "sigs.k8s.io", desc: must not know Kubernetes}
            - {pkg: "helm.sh", desc: must not know Kubernetes}
            - {pkg: "github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object", desc: must not know Kubernetes}
            - {pkg: "github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry", desc: must not know Kubernetes}
            - {pkg: "github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/manifest", desc: must not know Kubernetes}
            - {pkg: "github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube", desc: must not know Kubernetes}
        network:
          list-mode: lax
          files:
            - "!$test"
            - "**/internal/{manifest,registry,typed,order,hook,kapp,owner,part,export,diff,ready,mask}/*.go"
          deny:
            - {pkg: "net$", desc: must not know the network}
            - {pkg: "net/http", desc: must not know the network}
            - {pkg: "k8s.io/client-go/rest", desc: must not know the network}
            - {pkg: "k8s.io/client-go/kubernetes$", desc: must not know the network}
            - {pkg: "k8s.io/client-go/dynamic", desc: must not know the network}
            - {pkg: "github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube", desc: must not know the network}
            - {pkg: "github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine", desc: must not know the network}
            - {pkg: "github.com/salt-k8s-bridge/salt-k8s-bridge/internal/status/wait", desc: must not know the network}
            - {pkg: "github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy/hookrun", desc: must not know the network}
        cluster:
          list-mode: lax
          files:
            - "!$test"
            - "**/plugin/*.go"
            - "**/plugin/*/*.go"
            - "**/internal/{param,source,pluginhost,pluginwire,chart}/*.go"
          deny:
            - {pkg: "k8s.io/client-go", desc: must not know the cluster}
            - {pkg: "github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube", desc: must not know the cluster}
            - {pkg: "github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine", desc: must not know the cluster}
            - {pkg: "github.com/salt-k8s-bridge/salt-k8s-bridge/internal/status/wait", desc: must not know the cluster}
            - {pkg: "github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy/hookrun", desc: must not know the cluster}
        wire:
          list-mode: lax
          files:
            - "!$test"
            - "**/modules/*.go"
            - "**/states/*.go"
            - "**/resource/*.go"
            - "**/internal/{connection,drive}/*.go"
          deny:
            - {pkg: "net/http", desc: must not know HTTP or the wire}
            - {pkg: "k8s.io/client-go/rest", desc: must not know HTTP or the wire}
            - {pkg: "k8s.io/client-go/kubernetes$", desc: must not know HTTP or the wire}
            - {pkg: "k8s.io/client-go/dynamic", desc: must not know HTTP or the wire}
            - {pkg: "github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt/rpc", desc: must not know HTTP or the wire}
        modules:
          list-mode: lax
          files:
            - "!$test"
            - "**/states/*.go"
            - "**/internal/binding/*.go"
          deny:
            - {pkg: "github.com/salt-k8s-bridge/salt-k8s-bridge/modules", desc: must not know the execution functions}
        files:
          list-mode: lax
          files:
            - "!$test"
            - "**/internal/jinja/*.go"
          deny:
            - {pkg: "os", desc: must not know files}
        apps:
          list-mode: lax
          files:
            - "!$test"
            - "**/internal/deploy/lease/*.go"
          deny:
            - {pkg: "github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy/app$", desc: must not know apps}
            - {pkg: "github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy/release", desc: must not know apps}
        behaviour:
          list-mode: lax
          files:
            - "!$test"
            - "**/cmd/salt-k8s-bridge/*.go"
            - "**/internal/testkit/*.go"
          deny:
            - {pkg: "k8s.io/client-go", desc: must not know the product's behaviour}
            - {pkg: "github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube", desc: must not know the product's behaviour}
            - {pkg: "github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine", desc: must not know the product's behaviour}
            - {pkg: "github.com/salt-k8s-bridge/salt-k8s-bridge/internal/status/wait", desc: must not know the product's behaviour}
            - {pkg: "github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy/hookrun", desc: must not know the product's behaviour}
            - {pkg: "github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy/app$", desc: must not know the product's behaviour}
            - {pkg: "github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy/release", desc: must not know the product's behaviour}
        leaves:
          list-mode: lax
          files:
            - "!$test"
            - "**/internal/{object,tree,draft,spelling}/*.go"
          deny:
            - {pkg: "github.com/salt-k8s-bridge/salt-k8s-bridge/", desc: must not know any other package}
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
