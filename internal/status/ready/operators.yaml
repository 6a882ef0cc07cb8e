# Health checks for the kinds that the conventions get wrong, written from each operator's API documentation.
# They have the form of a user's health_checks, but here an expression that meets a missing field is false.
#
# The first of paused, inProgress, failed, retrying and current that is true decides. If none is, the object is in
# progress or, without a current, the conventions decide. An entry without a kind is for the rest of its group,
# and *.example.com for the groups below that domain.
# status.condition('Ready') has a status, a reason and a message, which are empty if it is absent.
# Each entry has its cases in testdata/operators.

# Argo CD
- apiVersion: argoproj.io
  kind: Application
  # Without automated sync, somebody has to start one.
  paused: >-
    !has(self.operation) && (status.health.status == 'Suspended' && status.sync.status == 'Synced' ||
    status.sync.status == 'OutOfSync' &&
    (!spec.?syncPolicy.?automated.hasValue() || spec.syncPolicy.automated.enabled == false))
  # It records no generation, but the sources that it compared. A patch of the status drops a null from the values.
  inProgress: >-
    has(self.operation) || status.operationState.phase in ['Running', 'Terminating'] ||
    status.sync.status != 'Unknown' && !spec.?sources.orValue([spec.source]).all(s,
    status.sync.comparedTo.?sources.orValue([status.sync.comparedTo.source]).exists(c,
    ['repoURL', 'path', 'chart', 'targetRevision'].all(k, s[?k].orValue('') == c[?k].orValue('')) &&
    s.?helm.?values.orValue('') == c.?helm.?values.orValue('') &&
    (s.?helm.?valuesObject.orValue({}) == c.?helm.?valuesObject.orValue({}) ||
    '%s'.format([s.?helm.?valuesObject.orValue({})]).contains('null'))))
  retrying: >-
    status.conditions.exists(c, c.type.endsWith('Error')) || status.health.status == 'Degraded' ||
    status.operationState.phase in ['Failed', 'Error'] &&
    (status.sync.status == 'OutOfSync' || status.operationState.syncResult.revision == status.sync.revision)
  current: status.sync.status == 'Synced' && status.health.status == 'Healthy'
  message: >-
    (status.?conditions.orValue([]).filter(c, c.type.endsWith('Error')).map(c, c.type + ': ' + c.message) +
    ['it is ' + status.sync.status + ' and ' + status.health.status +
    status.?operationState.?message.optMap(m, '; its last sync: ' + m).orValue('')])[0]
- apiVersion: argoproj.io
  kind: ApplicationSet
  inProgress: "!has(status.conditions)"

# Argo Rollouts
- apiVersion: argoproj.io
  kind: Rollout
  # A step with a duration, and a preview that is promoted automatically, go on by themselves.
  paused: >-
    status.pauseConditions.exists(p, p.reason == 'CanaryPauseStep'
    ? !has(spec.strategy.canary.steps[status.currentStepIndex].pause.duration)
    : p.reason != 'BlueGreenPause' || spec.strategy.blueGreen.autoPromotionEnabled == false)
  # InvalidSpec also stands for a Service or a template that is yet to be applied.
  failed: status.phase == 'Degraded' && status.condition('InvalidSpec').status != 'True'
  retrying: status.phase == 'Degraded'
  current: >-
    status.phase == 'Healthy' || status.phase == 'Paused' && status.currentPodHash == status.stableRS &&
    [status.?updatedReplicas, status.?availableReplicas].all(n, n.orValue(0) == spec.?replicas.orValue(1))
  message: status.message
- apiVersion: argoproj.io
  kind: AnalysisRun
  failed: &analysisFailed status.phase in ['Failed', 'Error', 'Inconclusive']
  current: status.phase == 'Successful'
  message: &phase "'phase is ' + status.phase + status.?message.optMap(m, ': ' + m).orValue('')"
- apiVersion: argoproj.io
  kind: Experiment
  failed: *analysisFailed
  # With nothing to end it, it runs until it is stopped.
  current: >-
    status.phase == 'Successful' || status.phase == 'Running' && !has(spec.duration) &&
    !spec.?analyses.orValue([]).exists(a, a.?requiredForCompletion.orValue(false))
  message: *phase

# Argo Workflows
- apiVersion: argoproj.io
  kind: Workflow
  failed: status.phase in ['Failed', 'Error']
  current: status.phase == 'Succeeded'
  message: *phase
