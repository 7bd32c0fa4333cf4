"""no_log hides why a task failed, which could quote a secret. The name of an undefined variable is safe to show."""

import re
from typing import Any

from ansible.plugins.callback import CallbackBase


class CallbackModule(CallbackBase):  # type: ignore[misc]
    CALLBACK_VERSION = 2.0
    CALLBACK_TYPE = "aggregate"
    CALLBACK_NAME = "hidden_cause"

    def v2_runner_on_failed(self, result: Any, ignore_errors: bool = False) -> None:
        undefined = re.search(r"'\w+' is undefined", str(getattr(result, "exception", "")).replace("\\'", "'"))
        if undefined and "msg" not in result._result and not ignore_errors:
            self._display.display(f"a task of the role failed: {undefined[0]}")
