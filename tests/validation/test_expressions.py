"""`validate` names the CEL that would fail, or wait for ever, only once the object exists."""

import pytest

from tests.cli.samples import as_yaml, bundle, entry, resource
from tests.support.kube import deployment
from tests.validation.test_outputs import crd
from watchbill.validation import expressions
from watchbill.validation.outputs import OutputSchemas

FIELDS = {
    "ratio": {"type": "number"},
    "count": {"type": "integer"},
    "text": {"type": "string"},
    "list": {"type": "array", "items": {"type": "string"}},
    "maybe": {"type": "array", "nullable": True, "items": {"type": "string"}},
}
GADGETS = crd({"type": "object", "properties": FIELDS})
GADGET = resource("example.com/v1", "Gadget", "a", {})

# Each expression that is not standard CEL, and a rewrite of it.
REWRITES = {
    "!has(self.status.error)": "!self.?status.?error.hasValue()",
    "!has(self.spec.list[7].type)": "!self.?spec.?list[?7].?type.hasValue()",
    "has(self.status.a) ? self.status.a : true": "has(self.status) && has(self.status.a) ? self.status.a : true",
    "has(self.spec['text'])": "'text' in self.spec",
    "self.spec.list.contains(1)": "1 in self.spec.list",
    "self.spec.list.contains('a')": "'a' in self.spec.list && self.spec.text.contains('a[-1]')",
    "self.spec.list.reduce(total, item, 0, total + item) == 6": "self.spec.list.sum() == 6",
    "self.spec.list[-1] == 'a'": "self.spec.list[size(self.spec.list) - 1] == 'a'",
    "self.spec.ratio * 2 > 0.9": "self.spec.ratio * 2.0 > 0.9 && self.spec.count * 2 > 1",
    "size(self.spec.maybe) == 0": "self.spec.maybe == null || self.spec.maybe == []",
    "startsWith(self.spec.text, 'R')": "self.spec.text.startsWith('R')",
    "duration('1d') > duration('1h')": "duration('24h') > duration('1h')",
    "timestamp('2020-01-01').getFullYear() > 0": "timestamp('2020-01-01T00:00:00Z').getFullYear() > 0",
    "(true ? 1 : 'a') == 1": "(true ? dyn(1) : dyn('a')) == 1",
}


def test_each_expression_that_is_not_standard_is_named_and_its_rewrite_is_not(offline):
    texts = [*REWRITES, *REWRITES.values()]
    entries = [entry(f"e{n}", GADGET | {"metadata": {"name": f"e{n}"}}) | {"readyWhen": t} for n, t in enumerate(texts)]
    said = offline("validate", "-", stdin=as_yaml(GADGETS, bundle("all", *entries)), status=1).stdout
    assert [text for n, text in enumerate(texts) if f"(e{n}): readyWhen: " in said] == list(REWRITES)


@pytest.mark.parametrize(
    ("obj", "expression", "said"),
    [
        (deployment("web"), "self.status.readyReplicas * 2 >= self.spec.replicas", ""),
        (deployment("web"), "size(self.status.conditions) == 0 || self.status.conditions[0].message.contains('a')", ""),
        (deployment("web"), "has(self.status.readyReplicas) && !has(self.metadata.deletionTimestamp)", ""),
        (deployment("web"), "self.metadata.finalizers.contains('a')", "write x in self.metadata.finalizers"),
        (GADGET, "self.spec.list.contains('a')", "the type of self.spec.list is not known without its CRD"),
    ],
)
def test_the_kinds_schema_decides_whether_a_field_is_misused(obj, expression, said):
    found = expressions.pitfalls(bundle("a", entry("a", obj) | {"failedWhen": expression}), OutputSchemas([]))
    assert [(said in text, is_error) for _, text, is_error in found] == ([(True, False)] if said else [])
