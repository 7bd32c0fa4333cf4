"""Faults at random, as rules for the proxy."""

import random
from collections import Counter

from tests.reliability.proxy import DROP, LOSE_REPLY, Reply, refusal

FAULTS = {
    "dropped": DROP,
    "reply lost": LOSE_REPLY,
    "409": refusal(409),
    "410": refusal(410),
    "429": refusal(429),
    "500": refusal(500),
    "502": Reply(502, b"<html>Bad Gateway</html>"),
    "503": refusal(503),
    "504": refusal(504),
    "empty 200": Reply(200, b""),
    "empty 404": Reply(404, b""),
}


class Weather:
    """Spoils this share of all requests, each with a fault that a real server or network could give it."""

    def __init__(self, share, seed):
        self.share, self.counts = share, Counter()
        self._random = random.Random(seed)

    def __call__(self, request):
        if self._random.random() >= self.share:
            return None
        name = self._random.choice(list(FAULTS))
        to_pingdom = request.is_for_pingdom
        if (name == "410" and not request.is_watch) or (name == "409" and (request.method == "GET" or to_pingdom)):
            return None
        # A rate limit makes a Checks wait for minutes, on purpose.
        if name == "429" and to_pingdom:
            return None
        self.counts[name] += 1
        return FAULTS[name]
