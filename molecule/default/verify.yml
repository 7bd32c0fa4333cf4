---
- name: Verify the templates
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Read the templates and their output
      ansible.builtin.set_fact:
        templates: >-
          {{ query('kubernetes.core.k8s', api_version='package-operator.run/v1alpha1', kind='ObjectTemplate',
                   namespace=converge_namespace) }}
        greeting: >-
          {{ lookup('kubernetes.core.k8s', kind='ConfigMap', namespace=converge_namespace, resource_name='greeting') }}

    - name: Check that both are Ready, and that the inner one made the greeting
      ansible.builtin.assert:
        that:
          - templates | map(attribute='metadata.name') | sort == ['inner', 'outer']
          - templates | map(attribute='metadata.finalizers') | list == [['package-operator.run/cached']] * 2
          - ready | map(attribute='status') | list == ['True', 'True']
          - greeting.data.text == 'Ahoy, Aubrey'
          - greeting.metadata.ownerReferences[0].name == 'inner'
      vars:
        ready: "{{ templates | map(attribute='status.conditions') | flatten | selectattr('type', 'eq', 'Ready') }}"
