---
- name: Verify the check
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Read the account's checks
      watchbill.operator.pingdom_check_info:
        base_url: "{{ sandbox.PINGDOM_BASE_URL }}"
        api_token: sandbox-molecule
        details: true
      register: found

    - name: Check that there is one, as the resource describes it
      ansible.builtin.assert:
        that:
          - found.checks | map(attribute='id') | list == [resource.status.ID]
          - found.checks[0].tags == ['shop', resource.status.ownerTag, 'web']
          - found.checks[0].port == 443
          - found.checks[0].teamids == [2001]
          - "'1 + 1' in found.checks[0].shouldcontain"
          - resource.metadata.finalizers == ['cleanup.pingdom']
          - resource.status.outcome == 'ok'
      vars:
        resource: >-
          {{ lookup('kubernetes.core.k8s', api_version='pingdom.k8s/v1alpha1', kind='Checks',
                    namespace=converge_namespace, resource_name='storefront') }}
