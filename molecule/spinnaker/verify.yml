---
- name: Verify the install
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Check that it is rolled out with its account, and that its secrets are only referred to
      ansible.builtin.assert:
        that:
          - resource.status.status == 'OK'
          - resource.status.services | selectattr('readyReplicas', 'eq', 1) | list | length == 8
          - slack.token[2:-1] == 'ECHO_CHAT_BOT_TOKEN'
          - database.password[2:-1] == 'FRONT50_DATABASE_PASSWORD'
          - "'1 + 1' in slack.botName"
          - accounts | map(attribute='permissions.WRITE') | list == [['release-managers']]
      vars:
        resource: >-
          {{ lookup('kubernetes.core.k8s', api_version='spinnaker.io/v1alpha2', kind='SpinnakerService',
                    namespace=converge_namespace, resource_name='delivery') }}
        files: >-
          {{ query('kubernetes.core.k8s', kind='Secret', namespace=converge_namespace, label_selector='app=spin')
             | map(attribute='data') | combine }}
        slack: "{{ (files['echo.yml'] | b64decode | from_yaml).slack }}"
        database: "{{ (files['front50.yml'] | b64decode | from_yaml).sql.connectionPools.default }}"
        accounts: "{{ (files['clouddriver-accounts.yml'] | b64decode | from_yaml).kubernetes.accounts }}"
