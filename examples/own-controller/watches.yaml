---
- group: example.com
  version: v1
  kind: WebApp
  role: webapp
  finalizer:
    name: example.com/cleanup
    role: webapp
  # The reconcile role writes status and decides what to watch, so the host must do neither.
  manageStatus: false
  watchDependentResources: false
  snakeCaseParameters: false
  # Text in a resource is never evaluated as Jinja2.
  markUnsafe: true
  # Suspending, and asking for a reconcile, are done with annotations.
  watchAnnotationsChanges: true
