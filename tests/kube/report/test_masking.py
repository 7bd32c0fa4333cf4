import base64
import json

from hypothesis import given
from hypothesis import strategies as st

from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import secret_values
from ansible_collections.watchbill.operator.plugins.module_utils.kube.report.diffs import LAST_APPLIED
from ansible_collections.watchbill.operator.plugins.module_utils.kube.report.masking import Scrubber, masked_pair
from tests.support.kube import config_map, secret

SECRETS = st.text("abcdef\"'\\\n\u00e9.(", min_size=4, max_size=30).filter(lambda text: len(text.strip()) >= 4)


@given(SECRETS)
def test_no_spelling_of_a_secret_survives(value):
    scrubber = Scrubber(secret_values(secret("s", {"key": value})))
    for spelling in (value, json.dumps(value)[1:-1], repr(value)[1:-1], base64.b64encode(value.encode()).decode()):
        assert scrubber.text(f"GOT <{spelling}> HERE") == "GOT <***> HERE"


def test_one_line_of_a_key_file_is_masked():
    assert Scrubber(["-----BEGIN-----\nMIIEvQIBADAN\n"]).text("bad line MIIEvQIBADAN") == "bad line ***"


def test_a_short_secret_is_masked_only_in_quotes():
    assert Scrubber(["1"]).text('1 of 1 replicas: invalid value "1"') == '1 of 1 replicas: invalid value "***"'


def test_a_known_name_is_left_whole():
    scrubber = Scrubber(["orders"], ["Secret shop/orders-login"])
    assert scrubber.text("Secret shop/orders-login holds orders") == "Secret shop/orders-login holds ***"


def test_keys_and_values_are_masked_at_any_depth():
    masked = Scrubber(["hunter2", "x"]).data({"a": [{"hunter2": "is hunter2"}, "x", 7, None]})
    assert masked == {"a": [{"***": "is ***"}, "***", 7, None]}


def test_only_a_secret_has_secret_values():
    assert secret_values(secret("s", {"a": "one"}) | {"stringData": {"b": 22}}) == ["b25l", "one", "22"]
    assert secret_values(config_map("c", {"a": "one"})) == []


def test_a_secrets_diff_shows_which_keys_change_and_no_value():
    before = secret("s", {"same": "a", "edited": "b"}, annotations={LAST_APPLIED: "all of it"})
    old, new = masked_pair(before, secret("s", {"same": "a", "edited": "c", "added": "d"}))
    assert old["data"] == {"same": "***", "edited": "*** (before)"}
    assert new["data"] == {"same": "***", "edited": "*** (after)", "added": "***"}
    assert "all of it" not in json.dumps(old)
    assert before["metadata"]["annotations"] == {LAST_APPLIED: "all of it"}
