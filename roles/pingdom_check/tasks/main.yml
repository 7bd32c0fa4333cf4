---
- name: Begin the run
  ansible.builtin.import_role:
    name: watchbill.operator.reconcile
    tasks_from: begin
    rolespec_validate: false
  vars:
    reconcile_api_version: pingdom.k8s/v1alpha1
    reconcile_kind: Checks
    reconcile_finalizer: cleanup.pingdom

- name: Keep track of orphaning
  watchbill.operator.pingdom_marker:
    run: "{{ __reconcile.run }}"
  register: __reconcile
  no_log: true

- name: Render the check from the spec and its sources
  watchbill.operator.pingdom_render:
    run: "{{ __reconcile.run }}"
  register: __reconcile
  no_log: true

- name: Choose the account
  watchbill.operator.pingdom_account:
    run: "{{ __reconcile.run }}"
    base_url: "{{ pingdom_check_base_url | string }}"
    allowed_base_urls: "{{ pingdom_check_allowed_base_urls }}"
    allow_adoption: "{{ pingdom_check_allow_adoption }}"
    cluster_id: "{{ pingdom_check_cluster_id | string }}"
    timeout: "{{ pingdom_check_timeout | string }}"
  register: __reconcile
  no_log: true

- name: Look for drift in the account's list of checks
  watchbill.operator.pingdom_drift:
    run: "{{ __reconcile.run }}"
    drift_period: "{{ pingdom_check_drift_period | string }}"
    drift_share: "{{ pingdom_check_drift_share | string }}"
  register: __reconcile
  no_log: true

- name: Find the check in Pingdom
  watchbill.operator.pingdom_check_info:
    run: "{{ __reconcile.run }}"
  register: __reconcile
  no_log: true

- name: Create, correct or delete the check
  watchbill.operator.pingdom_check:
    run: "{{ __reconcile.run }}"
  register: __reconcile
  no_log: true

- name: Create, correct or remove its maintenance windows
  watchbill.operator.pingdom_maintenance:
    run: "{{ __reconcile.run }}"
  register: __reconcile
  no_log: true

- name: Describe the check in status
  watchbill.operator.pingdom_status:
    run: "{{ __reconcile.run }}"
    drift_period: "{{ pingdom_check_drift_period | string }}"
    deletion_grace: "{{ pingdom_check_deletion_grace | string }}"
  register: __reconcile
  no_log: true

- name: Keep or release the token's Secret
  watchbill.operator.pingdom_token:
    run: "{{ __reconcile.run }}"
  register: __reconcile
  no_log: true

- name: Finish the run
  ansible.builtin.import_role:
    name: watchbill.operator.reconcile
    tasks_from: finish
    rolespec_validate: false
