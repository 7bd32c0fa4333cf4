---
# Written by `make generate` from plugins/modules.
requires_ansible: '>=2.18.0'
action_groups:
  k8s:
    - bundle_leftovers
    - bundle_order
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
    - reconcile_readiness
    - reconcile_render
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
    bundle_render:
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
    pingdom_token:
      action_plugin: watchbill.operator.in_process
    pingdom_transaction:
      action_plugin: watchbill.operator.in_process
    reconcile_readiness:
      action_plugin: watchbill.operator.in_process
    reconcile_render:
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
