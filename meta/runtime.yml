---
# Written by `make generate` from plugins/modules.
requires_ansible: '>=2.18.0'
action_groups:
  k8s:
    - bundle_leftovers
    - bundle_order
    - bundle_readiness
    - bundle_render
    - bundle_status
    - converge_apply
    - converge_next
    - dynamic_watch
    - k8s_apply
    - k8s_changes
    - k8s_preflight
    - k8s_prune
    - k8s_readiness
    - reconcile_begin
    - reconcile_report
    - spinnaker_account
    - spinnaker_batch
    - spinnaker_changes
    - spinnaker_generate
    - spinnaker_inputs
    - spinnaker_status
    - spinnaker_transform
    - template_render
    - template_sources
    - template_status
    - kubernetes.core.k8s
plugin_routing:
  modules:
    bundle_leftovers:
      action_plugin: watchbill.operator.in_process
    bundle_order:
      action_plugin: watchbill.operator.in_process
    bundle_readiness:
      action_plugin: watchbill.operator.in_process
    bundle_status:
      action_plugin: watchbill.operator.in_process
    dynamic_watch:
      action_plugin: watchbill.operator.in_process
    k8s_apply:
      action_plugin: watchbill.operator.in_process
    k8s_changes:
      action_plugin: watchbill.operator.in_process
    k8s_preflight:
      action_plugin: watchbill.operator.in_process
    k8s_prune:
      action_plugin: watchbill.operator.in_process
    k8s_readiness:
      action_plugin: watchbill.operator.in_process
    pingdom_account:
      action_plugin: watchbill.operator.in_process
    pingdom_check:
      action_plugin: watchbill.operator.in_process
    pingdom_check_info:
      action_plugin: watchbill.operator.in_process
    pingdom_drift:
      action_plugin: watchbill.operator.in_process
    pingdom_maintenance:
      action_plugin: watchbill.operator.in_process
    pingdom_marker:
      action_plugin: watchbill.operator.in_process
    pingdom_render:
      action_plugin: watchbill.operator.in_process
    pingdom_status:
      action_plugin: watchbill.operator.in_process
    pingdom_transaction:
      action_plugin: watchbill.operator.in_process
    reconcile_report:
      action_plugin: watchbill.operator.in_process
    spinnaker_account:
      action_plugin: watchbill.operator.in_process
    spinnaker_batch:
      action_plugin: watchbill.operator.in_process
    spinnaker_changes:
      action_plugin: watchbill.operator.in_process
    spinnaker_generate:
      action_plugin: watchbill.operator.in_process
    spinnaker_inputs:
      action_plugin: watchbill.operator.in_process
    spinnaker_status:
      action_plugin: watchbill.operator.in_process
    spinnaker_transform:
      action_plugin: watchbill.operator.in_process
    template_render:
      action_plugin: watchbill.operator.in_process
    template_sources:
      action_plugin: watchbill.operator.in_process
    template_status:
      action_plugin: watchbill.operator.in_process
  module_utils:
    bundle.reshaping:
      redirect: watchbill.operator.bundle.reshape_secret
    bundle.retiring:
      redirect: watchbill.operator.bundle.prune_holds
    bundle.sweeping:
      redirect: watchbill.operator.bundle.unlisted_objects
    converge.masking:
      redirect: watchbill.operator.kube.report.masking
    converge.members:
      redirect: watchbill.operator.converge.tracking
    kube.applying:
      redirect: watchbill.operator.kube.sync.applying
    kube.batches:
      redirect: watchbill.operator.kube.sync.batches
    kube.built_in:
      redirect: watchbill.operator.kube.client.built_in_kinds
    kube.changes:
      redirect: watchbill.operator.kube.sync.changes
    kube.cluster:
      redirect: watchbill.operator.kube.client.cluster
    kube.connection:
      redirect: watchbill.operator.kube.client.connection
    kube.contention:
      redirect: watchbill.operator.kube.sync.contention
    kube.diffs:
      redirect: watchbill.operator.kube.report.diffs
    kube.durations:
      redirect: watchbill.operator.kube.formats.durations
    kube.engine:
      redirect: watchbill.operator.kube.cache.engine
    kube.events:
      redirect: watchbill.operator.kube.report.events
    kube.file_cluster:
      redirect: watchbill.operator.kube.client.file_cluster
    kube.go_text:
      redirect: watchbill.operator.kube.formats.go_text
    kube.inventory:
      redirect: watchbill.operator.kube.sync.inventory
    kube.jsonpath:
      redirect: watchbill.operator.kube.formats.jsonpath
    kube.lifecycle:
      redirect: watchbill.operator.kube.sync.lifecycle
    kube.listwatch:
      redirect: watchbill.operator.kube.cache.list_watch
    kube.observing:
      redirect: watchbill.operator.kube.report.observe_only
    kube.ownership:
      redirect: watchbill.operator.kube.sync.ownership
    kube.preflight:
      redirect: watchbill.operator.kube.sync.preflight
    kube.pruning:
      redirect: watchbill.operator.kube.sync.pruning
    kube.readiness:
      redirect: watchbill.operator.kube.sync.readiness
    kube.readset:
      redirect: watchbill.operator.kube.cache.read_set
    kube.recording:
      redirect: watchbill.operator.kube.report.read_set_builder
    kube.secrets:
      redirect: watchbill.operator.kube.report.masking
    kube.selectors:
      redirect: watchbill.operator.kube.formats.selectors
    kube.settled:
      redirect: watchbill.operator.kube.cache.settled
    kube.status:
      redirect: watchbill.operator.kube.report.status
    kube.status_store:
      redirect: watchbill.operator.kube.report.status_store
    kube.takeover:
      redirect: watchbill.operator.kube.sync.takeover
    kube.transport:
      redirect: watchbill.operator.kube.client.transport
    kube.waiting:
      redirect: watchbill.operator.kube.cache.waiting
    kube.yaml_dialect:
      redirect: watchbill.operator.kube.formats.yaml_dialect
    pingdom.access:
      redirect: watchbill.operator.pingdom.api.access
    pingdom.client:
      redirect: watchbill.operator.pingdom.api.client
    pingdom.controlling:
      redirect: watchbill.operator.pingdom.controller.reconcile
    pingdom.converging:
      redirect: watchbill.operator.pingdom.sync
    pingdom.finding:
      redirect: watchbill.operator.pingdom.controller.lookup
    pingdom.limits:
      redirect: watchbill.operator.pingdom.api.rate_limit
    pingdom.marker:
      redirect: watchbill.operator.pingdom.controller.marker
    pingdom.reporting:
      redirect: watchbill.operator.pingdom.controller.status
    pingdom.shell:
      redirect: watchbill.operator.pingdom.module_base
    pingdom.wire:
      redirect: watchbill.operator.pingdom.api.wire
    pingdom.work:
      redirect: watchbill.operator.pingdom.controller.state
    spinnaker.accounts:
      redirect: watchbill.operator.spinnaker.spec.accounts
    spinnaker.aws:
      redirect: watchbill.operator.spinnaker.spec.aws
    spinnaker.catalog:
      redirect: watchbill.operator.spinnaker.spec.catalog
    spinnaker.config_defaults:
      redirect: watchbill.operator.spinnaker.generate.config_defaults
    spinnaker.deck:
      redirect: watchbill.operator.spinnaker.generate.deck
    spinnaker.detectors:
      redirect: watchbill.operator.spinnaker.rollout.detectors
    spinnaker.documents:
      redirect: watchbill.operator.spinnaker.spec.documents
    spinnaker.exposure:
      redirect: watchbill.operator.spinnaker.spec.exposure
    spinnaker.files:
      redirect: watchbill.operator.spinnaker.spec.files
    spinnaker.findings:
      redirect: watchbill.operator.spinnaker.spec.findings
    spinnaker.generation:
      redirect: watchbill.operator.spinnaker.generate.generation
    spinnaker.health:
      redirect: watchbill.operator.spinnaker.rollout.health
    spinnaker.images:
      redirect: watchbill.operator.spinnaker.spec.images
    spinnaker.inputs:
      redirect: watchbill.operator.spinnaker.spec.inputs
    spinnaker.login:
      redirect: watchbill.operator.spinnaker.generate.login
    spinnaker.mapping:
      redirect: watchbill.operator.spinnaker.generate.mapping
    spinnaker.model:
      redirect: watchbill.operator.spinnaker.spec.model
    spinnaker.patching:
      redirect: watchbill.operator.spinnaker.transformers.patching
    spinnaker.pods:
      redirect: watchbill.operator.spinnaker.generate.pods
    spinnaker.provider_checks:
      redirect: watchbill.operator.spinnaker.spec.provider_checks
    spinnaker.references:
      redirect: watchbill.operator.spinnaker.spec.references
    spinnaker.reporting:
      redirect: watchbill.operator.spinnaker.rollout.reporting
    spinnaker.schema:
      redirect: watchbill.operator.spinnaker.spec.schema
    spinnaker.sealing:
      redirect: watchbill.operator.spinnaker.transformers.assembly
    spinnaker.services:
      redirect: watchbill.operator.spinnaker.spec.services
    spinnaker.shapes:
      redirect: watchbill.operator.spinnaker.spec.shapes
    spinnaker.strategic:
      redirect: watchbill.operator.spinnaker.transformers.strategic
    spinnaker.templating:
      redirect: watchbill.operator.spinnaker.generate.templating
    spinnaker.user_secrets:
      redirect: watchbill.operator.spinnaker.spec.user_secrets
    spinnaker.validation:
      redirect: watchbill.operator.spinnaker.spec.validation
    spinnaker.versions:
      redirect: watchbill.operator.spinnaker.spec.versions
    spinnaker.wiring:
      redirect: watchbill.operator.spinnaker.generate.wiring
    bundle.progress:
      redirect: watchbill.operator.bundle.state