- apiVersion: argoproj.io
  kind: CronWorkflow
  # Its phase is empty until it has run.
  retrying: status.conditions.exists(c, c.type.endsWith('Error') && c.status == 'True')
  current: "true"

# Carvel's kapp-controller, which tries again after an error
- apiVersion: kappctrl.k14s.io
  kind: App
  inProgress: &carvelWorks >-
    self.?status.?observedGeneration.orValue(0) != metadata.generation || status.condition('Reconciling').status == 'True'
  retrying: &carvelFailed "['ReconcileFailed', 'DeleteFailed'].exists(c, status.condition(c).status == 'True')"
  message: &carvelError status.usefulErrorMessage
- {apiVersion: packaging.carvel.dev, kind: PackageInstall, inProgress: *carvelWorks, retrying: *carvelFailed, message: *carvelError}
- {apiVersion: packaging.carvel.dev, kind: PackageRepository, inProgress: *carvelWorks, retrying: *carvelFailed, message: *carvelError}

# cert-manager and trust-manager
- apiVersion: cert-manager.io
  kind: Certificate
  inProgress: status.condition('Ready').?observedGeneration.orValue(metadata.generation) < metadata.generation
  retrying: >-
    status.condition('Ready').status != 'True' && status.condition('Issuing').reason == 'Failed' &&
    status.condition('Issuing').?observedGeneration.orValue(metadata.generation) == metadata.generation
  # A renewal, even one that fails, leaves the certificate in use as it is.
  current: status.condition('Ready').status == 'True'
- apiVersion: cert-manager.io
  kind: CertificateRequest
  # A request is tried once.
  failed: >-
    status.condition('Ready').reason in ['Failed', 'Denied'] || status.condition('InvalidRequest').status == 'True'
  current: status.condition('Ready').status == 'True'
- apiVersion: cert-manager.io
  inProgress: &noReady status.condition('Ready').status == ''
- apiVersion: acme.cert-manager.io
  failed: status.state in ['invalid', 'expired', 'errored']
  # In ACME, ready comes before valid.
  current: status.state == 'valid'
  message: "'state is ' + status.state + status.?reason.optMap(r, ': ' + r).orValue('')"
- apiVersion: trust.cert-manager.io
  kind: Bundle
  inProgress: &noSynced status.condition('Synced').status == ''

# CloudNativePG
- apiVersion: postgresql.cnpg.io
  kind: Cluster
  paused: status.phase == 'Waiting for user action'
  inProgress: status.phase == 'Cluster in healthy state' && spec.imageName != status.image
  failed: status.phase.contains('unrecoverable')
  retrying: status.phase.matches('(?i)cannot|invalid|unable')
  current: >-
    status.phase == 'Cluster in healthy state' && (metadata.?annotations[?'cnpg.io/hibernation'].orValue('') == 'on'
    ? status.condition('cnpg.io/hibernation').status == 'True' : status.readyInstances == spec.instances)
  message: >-
    status.phase + status.?phaseReason.optMap(r, ': ' + r).orValue('') +
    '; %d of %d instances are ready'.format([status.?readyInstances.orValue(0), spec.instances])
- apiVersion: postgresql.cnpg.io
  kind: Backup
  inProgress: status.?phase.orValue('') in ['', 'started', 'running']
  message: *phase
- apiVersion: postgresql.cnpg.io
  kind: Database
  retrying: status.applied == false
  current: status.applied

# Cluster API
- apiVersion: cluster.x-k8s.io
  kind: Cluster
  # v1beta1 sums up in Ready, which leaves out the topology. In v1beta2 probes fail until the control plane is up.
  inProgress: >-
    status.?phase.orValue('') != 'Failed' && !status.condition('TopologyReconciled').reason.endsWith('Failed') &&
    (status.condition('TopologyReconciled').status == 'False' || status.condition('Ready').status == '' &&
    status.condition('Available').status != 'True' && status.condition('Available').reason != 'InternalError')
  retrying: status.condition('TopologyReconciled').reason.endsWith('Failed')
  message: >-
    status.conditions.filter(c, c.type == 'TopologyReconciled' && c.status == 'False').map(c,
    c.reason + c.?message.optMap(m, ': ' + m).orValue('')).join()
- apiVersion: cluster.x-k8s.io
  kind: Machine
  # In v1beta1, Ready does not wait for the Node.
  inProgress: >-
    !(status.?phase.orValue('') in ['Running', 'Failed']) && status.condition('Ready').?severity.orValue('') != 'Error'
  message: *phase
