from ansible.module_utils import basic

basic.calls = getattr(basic, "calls", 0) + 1
basic.AnsibleModule({}).exit_json(role="first", calls=basic.calls)
