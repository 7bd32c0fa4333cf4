---
- name: Check that the WebApp is Ready, and reports its pod
  ansible.builtin.assert:
    that:
      - sample.status.conditions | selectattr('type', 'eq', 'Ready') | map(attribute='status') | list == ['True']
      - sample.status.readyReplicas == 1
  vars:
    sample: >-
      {{ lookup('kubernetes.core.k8s', api_version='example.com/v1', kind='WebApp',
                namespace='default', resource_name='shop') }}
