# carvel-dev/kapp: pkg/kapp/resourcesmisc/packaging_carvel_dev_v1alpha1_packageinstall.go
apiVersion: kappctrl.k14s.io/v1alpha1
kind: App
cases:
  - want: waiting
  - want: waiting
    status: {observedGeneration: 1, conditions: [{type: Reconciling, status: "True"}]}
  - want: waiting
    metadata: {generation: 2}
    status: {observedGeneration: 1, conditions: [{type: ReconcileFailed, status: "True"}]}
  - want: ready
    status: {observedGeneration: 1, conditions: [{type: ReconcileSucceeded, status: "True"}]}
  - want: retrying
    says: no such ref
    status: {observedGeneration: 1, usefulErrorMessage: no such ref, conditions: [{type: ReconcileFailed, status: "True", message: fetch exited 1}]}
  - want: retrying
    says: delete exited 1
    status: {observedGeneration: 1, conditions: [{type: DeleteFailed, status: "True", message: delete exited 1}]}
---
apiVersion: packaging.carvel.dev/v1alpha1
kind: PackageInstall
cases:
  - want: waiting
  - want: waiting
    status: {observedGeneration: 1, conditions: [{type: Reconciling, status: "True"}]}
  - want: waiting
    metadata: {generation: 2}
    status: {observedGeneration: 1, conditions: [{type: ReconcileFailed, status: "True"}]}
  - want: ready
    status: {observedGeneration: 1, conditions: [{type: ReconcileSucceeded, status: "True"}]}
  - want: retrying
    says: no such ref
    status: {observedGeneration: 1, usefulErrorMessage: no such ref, conditions: [{type: ReconcileFailed, status: "True", message: fetch exited 1}]}
  - want: retrying
    says: delete exited 1
    status: {observedGeneration: 1, conditions: [{type: DeleteFailed, status: "True", message: delete exited 1}]}
---
apiVersion: packaging.carvel.dev/v1alpha1
kind: PackageRepository
cases:
  - want: waiting
  - want: waiting
    status: {observedGeneration: 1, conditions: [{type: Reconciling, status: "True"}]}
  - want: waiting
    metadata: {generation: 2}
    status: {observedGeneration: 1, conditions: [{type: ReconcileFailed, status: "True"}]}
  - want: ready
    status: {observedGeneration: 1, conditions: [{type: ReconcileSucceeded, status: "True"}]}
  - want: retrying
    says: no such ref
    status: {observedGeneration: 1, usefulErrorMessage: no such ref, conditions: [{type: ReconcileFailed, status: "True", message: fetch exited 1}]}
  - want: retrying
    says: delete exited 1
    status: {observedGeneration: 1, conditions: [{type: DeleteFailed, status: "True", message: delete exited 1}]}
