---
- name: render | Read the sources and render the manifests
  watchbill.operator.reconcile_render:
    run: "{{ __reconcile.run }}"
    part: manifests
  register: __reconcile
  no_log: true
