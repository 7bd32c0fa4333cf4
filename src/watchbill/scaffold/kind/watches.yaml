- group: $group
  version: $version
  kind: $kind
  role: $role
  finalizer:
    name: $group/cleanup
    role: $role
  # The reconcile role writes status and decides what to watch, so the host must do neither.
  manageStatus: false
  watchDependentResources: false
  snakeCaseParameters: false
  # Text in a resource is never evaluated as Jinja2.
  markUnsafe: true
  # Suspending, and asking for a reconcile, are done with annotations.
  watchAnnotationsChanges: true
