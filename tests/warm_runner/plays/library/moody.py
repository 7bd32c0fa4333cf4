import os
from pathlib import Path

from ansible.module_utils.basic import AnsibleModule

module = AnsibleModule({"mood": {}, "password": {"no_log": True}}, supports_check_mode=True)
if module.params["mood"] == "crash":
    raise ValueError("overboard")
if module.params["mood"] == "wary":
    module.warn("mind the boom")
(Path(module.tmpdir) / "scratch").touch()
module.exit_json(
    said=f"the password is {module.params['password']}",
    checking=module.check_mode,
    directory=str(Path.cwd()),
    greeting=os.environ.get("GREETING"),
    stdout="two\nlines",
)
