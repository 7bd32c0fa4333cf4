---
- name: Begin the run
  ansible.builtin.import_tasks: begin.yml

- name: Read the sources and render the manifests
  ansible.builtin.import_tasks: render.yml

- name: Sync the manifests
  ansible.builtin.import_tasks: sync.yml

- name: Render the status
  ansible.builtin.import_tasks: status.yml

- name: Finish the run
  ansible.builtin.import_tasks: finish.yml
