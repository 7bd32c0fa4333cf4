import base64

import pytest

from ansible_collections.watchbill.operator.plugins.module_utils.kube.report.masking import Scrubber, scrubbed_pair
from tests.support.kube import config_map
from watchbill.preview import config_files


@pytest.mark.parametrize(
    ("before", "after", "shown"),
    [
        ("a s3cret", "a s3cret", ("a ***", "a ***")),
        ("a forgotten one", "a s3cret", ("*** (before)", "a ***")),
        ("a s3cret", "a 73916482", ("a *** (before)", "a *** (after)")),
        (1, 73916482, ("*** (before)", "***")),
        ("plain", "text", ("plain", "text")),
        (
            [{"name": "A", "value": "forgotten"}],
            [{"name": "B"}, {"name": "A", "value": "s3cret"}],
            ([{"name": "A", "value": "*** (before)"}], [{"name": "B"}, {"name": "A", "value": "***"}]),
        ),
    ],
)
def test_a_secret_and_what_it_replaces_are_hidden_and_a_change_still_shows(before, after, shown):
    sides = (config_map("s3cret-holder", {"key": value}) for value in (before, after))
    masked = scrubbed_pair(*sides, Scrubber(["s3cret", "73916482"]))
    assert tuple(side["data"]["key"] for side in masked) == shown
    assert masked[1]["metadata"]["name"] == "s3cret-holder"


def compared(path, before, after):
    sides = ({path: base64.b64encode(text.encode()).decode()} for text in (before, after))
    return config_files.compare(*sides, Scrubber(["from-a-secret"]))


@pytest.mark.parametrize(
    "line",
    [
        "pin: 1234",
        "kubeconfigContents: x",
        "headers: {X-Own: x}",
        "note: has from-a-secret",
        "url: 'https://example.com/?sig=x'",
        "id: aB3dE5fG7hI9jK1lM3nO5p",
    ],
)
def test_a_config_value_that_may_be_a_credential_is_hidden(line):
    [file] = compared("/opt/spinnaker/config/gate.yml", "{}", line)
    assert [key["after"] for key in file["keys"]] == ["***"]


def test_accounts_are_matched_by_name():
    [file] = compared("/opt/spinnaker/config/a.yml", "all: [{name: b, v: 1}]", "all: [{name: a}, {name: b, v: 1}]")
    assert file["keys"] == [{"key": "all[a].name", "after": '"a"'}]


def test_a_file_that_a_field_names_shows_no_content():
    assert compared("/opt/files/kubeconfig.yml", "a: 1", "a: 2") == [
        {"path": "/opt/files/kubeconfig.yml", "action": "update"}
    ]
