---
- name: Refuse a site with no pages
  ansible.builtin.fail:
    msg: "{{ site_name }} has no pages"
  when: page_titles | length == 0

- name: Read the theme
  ansible.builtin.set_fact:
    site_colour: "{{ query('kubernetes.core.k8s', kind='ConfigMap', namespace=site_namespace, resource_name='theme')[0].data.colour }}"

- name: Make the pages
  kubernetes.core.k8s:
    definition: "{{ lookup('ansible.builtin.template', 'page.yml.j2') }}"
  loop: "{{ page_titles }}"

- name: Find the pages
  kubernetes.core.k8s_info:
    kind: ConfigMap
    namespace: "{{ site_namespace }}"
    label_selectors:
      - site={{ site_name }}
  register: site_pages

- name: Remove those that are no longer wanted
  kubernetes.core.k8s:
    state: absent
    kind: ConfigMap
    namespace: "{{ site_namespace }}"
    name: "{{ item.metadata.name }}"
  loop: "{{ site_pages.resources }}"
  when: item.data.title not in page_titles

- name: Store the password
  kubernetes.core.k8s:
    template: login.yml.j2
  no_log: true
