---
object_template_group: "{{ lookup('ansible.builtin.env', 'WATCHBILL_TEMPLATE_GROUP') or 'package-operator.run' }}"
