from ansible.module_utils.basic import AnsibleModule
from ansible.module_utils.helper import WORD

AnsibleModule({}).exit_json(word=WORD)