- apiVersion: cluster.x-k8s.io
  kind: MachineDeployment
  inProgress: &noSummary status.condition('Ready').status == '' && status.condition('Available').status == ''
- apiVersion: controlplane.cluster.x-k8s.io
  kind: KubeadmControlPlane
  inProgress: *noSummary

# Crossplane
- apiVersion: pkg.crossplane.io
  paused: status.condition('Installed').reason == 'InactivePackageRevision' && spec.revisionActivationPolicy == 'Manual'
  # A package is unhealthy until its Pod is up, and Healthy may be about the revision before.
  inProgress: >-
    kind in ['Provider', 'Function', 'Configuration'] && (status.condition('Installed').status == 'True'
    ? status.condition('Healthy').status != 'True'
    : status.condition('Installed').reason != 'UnpackingPackage' || status.condition('Installed').message == '')
  retrying: status.condition('Installed').reason == 'UnpackingPackage'
  message: >-
    status.conditions.filter(c, c.status != 'True').map(c,
    c.type + ' is ' + c.status + ': ' + c.?message.orValue(c.reason)).join('; ')
- apiVersion: apiextensions.crossplane.io
  kind: CompositeResourceDefinition
  inProgress: >-
    status.condition('Established').status != 'True' ||
    has(spec.claimNames) && status.condition('Offered').status != 'True'

# A managed resource is Synced before it is Ready, and may refer to one that takes minutes to make.
- apiVersion: "*.crossplane.io"
  inProgress: &unmade >-
    has(spec.forProvider) && (status.condition('Synced').message.startsWith('cannot resolve references') ||
    status.condition('Synced').status != 'False' && status.condition('Ready').status == '')
  retrying: &asyncFailure status.condition('LastAsyncOperation').status == 'False'
  message: &asyncMessage status.condition('LastAsyncOperation').message
- apiVersion: "*.upbound.io"
  inProgress: *unmade
  retrying: *asyncFailure
  message: *asyncMessage

# Elastic
- apiVersion: elasticsearch.k8s.elastic.co
  kind: Elasticsearch
  failed: status.phase == 'Invalid'
  retrying: status.phase == 'Stalled'
  # Yellow lasts for as long as an index has more replicas than there are nodes for.
  current: status.phase == 'Ready' && status.health in ['green', 'yellow']
- apiVersion: kibana.k8s.elastic.co
  kind: Kibana
  # It starts red, and one Pod makes it green. The version is the lowest that runs.
  current: >-
    status.?availableNodes.orValue(0) >= spec.?count.orValue(0) &&
    (spec.?count.orValue(0) == 0 || status.health == 'green' && status.version == spec.version) && has(status.health)
  message: >-
    'health is %s, and %d of %d Pods are available; the lowest version is %s'.format(
    [status.health, status.?availableNodes.orValue(0), spec.count, status.?version.orValue('unknown')])
- apiVersion: beat.k8s.elastic.co
  kind: Beat
  current: status.health == 'green' && status.version == spec.version

# External Secrets
- apiVersion: external-secrets.io
  kind: ExternalSecret
  # The version that was synced starts with the generation.
  inProgress: >-
    status.condition('Ready').status == '' || status.condition('Ready').reason == 'SecretSynced' &&
    spec.?refreshPolicy.orValue('') != 'CreatedOnce' && !spec.?target.?immutable.orValue(false) &&
    (spec.refreshPolicy == 'OnChange' || !spec.?refreshInterval.orValue('1h').matches('^(0[hms]?)+$')) &&
    !status.syncedResourceVersion.startsWith(string(metadata.generation) + '-')
  message: "status.condition('Ready').status == 'True' ? 'it has not been synced since the latest change' : ''"
- apiVersion: external-secrets.io
  inProgress: *noReady

# Flux
- apiVersion: "*.toolkit.fluxcd.io"
  # Its source may take minutes to fetch, and reports its own errors.
  inProgress: status.condition('Ready').reason in ['ArtifactFailed', 'NoSourceArtifact']

# Gateway API
- apiVersion: gateway.networking.k8s.io
  kind: Gateway
  # A certificate is often ordered for the Gateway itself, which takes minutes.
  inProgress: status.listeners.exists(l, l.condition('ResolvedRefs').reason == 'InvalidCertificateRef')
