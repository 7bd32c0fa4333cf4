"""How a request to Pingdom can fail, and whether it may have had its effect."""

from __future__ import annotations

import math
import random
import time

from ...kube.errors import Outcome, Problem, ReconcileError, Retry
from ...kube.objects import format_time

_GONE = "Invalid check identifier"
_FULL = "No free"


class Refused(ReconcileError):
    """Pingdom refused a request, so it had no effect."""

    def __init__(self, status: int, detail: str, doing: str) -> None:
        self.status, self.detail = status, detail
        self.gone = status == 404 or (status == 403 and detail == _GONE)
        self.bad_value = status in (400, 422)
        # The token is good, and sending the same request again will not help.
        self.is_final = status != 401
        message = f"cannot {doing}: Pingdom answered {status}: {detail}"
        if status == 401:
            problem = Problem(Outcome.RETRY, "TokenRejected", f"{message}: give it a valid API 3.1 token", slow=True)
        elif status == 403 and _FULL in detail:
            problem = Problem(Outcome.RETRY, "AccountFull", f"{message}: delete a check, or raise the plan", slow=True)
        elif status == 403:
            cure = "see that the token has read and write access, and that the account's plan has the feature"
            problem = Problem(Outcome.RETRY, "PingdomForbidden", f"{message}: {cure}", slow=True)
        elif self.bad_value:
            problem = Problem(Outcome.TERMINAL, "PingdomRejected", message)
        else:
            problem = Problem(Outcome.RETRY, "PingdomUnavailable", message, slow=True)
        super().__init__(problem)


class Postponed(Retry):
    """The request had no effect, and none will be sent before `until`."""

    def __init__(self, reason: str, cause: str, until: float) -> None:
        self.until = until
        wait = max(0.0, until - time.time())
        message = f"{cause}: requests wait until {format_time(math.ceil(until))}"
        # With jitter, so that all who share the token do not come back in the same second.
        super().__init__(reason, message, after=wait + random.uniform(0, min(wait / 10, 60)))


class RateLimited(Postponed):
    def __init__(self, until: float) -> None:
        super().__init__("RateLimited", "the token has reached Pingdom's rate limit", until)


class Unanswered(Retry):
    """No usable reply came, so a write may or may not have had its effect."""

    def __init__(self, doing: str, cause: str) -> None:
        super().__init__("PingdomUnavailable", f"cannot {doing}: {cause}")
