---
# Written by `make generate` from config/crd/schemas.
- group: smith.atlassian.com
  version: v1
  kind: Bundle
  role: watchbill.operator.bundle
  finalizer:
    name: smith.atlassian.com/deleteResources
    role: watchbill.operator.bundle
  reconcilePeriod: 10m
  manageStatus: false
  markUnsafe: true
  snakeCaseParameters: false
  watchAnnotationsChanges: true
  watchDependentResources: false
- group: watchbill.dev
  version: v1alpha1
  kind: ClusterBundle
  role: watchbill.operator.bundle
  finalizer:
    name: smith.atlassian.com/deleteResources
    role: watchbill.operator.bundle
  reconcilePeriod: 10m
  manageStatus: false
  markUnsafe: true
  snakeCaseParameters: false
  watchAnnotationsChanges: true
  watchDependentResources: false
- group: package-operator.run
  version: v1alpha1
  kind: ObjectTemplate
  role: watchbill.operator.object_template
  finalizer:
    name: package-operator.run/cached
    role: watchbill.operator.object_template
  reconcilePeriod: 10m
  manageStatus: false
  markUnsafe: true
  snakeCaseParameters: false
  watchAnnotationsChanges: true
  watchDependentResources: false
- group: package-operator.run
  version: v1alpha1
  kind: ClusterObjectTemplate
  role: watchbill.operator.object_template
  finalizer:
    name: package-operator.run/cached
    role: watchbill.operator.object_template
  reconcilePeriod: 10m
  manageStatus: false
  markUnsafe: true
  snakeCaseParameters: false
  watchAnnotationsChanges: true
  watchDependentResources: false
- group: pingdom.k8s
  version: v1alpha1
  kind: Checks
  role: watchbill.operator.pingdom_check
  finalizer:
    name: cleanup.pingdom
    role: watchbill.operator.pingdom_check
  reconcilePeriod: 10m
  manageStatus: false
  markUnsafe: true
  snakeCaseParameters: false
  watchAnnotationsChanges: true
  watchDependentResources: false
- group: spinnaker.io
  version: v1alpha2
  kind: SpinnakerService
  role: watchbill.operator.spinnaker_service
  finalizer:
    name: watchbill.dev/finalizer
    role: watchbill.operator.spinnaker_service
  reconcilePeriod: 10m
  manageStatus: false
  markUnsafe: true
  snakeCaseParameters: false
  watchAnnotationsChanges: true
  watchDependentResources: false
- group: spinnaker.io
  version: v1alpha2
  kind: SpinnakerAccount
  role: watchbill.operator.spinnaker_account
  finalizer:
    name: watchbill.dev/finalizer
    role: watchbill.operator.spinnaker_account
  reconcilePeriod: 10m
  manageStatus: false
  markUnsafe: true
  snakeCaseParameters: false
  watchAnnotationsChanges: true
  watchDependentResources: false