- apiVersion: gateway.networking.k8s.io
  inProgress: >-
    kind.endsWith('Route') && spec.parentRefs.exists(r, !status.?parents.orValue([]).map(p, p.parentRef).exists(p,
    p.name == r.name && p.?sectionName == r.?sectionName &&
    p.?namespace.or(metadata.?namespace) == r.?namespace.or(metadata.?namespace)))
  message: >-
    'no controller has answered for its parent ' + (spec.parentRefs.filter(r,
    !status.?parents.orValue([]).exists(p, p.parentRef.name == r.name)) + spec.parentRefs)[0].name

# Istio
- apiVersion: networking.istio.io
  retrying: status.validationMessages.exists(m, m.level == 'ERROR')
  message: >-
    status.validationMessages.filter(m, m.level == 'ERROR').map(m,
    (m.type.code + ' ' + m.type.?name.orValue('')).trim()).join(', ')

# KEDA
- apiVersion: keda.sh
  kind: ScaledObject
  retrying: status.condition('Ready').status == 'False'
  # One that is created paused gets no other condition.
  current: "['Ready', 'Paused'].exists(c, status.condition(c).status == 'True')"
- apiVersion: keda.sh
  kind: ScaledJob
  inProgress: *noReady

# Knative
- apiVersion: serving.knative.dev
  inProgress: *noReady
  # Progress is Unknown, so False is always an error.
  retrying: status.condition('Ready').status == 'False'
- apiVersion: eventing.knative.dev
  kind: Trigger
  # Ready is False until the subscriber has an address.
  inProgress: status.condition('Ready').status == '' || status.condition('SubscriberResolved').status == 'False'

# KubeVirt and CDI
- apiVersion: kubevirt.io
  kind: VirtualMachine
  paused: status.condition('RestartRequired').status == 'True'
  retrying: status.printableStatus.matches('Err|BackOff')
  # Any machine is Stopped at first, so the spec has to say that it may be.
  current: >-
    !spec.?running.orValue(true) || spec.?runStrategy.orValue('') == 'Halted' ? status.printableStatus == 'Stopped'
    : status.condition('Ready').status == 'True' || status.printableStatus == 'Paused' ||
    status.printableStatus == 'Stopped' && spec.runStrategy == 'Manual'
  message: >-
    'it is ' + status.printableStatus +
    status.?conditions.orValue([]).filter(c, c.type in ['Failure', 'PodScheduled', 'RestartRequired'] && has(c.message))
    .map(c, ': ' + c.message).join()
- apiVersion: kubevirt.io
  kind: VirtualMachineInstance
  failed: status.phase == 'Failed'
  current: status.phase == 'Succeeded' || status.condition('Ready').status == 'True'
- apiVersion: kubevirt.io
  kind: KubeVirt
  inProgress: "!has(status.conditions)"
- apiVersion: cdi.kubevirt.io
  kind: DataVolume
  failed: status.phase == 'Failed'
  retrying: >-
    status.condition('Running').status == 'False' && status.condition('Running').reason.matches('Err|Failed|BackOff')
  # In all but the first, nothing happens until somebody uses it or uploads to it.
  current: status.phase in ['Succeeded', 'WaitForFirstConsumer', 'PendingPopulation', 'UploadReady']
  message: "'phase is ' + status.phase + status.conditions.filter(c, has(c.message)).map(c, '; ' + c.message).join()"

# OpenShift
- apiVersion: route.openshift.io
  kind: Route
  # One router is enough: another may turn down a host that is not in its domain.
  retrying: size(status.ingress) > 0 && status.ingress.all(i, i.condition('Admitted').status == 'False')
  current: status.ingress.exists(i, i.condition('Admitted').status == 'True')
  message: >-
    status.ingress.map(i, 'the router ' + i.routerName + ' has not admitted it: ' + i.condition('Admitted').message)[0]
- apiVersion: apps.openshift.io
  kind: DeploymentConfig
  failed: status.condition('Progressing').reason in ['ProgressDeadlineExceeded', 'RolloutCancelled']
  retrying: status.condition('Progressing').status == 'False'
  current: >-
    status.condition('Progressing').reason == 'NewReplicationControllerAvailable' &&
    [status.replicas, status.updatedReplicas, status.availableReplicas].all(n, n == spec.replicas)
- apiVersion: build.openshift.io
  kind: Build
  failed: status.phase in ['Failed', 'Error', 'Cancelled']
  current: status.phase == 'Complete'
  message: *phase
