---
# Uses the variables that an operator derives from a resource, and not reconcile_resource.
- name: Begin the run
  ansible.builtin.import_role:
    name: watchbill.operator.reconcile
    tasks_from: begin
    rolespec_validate: false
  vars:
    reconcile_api_version: notes.example.com/v1
    reconcile_kind: Note
    reconcile_finalizer: notes.example.com/cleanup

- name: Sync the manifests
  ansible.builtin.import_role:
    name: watchbill.operator.reconcile
    tasks_from: sync
    rolespec_validate: false
  vars:
    reconcile_manifests:
      - apiVersion: v1
        kind: ConfigMap
        metadata:
          name: "{{ ansible_operator_meta.name }}"
        data:
          said: "{{ greeting }} {{ text }}, {{ copies | default(0) + 1 }} of {{ _notes_example_com_note.kind }}"

- name: Finish the run
  ansible.builtin.import_role:
    name: watchbill.operator.reconcile
    tasks_from: finish
    rolespec_validate: false
