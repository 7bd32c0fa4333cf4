import json
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ansible_collections.watchbill.operator.plugins.module_utils.kube.formats.jsonpath import (
    JsonPathError,
    find,
    render,
)
from watchbill.sandbox import binaries

OBJECT = {
    "apiVersion": "example.test/v1",
    "kind": "Sample",
    "metadata": {"name": "sample", "labels": {"a": "b"}},
    "data": {"a-b": "dash", "a/b": "slash", "a.b": "dot", "c": "hunter2", "d": "<é😀>", "none": None},
    "ports": [{"name": "http", "port": 80}, {"name": "https", "port": 443, "tls": True}, {"port": 9}],
    "named": [{"name": "a)", "weight": 1.5, "on": True}, {"name": "b", "weight": 1234567.5, "on": False}],
    "one": [{"only": "x"}],
    "grid": [[1, 2], [], [3]],
    "empty": [],
}
WITHOUT_SPACES = r"""
    {.data.a-b} {.data.a/b} {.data['c']} {.data.a\.b} {.data['a\.b']} {.data.none} {.data} {.ports} {.one} {$.data.c}
    {@.kind} {.ports[0]} {.ports[-1]} {.ports[0:2].port} {.ports[-2:].port} {.ports[:-1].port} {.ports[::2].port}
    {.ports[0,1].port} {.ports[*].name} {.one[0].*} {.ports.*.port} {.data['c','d']} {.ports..name} {..only} {.one..}
    {.ports[?(@.port>79)].name} {.ports[?(@.port<=80)].port} {.ports[?(@.name)].port} {.ports[?(@.port==1)]}
    {.named[?(@.name=="b")].weight} {.named[?(@.name!='b')].weight} {.named[?(@.name=="a)")].on} {.empty[*].a}
    {.named[?(@.on==true)].name} {.named[?(@.weight>2.0)].name} {.named[?(@.name>"a")].name} {.grid[*][*]}
    {.grid[0][?(@>1)]} {.data.none[0]} {.ports[1:1]} {.one[]} {['kind']} {.data.c.*} text{"\t"}{'a'}{1}{true}
"""
MATCHING = [
    *WITHOUT_SPACES.split(),
    '{range .ports[*]}[{.port}]{"\\n"}{end}done',
    "{range .grid[*]}<{range @[*]}{@},{end}>{end}",
    "{range .empty[*]}never{end}",
    "{ .kind } and {.ports[?(@.port == 80)].name} }",
]
MISSING = ["{.absent}", "{.data['a.b']}", '{.ports[?(@.name=="https")].port}', "{.data.none.x}", "{.$.data.c}"]
REFUSED = r"""
    {.ports[3]} {.ports[-4]} {.ports[2:1]} {.ports[::0]} {.data["c"]} {.data[0]} {.data[?(@.a)]} {.kind {kind} {end}
    {.ports[?(@.port>1&&@.port<99)]} {.ports[?(@.port=="80")]} {.ports[?(@.port>1.5)]} {.ports[?(@.port=80)]} {....a}
    {.named[?(@.on<true)]} {.ports[0} {.data.c[0]}
""".split()  # noqa: SIM905


def kubectl(template, *, allow_missing):
    command = [binaries.control_plane()["kubectl"], "label", "--local", "--filename=-", "--overwrite", "a=b"]
    command += [f"--output=jsonpath={template}", f"--allow-missing-template-keys={allow_missing}"]
    done = subprocess.run(command, input=json.dumps(OBJECT), capture_output=True, text=True, env={})
    return None if done.returncode else done.stdout


def test_matches_agree_with_kubectl():
    judged = kubectl("§".join(MATCHING), allow_missing=False).split("§")
    ours = {template: render(template, OBJECT, allow_missing=False) for template in MATCHING}
    assert ours == dict(zip(MATCHING, judged, strict=True))


def test_missing_keys_that_are_allowed_agree_with_kubectl():
    template = "§".join(MISSING)
    assert render(template, OBJECT) == kubectl(template, allow_missing=True)


@pytest.mark.parametrize("template", MISSING + REFUSED)
def test_what_kubectl_refuses_is_refused_without_quoting_data(template):
    assert kubectl(template, allow_missing=False) is None
    with pytest.raises(JsonPathError) as raised:
        render(template, OBJECT, allow_missing=False)
    assert "hunter2" not in str(raised.value)


def test_find_keeps_types():
    assert find("$.ports[*].port", OBJECT) == [80, 443, 9]
    assert find(".one", OBJECT) == [[{"only": "x"}]]
    assert find(".data.none", OBJECT) == [None]
    assert find(".absent", OBJECT, allow_missing=True) == []


def test_a_path_that_multiplies_its_matches_is_stopped():
    nested = [0]
    for _ in range(30):
        nested = [nested]
    with pytest.raises(JsonPathError, match="more than 1000000"):
        find(f"[{'0,' * 200}0]" * 30, nested)


@given(st.lists(st.sampled_from([*".[]{}()?@$*,:'\"\\=<-01 ", "ports", "data", "[?(", ")]", "range ", "end"])))
def test_any_path_gives_text_or_a_path_error(pieces):
    try:
        assert isinstance(render("{" + "".join(pieces) + "}", OBJECT), str)
    except JsonPathError as error:
        assert "hunter2" not in str(error)