- apiVersion: machineconfiguration.openshift.io
  kind: MachineConfigPool
  inProgress: "!has(status.conditions)"
  # It stays Updating while a node is stuck.
  retrying: status.condition('Degraded').status == 'True'
  message: status.condition('RenderDegraded').message + status.condition('NodeDegraded').message
- apiVersion: operator.openshift.io
  kind: IngressController
  inProgress: status.condition('Available').status == '' && status.condition('Admitted').status != 'False'

# Operator Lifecycle Manager
- apiVersion: operators.coreos.com
  kind: Subscription
  # Manual approval also serves to stay at startingCSV, and then the later version is not wanted.
  paused: >-
    status.condition('InstallPlanPending').reason == 'RequiresApproval' &&
    (!has(spec.startingCSV) || status.?installedCSV.orValue('') != spec.startingCSV)
  failed: status.condition('InstallPlanFailed').status == 'True'
  # The other reason, ErrorPreventedResolution, shows while a catalog starts.
  retrying: status.condition('ResolutionFailed').reason == 'ConstraintsNotSatisfiable'
  current: >-
    status.condition('ResolutionFailed').status != 'True' && has(status.installedCSV) &&
    (status.state == 'AtLatestKnown' || status.condition('InstallPlanPending').reason == 'RequiresApproval')
- apiVersion: operators.coreos.com
  kind: ClusterServiceVersion
  failed: status.phase == 'Failed' && status.reason == 'InstallComponentFailedNoRetry'
  retrying: status.phase == 'Failed'
  current: status.phase == 'Succeeded'
  message: *phase
- apiVersion: operators.coreos.com
  kind: InstallPlan
  paused: status.phase == 'RequiresApproval' && !spec.approved
  failed: status.phase == 'Failed'
  current: status.phase == 'Complete'
  message: >-
    'phase is ' + status.phase +
    status.?conditions.orValue([]).filter(c, has(c.message)).map(c, ': ' + c.message).join()
- apiVersion: operators.coreos.com
  kind: CatalogSource
  # The connection is in TRANSIENT_FAILURE until the Pod listens.
  retrying: status.reason in ['SpecInvalidError', 'ConfigMapError', 'RegistryServerError']
  current: status.connectionState.lastObservedState == 'READY'

# Prometheus Operator
- apiVersion: monitoring.coreos.com
  # Only Reconciled tells of errors. The counts are over all shards, and spec.replicas is for one.
  inProgress: >-
    kind in ['Prometheus', 'PrometheusAgent', 'Alertmanager', 'ThanosRuler'] &&
    status.condition('Reconciled').status != 'False' &&
    (status.condition('Available').status != 'True' || status.updatedReplicas < status.replicas)
  message: >-
    status.condition('Available').status != 'True' ? ''
    : '%d of %d Pods are updated'.format([status.updatedReplicas, status.replicas])

# Rook
- apiVersion: ceph.rook.io
  kind: CephCluster
  inProgress: "!has(status.phase) || status.phase in ['Ready', 'Connected'] && status.ceph.health == 'HEALTH_ERR'"
  message: "'its health is ' + status.ceph.health"
- apiVersion: ceph.rook.io
  kind: CephBlockPool
  inProgress: &noPhase "!has(status.phase)"
- apiVersion: ceph.rook.io
  kind: CephObjectStore
  inProgress: *noPhase

# Sealed Secrets
- apiVersion: bitnami.com
  kind: SealedSecret
  inProgress: *noSynced

# Strimzi
- apiVersion: kafka.strimzi.io
  kind: KafkaRebalance
  paused: >-
    status.condition('Stopped').status == 'True' || status.condition('ProposalReady').status == 'True' &&
    metadata.?annotations[?'strimzi.io/rebalance-auto-approval'].orValue('') != 'true' &&
    metadata.?annotations[?'strimzi.io/rebalance'].orValue('') != 'approve'
  retrying: status.condition('NotReady').status == 'True'
  current: status.condition('Ready').status == 'True' || metadata.annotations['strimzi.io/rebalance-template'] == 'true'
  message: >-
    status.conditions.map(c, c.type + c.?message.optMap(m, ': ' + m).orValue('')).join('; ')
- apiVersion: kafka.strimzi.io
  retrying: >-
    status.condition('Ready').status == 'False' ||
    status.condition('NotReady').status == 'True' && status.condition('NotReady').reason != 'Creating'
  # A node pool has no conditions: its Kafka has them.
  current: "['Ready', 'Unmanaged'].exists(c, status.condition(c).status == 'True') || kind == 'KafkaNodePool'"
