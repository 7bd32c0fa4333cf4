---
- name: Verify the Bundle
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Read the Bundle and its objects
      ansible.builtin.set_fact:
        bundle: >-
          {{ lookup('kubernetes.core.k8s', api_version='smith.atlassian.com/v1', kind='Bundle',
                    namespace=converge_namespace, resource_name='web') }}
        secret: >-
          {{ lookup('kubernetes.core.k8s', kind='Secret', namespace=converge_namespace, resource_name='web-environment') }}
        deployment: >-
          {{ lookup('kubernetes.core.k8s', api_version='apps/v1', kind='Deployment', namespace=converge_namespace,
                    resource_name='web') }}
        service: >-
          {{ lookup('kubernetes.core.k8s', api_version='v1', kind='Service', namespace=converge_namespace,
                    resource_name='web') }}

    - name: Check that it is Ready, and that each object took its values from the one before
      ansible.builtin.assert:
        that:
          - bundle.status.conditions | selectattr('status', 'eq', 'True') | map(attribute='type') | list == ['Ready']
          - secret.data.GREETING | b64decode == 'ahoy'
          - deployment.spec.template.spec.containers[0].envFrom[0].secretRef.name == 'web-environment'
          - deployment.status.availableReplicas == 1
          - service.spec.selector.app == 'web'
          - service.metadata.ownerReferences | map(attribute='kind') | list == ['Bundle', 'Deployment']
