---
bundle_plugins: "{{ lookup('ansible.builtin.env', 'WATCHBILL_BUNDLE_PLUGINS') }}"
