"""What the adapter makes of replies that are no answer."""

from dataclasses import replace
from types import SimpleNamespace

import pytest

from ansible_collections.watchbill.operator.plugins.module_utils.kube.client import transport
from ansible_collections.watchbill.operator.plugins.module_utils.kube.errors import ApiError
from tests.reliability.proxy import Reply, refusal
from tests.support.kube import config_map

EMPTY_REPLIES = {
    "nothing": Reply(200, b""),
    "an empty map": Reply(200, b"{}"),
    "another service's JSON": Reply(200, b'{"status": "ok"}'),
    "an empty 404": Reply(404, b""),
    "a Go proxy's 404": Reply(404, b"404 page not found\n"),
    "a login page": Reply(200, b"<html>"),
    "503": refusal(503),
}


@pytest.mark.parametrize("reply", EMPTY_REPLIES.values(), ids=EMPTY_REPLIES)
def test_no_reply_but_the_api_servers_own_means_absent(kube, proxy, cluster, reply):
    obj = kube.apply(config_map("input"))
    ref = kube.ref(obj)
    assert cluster.get(ref) == obj
    proxy.rules.append(lambda _: reply)
    for ask in (
        lambda: cluster.get(ref),
        lambda: cluster.list(ref.scope),
        lambda: cluster.delete(ref, None),
        lambda: cluster.resource("apps/v1", "Deployment", fresh=True),
        lambda: cluster.served_version("apps", "Deployment"),
    ):
        with pytest.raises(ApiError) as raised:
            ask()
        assert raised.value.problem.outcome == "retry"


@pytest.mark.parametrize("name", ['a "quoted" name', "back\\slash", "line\n", "joined\u200dup"])
def test_an_object_is_absent_even_if_the_server_escapes_its_name(kube, cluster, name):
    ref = kube.ref(config_map(name))
    assert cluster.get(ref) is None
    assert cluster.delete(ref, None) is False


@pytest.mark.parametrize(
    ("asked", "pauses", "is_answered"),
    [(["2", "1"], [2, 1], True), (["4", "4", "4"], [4, 4], False), (["3600"], [], False), (["soon"], [], False)],
)
def test_a_busy_server_gets_the_pause_that_it_asks_for(kube, proxy, cluster, monkeypatch, asked, pauses, is_answered):
    obj, paused = kube.apply(config_map("input")), []
    assert cluster.get(kube.ref(obj)) == obj
    monkeypatch.setattr(transport, "time", SimpleNamespace(sleep=paused.append))
    replies = (replace(refusal(429), headers=[("Retry-After", seconds)]) for seconds in asked)
    proxy.rules.append(lambda _: next(replies, None))
    if is_answered:
        assert cluster.get(kube.ref(obj)) == obj
    else:
        with pytest.raises(ApiError) as raised:
            cluster.get(kube.ref(obj))
        assert (raised.value.code, raised.value.problem.outcome) == (429, "retry")
    assert paused == pauses