import_redirection:
  ansible_collections.watchbill.operator.plugins.module_utils.bundle.reshaping:
    redirect: ansible_collections.watchbill.operator.plugins.module_utils.bundle.reshape_secret
  ansible_collections.watchbill.operator.plugins.module_utils.bundle.retiring:
    redirect: ansible_collections.watchbill.operator.plugins.module_utils.bundle.prune_holds
  ansible_collections.watchbill.operator.plugins.module_utils.bundle.sweeping:
    redirect: ansible_collections.watchbill.operator.plugins.module_utils.bundle.unlisted_objects
  ansible_collections.watchbill.operator.plugins.module_utils.converge.masking:
    redirect: ansible_collections.watchbill.operator.plugins.module_utils.kube.report.masking
  ansible_collections.watchbill.operator.plugins.module_utils.converge.members:
    redirect: ansible_collections.watchbill.operator.plugins.module_utils.converge.tracking
  ansible_collections.watchbill.operator.plugins.module_utils.kube.applying:
    redirect: ansible_collections.watchbill.operator.plugins.module_utils.kube.sync.applying
  ansible_collections.watchbill.operator.plugins.module_utils.kube.batches:
    redirect: ansible_collections.watchbill.operator.plugins.module_utils.kube.sync.batches
  ansible_collections.watchbill.operator.plugins.module_utils.kube.built_in:
    redirect: ansible_collections.watchbill.operator.plugins.module_utils.kube.client.built_in_kinds
  ansible_collections.watchbill.operator.plugins.module_utils.kube.changes:
    redirect: ansible_collections.watchbill.operator.plugins.module_utils.kube.sync.changes
  ansible_collections.watchbill.operator.plugins.module_utils.kube.cluster:
    redirect: ansible_collections.watchbill.operator.plugins.module_utils.kube.client.cluster
  ansible_collections.watchbill.operator.plugins.module_utils.kube.connection:
    redirect: ansible_collections.watchbill.operator.plugins.module_utils.kube.client.connection
  ansible_collections.watchbill.operator.plugins.module_utils.kube.contention:
    redirect: ansible_collections.watchbill.operator.plugins.module_utils.kube.sync.contention
  ansible_collections.watchbill.operator.plugins.module_utils.kube.diffs:
    redirect: ansible_collections.watchbill.operator.plugins.module_utils.kube.report.diffs
  ansible_collections.watchbill.operator.plugins.module_utils.kube.durations:
    redirect: ansible_collections.watchbill.operator.plugins.module_utils.kube.formats.durations
  ansible_collections.watchbill.operator.plugins.module_utils.kube.engine:
    redirect: ansible_collections.watchbill.operator.plugins.module_utils.kube.cache.engine
  ansible_collections.watchbill.operator.plugins.module_utils.kube.events:
    redirect: ansible_collections.watchbill.operator.plugins.module_utils.kube.report.events
  ansible_collections.watchbill.operator.plugins.module_utils.kube.file_cluster:
    redirect: ansible_collections.watchbill.operator.plugins.module_utils.kube.client.file_cluster
  ansible_collections.watchbill.operator.plugins.module_utils.kube.go_text:
    redirect: ansible_collections.watchbill.operator.plugins.module_utils.kube.formats.go_text
  ansible_collections.watchbill.operator.plugins.module_utils.kube.inventory:
    redirect: ansible_collections.watchbill.operator.plugins.module_utils.kube.sync.inventory
  ansible_collections.watchbill.operator.plugins.module_utils.kube.jsonpath:
    redirect: ansible_collections.watchbill.operator.plugins.module_utils.kube.formats.jsonpath
  ansible_collections.watchbill.operator.plugins.module_utils.kube.lifecycle:
    redirect: ansible_collections.watchbill.operator.plugins.module_utils.kube.sync.lifecycle
  ansible_collections.watchbill.operator.plugins.module_utils.kube.listwatch:
    redirect: ansible_collections.watchbill.operator.plugins.module_utils.kube.cache.list_watch
  ansible_collections.watchbill.operator.plugins.module_utils.kube.observing:
    redirect: ansible_collections.watchbill.operator.plugins.module_utils.kube.report.observe_only
  ansible_collections.watchbill.operator.plugins.module_utils.kube.ownership:
    redirect: ansible_collections.watchbill.operator.plugins.module_utils.kube.sync.ownership
  ansible_collections.watchbill.operator.plugins.module_utils.kube.preflight:
    redirect: ansible_collections.watchbill.operator.plugins.module_utils.kube.sync.preflight
  ansible_collections.watchbill.operator.plugins.module_utils.kube.pruning:
    redirect: ansible_collections.watchbill.operator.plugins.module_utils.kube.sync.pruning
  ansible_collections.watchbill.operator.plugins.module_utils.kube.readiness:
    redirect: ansible_collections.watchbill.operator.plugins.module_utils.kube.sync.readiness
  ansible_collections.watchbill.operator.plugins.module_utils.kube.readset:
    redirect: ansible_collections.watchbill.operator.plugins.module_utils.kube.cache.read_set
  ansible_collections.watchbill.operator.plugins.module_utils.kube.recording:
    redirect: ansible_collections.watchbill.operator.plugins.module_utils.kube.report.read_set_builder
  ansible_collections.watchbill.operator.plugins.module_utils.kube.secrets:
    redirect: ansible_collections.watchbill.operator.plugins.module_utils.kube.report.masking
  ansible_collections.watchbill.operator.plugins.module_utils.kube.selectors:
    redirect: ansible_collections.watchbill.operator.plugins.module_utils.kube.formats.selectors
  ansible_collections.watchbill.operator.plugins.module_utils.kube.settled:
    redirect: ansible_collections.watchbill.operator.plugins.module_utils.kube.cache.settled
  ansible_collections.watchbill.operator.plugins.module_utils.kube.status:
    redirect: ansible_collections.watchbill.operator.plugins.module_utils.kube.report.status
  ansible_collections.watchbill.operator.plugins.module_utils.kube.status_store:
    redirect: ansible_collections.watchbill.operator.plugins.module_utils.kube.report.status_store
  ansible_collections.watchbill.operator.plugins.module_utils.kube.takeover:
    redirect: ansible_collections.watchbill.operator.plugins.module_utils.kube.sync.takeover
  ansible_collections.watchbill.operator.plugins.module_utils.kube.transport:
    redirect: ansible_collections.watchbill.operator.plugins.module_utils.kube.client.transport
  ansible_collections.watchbill.operator.plugins.module_utils.kube.waiting:
    redirect: ansible_collections.watchbill.operator.plugins.module_utils.kube.cache.waiting
  ansible_collections.watchbill.operator.plugins.module_utils.kube.yaml_dialect:
    redirect: ansible_collections.watchbill.operator.plugins.module_utils.kube.formats.yaml_dialect
  ansible_collections.watchbill.operator.plugins.module_utils.pingdom.access:
    redirect: ansible_collections.watchbill.operator.plugins.module_utils.pingdom.api.access
  ansible_collections.watchbill.operator.plugins.module_utils.pingdom.client:
    redirect: ansible_collections.watchbill.operator.plugins.module_utils.pingdom.api.client
  ansible_collections.watchbill.operator.plugins.module_utils.pingdom.controlling:
    redirect: ansible_collections.watchbill.operator.plugins.module_utils.pingdom.controller.reconcile
  ansible_collections.watchbill.operator.plugins.module_utils.pingdom.converging:
    redirect: ansible_collections.watchbill.operator.plugins.module_utils.pingdom.sync
  ansible_collections.watchbill.operator.plugins.module_utils.pingdom.finding:
    redirect: ansible_collections.watchbill.operator.plugins.module_utils.pingdom.controller.lookup
  ansible_collections.watchbill.operator.plugins.module_utils.pingdom.limits:
    redirect: ansible_collections.watchbill.operator.plugins.module_utils.pingdom.api.rate_limit
  ansible_collections.watchbill.operator.plugins.module_utils.pingdom.marker:
    redirect: ansible_collections.watchbill.operator.plugins.module_utils.pingdom.controller.marker
  ansible_collections.watchbill.operator.plugins.module_utils.pingdom.reporting:
    redirect: ansible_collections.watchbill.operator.plugins.module_utils.pingdom.controller.status
  ansible_collections.watchbill.operator.plugins.module_utils.pingdom.shell:
    redirect: ansible_collections.watchbill.operator.plugins.module_utils.pingdom.module_base
  ansible_collections.watchbill.operator.plugins.module_utils.pingdom.wire:
    redirect: ansible_collections.watchbill.operator.plugins.module_utils.pingdom.api.wire
  ansible_collections.watchbill.operator.plugins.module_utils.pingdom.work:
    redirect: ansible_collections.watchbill.operator.plugins.module_utils.pingdom.controller.state
  ansible_collections.watchbill.operator.plugins.module_utils.spinnaker.accounts:
    redirect: ansible_collections.watchbill.operator.plugins.module_utils.spinnaker.spec.accounts
  ansible_collections.watchbill.operator.plugins.module_utils.spinnaker.aws:
    redirect: ansible_collections.watchbill.operator.plugins.module_utils.spinnaker.spec.aws
  ansible_collections.watchbill.operator.plugins.module_utils.spinnaker.catalog:
    redirect: ansible_collections.watchbill.operator.plugins.module_utils.spinnaker.spec.catalog
  ansible_collections.watchbill.operator.plugins.module_utils.spinnaker.config_defaults:
    redirect: ansible_collections.watchbill.operator.plugins.module_utils.spinnaker.generate.config_defaults
  ansible_collections.watchbill.operator.plugins.module_utils.spinnaker.deck:
    redirect: ansible_collections.watchbill.operator.plugins.module_utils.spinnaker.generate.deck
  ansible_collections.watchbill.operator.plugins.module_utils.spinnaker.detectors:
    redirect: ansible_collections.watchbill.operator.plugins.module_utils.spinnaker.rollout.detectors
  ansible_collections.watchbill.operator.plugins.module_utils.spinnaker.documents:
    redirect: ansible_collections.watchbill.operator.plugins.module_utils.spinnaker.spec.documents
  ansible_collections.watchbill.operator.plugins.module_utils.spinnaker.exposure:
    redirect: ansible_collections.watchbill.operator.plugins.module_utils.spinnaker.spec.exposure
  ansible_collections.watchbill.operator.plugins.module_utils.spinnaker.files:
    redirect: ansible_collections.watchbill.operator.plugins.module_utils.spinnaker.spec.files
  ansible_collections.watchbill.operator.plugins.module_utils.spinnaker.findings:
    redirect: ansible_collections.watchbill.operator.plugins.module_utils.spinnaker.spec.findings
  ansible_collections.watchbill.operator.plugins.module_utils.spinnaker.generation:
    redirect: ansible_collections.watchbill.operator.plugins.module_utils.spinnaker.generate.generation
  ansible_collections.watchbill.operator.plugins.module_utils.spinnaker.health:
    redirect: ansible_collections.watchbill.operator.plugins.module_utils.spinnaker.rollout.health
  ansible_collections.watchbill.operator.plugins.module_utils.spinnaker.images:
    redirect: ansible_collections.watchbill.operator.plugins.module_utils.spinnaker.spec.images
  ansible_collections.watchbill.operator.plugins.module_utils.spinnaker.inputs:
    redirect: ansible_collections.watchbill.operator.plugins.module_utils.spinnaker.spec.inputs
  ansible_collections.watchbill.operator.plugins.module_utils.spinnaker.login:
    redirect: ansible_collections.watchbill.operator.plugins.module_utils.spinnaker.generate.login
  ansible_collections.watchbill.operator.plugins.module_utils.spinnaker.mapping:
    redirect: ansible_collections.watchbill.operator.plugins.module_utils.spinnaker.generate.mapping
  ansible_collections.watchbill.operator.plugins.module_utils.spinnaker.model:
    redirect: ansible_collections.watchbill.operator.plugins.module_utils.spinnaker.spec.model
  ansible_collections.watchbill.operator.plugins.module_utils.spinnaker.patching:
    redirect: ansible_collections.watchbill.operator.plugins.module_utils.spinnaker.transformers.patching
  ansible_collections.watchbill.operator.plugins.module_utils.spinnaker.pods:
    redirect: ansible_collections.watchbill.operator.plugins.module_utils.spinnaker.generate.pods
  ansible_collections.watchbill.operator.plugins.module_utils.spinnaker.provider_checks:
    redirect: ansible_collections.watchbill.operator.plugins.module_utils.spinnaker.spec.provider_checks
  ansible_collections.watchbill.operator.plugins.module_utils.spinnaker.references:
    redirect: ansible_collections.watchbill.operator.plugins.module_utils.spinnaker.spec.references
  ansible_collections.watchbill.operator.plugins.module_utils.spinnaker.reporting:
    redirect: ansible_collections.watchbill.operator.plugins.module_utils.spinnaker.rollout.reporting
  ansible_collections.watchbill.operator.plugins.module_utils.spinnaker.schema:
    redirect: ansible_collections.watchbill.operator.plugins.module_utils.spinnaker.spec.schema
  ansible_collections.watchbill.operator.plugins.module_utils.spinnaker.sealing:
    redirect: ansible_collections.watchbill.operator.plugins.module_utils.spinnaker.transformers.assembly
  ansible_collections.watchbill.operator.plugins.module_utils.spinnaker.services:
    redirect: ansible_collections.watchbill.operator.plugins.module_utils.spinnaker.spec.services
  ansible_collections.watchbill.operator.plugins.module_utils.spinnaker.shapes:
    redirect: ansible_collections.watchbill.operator.plugins.module_utils.spinnaker.spec.shapes
  ansible_collections.watchbill.operator.plugins.module_utils.spinnaker.strategic:
    redirect: ansible_collections.watchbill.operator.plugins.module_utils.spinnaker.transformers.strategic
  ansible_collections.watchbill.operator.plugins.module_utils.spinnaker.templating:
    redirect: ansible_collections.watchbill.operator.plugins.module_utils.spinnaker.generate.templating
  ansible_collections.watchbill.operator.plugins.module_utils.spinnaker.user_secrets:
    redirect: ansible_collections.watchbill.operator.plugins.module_utils.spinnaker.spec.user_secrets
  ansible_collections.watchbill.operator.plugins.module_utils.spinnaker.validation:
    redirect: ansible_collections.watchbill.operator.plugins.module_utils.spinnaker.spec.validation
  ansible_collections.watchbill.operator.plugins.module_utils.spinnaker.versions:
    redirect: ansible_collections.watchbill.operator.plugins.module_utils.spinnaker.spec.versions
  ansible_collections.watchbill.operator.plugins.module_utils.spinnaker.wiring:
    redirect: ansible_collections.watchbill.operator.plugins.module_utils.spinnaker.generate.wiring
  ansible_collections.watchbill.operator.plugins.module_utils.bundle.progress:
    redirect: ansible_collections.watchbill.operator.plugins.module_utils.bundle.state
