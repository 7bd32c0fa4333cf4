"""Any input to one of our parsers gives a value or that parser's own error. `make fuzz` tries many more."""

import copy
import json
import math
import os
from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st

from ansible_collections.watchbill.operator.plugins.module_utils.bundle import placeholders
from ansible_collections.watchbill.operator.plugins.module_utils.kube.client.transport import encode
from ansible_collections.watchbill.operator.plugins.module_utils.kube.errors import Terminal
from ansible_collections.watchbill.operator.plugins.module_utils.kube.formats import jsonpath, yaml_dialect
from ansible_collections.watchbill.operator.plugins.module_utils.kube.formats.durations import parse_duration
from ansible_collections.watchbill.operator.plugins.module_utils.spinnaker.spec import references
from ansible_collections.watchbill.operator.plugins.module_utils.spinnaker.spec.findings import Findings
from ansible_collections.watchbill.operator.plugins.module_utils.spinnaker.transformers import patching
from tests.support.kube import deployment

EXAMPLES = int(os.environ.get("WATCHBILL_TEST_EXAMPLES", "0"))
fuzzed = settings(max_examples=EXAMPLES or 100, derandomize=not EXAMPLES, print_blob=True)


def spliced(pieces):
    """Text made mostly of a grammar's own pieces, which gets much further into a parser than noise does."""
    piece = st.sampled_from(pieces.split("·"))
    return st.lists(st.one_of(piece, piece, piece, st.text(max_size=2)), max_size=14).map("".join)


def values(keys, texts):
    scalars = st.none() | st.booleans() | st.integers(-2, 3) | st.sampled_from([0.5, 1e300, 2**63]) | texts
    return st.recursive(
        scalars, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=3), max_leaves=8
    )


DATA = values(st.sampled_from(["a", "b", "a.b", ""]), st.sampled_from(["", "a", "1"]))
PATHS = spliced(
    ".a·.b·..·.*·[*]·[0]·[-1]·[1:]·[::2]·[0,1]·['a']·[?(@.a·[?(@·==·<·>=·)]·1·1.5·\"a\"·'·\\·\\u·@·$· ·true·"
    "{·}·{range ·{end}·[·]·,·\\ud800·²·" + "9" * 400
)
YAML = spliced(
    "a·: ·- ·\n·  ·[·]·{·}·, ·&x ·*x·<<: ·? ·|·>·\"·'·\\·\\ud800·\\U·\\UFFFFFFFF·#·---\n·...\n·%YAML 1.1\n·"
    "%TAG ·!·!!int ·!!float ·"
    "!!binary ·!!bool ·!!null ·!!str ·!%FF ·0x·0o·0b·0·1·_·.·e999·-·+·.inf·~·y·\t·\ufeff·" + "9" * 5000
)


@fuzzed
@given(PATHS, DATA, st.booleans())
def test_jsonpath(path, data, allow_missing):
    before = copy.deepcopy(data)
    with suppress(jsonpath.JsonPathError):
        assert isinstance(jsonpath.find(path, data, allow_missing=allow_missing), list)
    for template in (path, f"{{{path}}}"):
        with suppress(jsonpath.JsonPathError):
            assert isinstance(jsonpath.render(template, data, allow_missing=allow_missing), str)
    assert data == before


@fuzzed
@given(YAML)
def test_yaml_gives_what_can_be_sent_and_written_back(text):
    try:
        documents = yaml_dialect.load_all(text)
    except yaml_dialect.YamlError as error:
        assert error.line >= 1
        return
    for document in documents:
        assert json.loads(encode(document)) == document
        assert yaml_dialect.load(yaml_dialect.dump(document)) == document


@fuzzed
@given(spliced("0·1·.·-·+·h·m·s·ms·us·µs·ns·e9· ·٣·" + "9" * 400))
def test_durations(text):
    try:
        seconds = parse_duration(text)
    except ValueError as error:
        assert "is not a duration" in str(error)
    else:
        assert math.isfinite(seconds)


@fuzzed
@given(values(st.sampled_from(["a", "!{a}"]), spliced("!·!!·{·}·a·b·!{a}·!{·\n")), DATA, st.booleans())
def test_placeholders(value, inserted, interpolate):
    before = copy.deepcopy(value)
    try:
        result = placeholders.substitute(value, {"a": inserted}, interpolate=interpolate)
    except Terminal as error:
        assert error.problem.reason == "InvalidReference"
    else:
        assert result == value or "!{" in json.dumps(value)
    assert value == before


@fuzzed
@given(
    st.sampled_from(["encrypted:k8s!", "encryptedFile:k8s!", "a: encrypted:k8s!"]), YAML | spliced("n:a·k:b·ns:·!·:·.")
)
def test_secret_references(prefix, rest):
    text = prefix + rest
    try:
        reference = references.parse(text)
    except ValueError as error:
        assert "!n:<Secret>!k:<key>" in str(error)
    else:
        assert reference is None or references.is_well_named(reference)
    assert all(0 <= start < end <= len(text) for _, start, end in references.in_yaml_text(text))


_PATCH_KEYS = (
    "spec template metadata labels containers name image env ports containerPort volumes replicas kind $patch "
    "$retainKeys $setElementOrder/containers $deleteFromPrimitiveList/finalizers finalizers"
)
_FRAGMENTS = values(st.sampled_from(_PATCH_KEYS.split()), st.sampled_from(["app", "delete", "replace", "merge", ""]))
_IN_POD = st.dictionaries(st.sampled_from(_PATCH_KEYS.split()), _FRAGMENTS, max_size=3)
MERGES = _FRAGMENTS | (_IN_POD | st.lists(_IN_POD, max_size=2).map(lambda some: {"containers": some})).map(
    lambda pod: {"spec": {"template": {"spec": pod}}}
)
_POINTERS = spliced("/spec·/spec/template/spec/containers·/metadata·/name·/0·/-·/9·/·~·~1·/" + "9" * 5000)
_OPERATION = {"op": st.sampled_from(["add", "copy", "move", "remove", "replace", "test"]), "path": _POINTERS}
OPERATIONS = st.lists(st.fixed_dictionaries(_OPERATION | {"from": _POINTERS | DATA, "value": _FRAGMENTS}), max_size=3)


@fuzzed
@given(
    st.one_of(
        MERGES.map(lambda patch: {"patches": [json.dumps(patch)]}),
        MERGES.map(lambda patch: {"patchesStrategicMerge": [json.dumps(patch)]}),
        OPERATIONS.map(lambda patch: {"patchesJson6902": json.dumps(patch)}),
    )
)
def test_patches(patches):
    target, findings = deployment("app"), Findings()
    result = patching.apply_all(target, patches, "spec.kustomize", findings)
    assert target == deployment("app")
    assert (result["kind"], result["metadata"]["name"]) == ("Deployment", "app")
    assert result == target or not findings.faults
