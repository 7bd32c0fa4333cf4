"""The CEL dialect of readyWhen and failedWhen, its errors and its limits."""

import random

import pytest

from ansible_collections.watchbill.operator.plugins.module_utils.kube.errors import Terminal
from ansible_collections.watchbill.operator.plugins.module_utils.kube.readiness import cel
from tests.bundle.support import bundle, entry, states
from tests.support.kube import config_map

SELF = {
    "metadata": {
        "name": "db-1",
        "generation": 2,
        "labels": {"app.kubernetes.io/name": "x"},
        "creationTimestamp": "2026-01-01T00:00:00Z",
    },
    "spec": {"replicas": 3, "ratio": 0.5, "size": "10Gi"},
    "status": {
        "phase": "Running",
        "readyReplicas": 3,
        "observedGeneration": 2,
        "load": 1.0,
        "whole": 1,
        "nothing": None,
        "list": [1, 2, 3],
        "version": "1.2.3",
        "conditions": [{"type": "Other", "status": "True"}, {"type": "Ready", "status": "True", "reason": "Ok"}],
        "blank": "",
    },
}

TRUE = """
self.status.?phase.orValue("") == "Running"
self.?status.?phase == optional.of("Running")
self.status.conditions.exists(c, c.type == 'Ready' && c.status == 'True')
self.status.conditions.exists(c, c.reason == 'Ok')
self.status.conditions.exists(c, c.type == 'Ready' && c.reason == 'Ok')
self.status.conditions.filter(e, e.type == 'Ready').all(e, e.status == 'True')
self.status.conditions.exists_one(c, c.type == 'Ready')
self.status.conditions.all(c, has(c.status))
self.status.conditions.map(c, c.type == 'Ready', c.status) == ['True']
self.status.conditions.all(i, c, c.status == 'True')
has(self.status.phase) && self.status.phase == 'Running'
!has(self.status.error)
!has(self.status.error) || self.status.error == ''
has(self.status.error) == false
has(self.status.phase) ? true : false
!has(self.status.a) && !has(self.status.b)
self.status.missing == 1 || true
self.status.readyReplicas >= self.spec.replicas * 0.5 || true
double(self.status.readyReplicas) >= double(self.spec.replicas) * 0.5
self.status.whole > 0.5
self.status.whole >= 0.9
self.spec.ratio < 1
self.spec.ratio > 0
self.status.load == 1
self.status.whole == 1.0
self.status.phase != null
self.status.readyReplicas != null
self.status.conditions != null
self.status != null
self.status.nothing == null
self.status.conditions != []
self.status.phase in ['Running','Succeeded']
'phase' in self.status
self.metadata.labels['app.kubernetes.io/name'] == 'x'
self.status.phase.lowerAscii() == 'running'
self.status.version.split('.')[0] == '1'
self.status.phase.startsWith('Run')
self.status.phase.matches('^Run')
self.status.phase.size() > 0
self.status.conditions.size() > 0
self.status.phase.trim() == 'Running'
quantity(self.spec.size).isGreaterThan(quantity('1Gi'))
self.status.list.sum() == 6
sets.contains(self.status.list, [1])
cel.bind(s, self.status, s.phase == 'Running')
timestamp(self.metadata.creationTimestamp) < timestamp('2027-01-01T00:00:00Z')
string(self.status.readyReplicas) == '3'
int('3') == self.status.readyReplicas
type(self.status.phase) == string
self.status.conditions[1].status == "True"
self.status.readyReplicas == self.spec.replicas // done
size(self.status.conditions.filter(c, c.status == 'True')) == 2
self.metadata.labels.exists(k, k.startsWith('app'))
self.status.conditions.exists(c, c.type == 'Ready' && c.status.lowerAscii() == 'true')
self.status.conditions.exists(c, c.type == 'Ready' && has(c.reason))
self.status.conditions.filter(c, has(c.reason)).size() == 1
size(self.status.list) > 0.5 && size(self.status.list) != null
self.status.list.isSorted() && self.status.list.min() == 1 && self.status.list.max() == 3
[1, true, 1].indexOf(dyn(true)) == 1 && [1, 2, 1].lastIndexOf(1) == 2 && [1].indexOf(5) == -1
self.status.phase.indexOf('n') == 2
sets.equivalent([1, 2], [2, 1]) && sets.intersects([1], self.status.list)
quantity('1k') == quantity('1e3') && quantity('1Ki') == quantity(1024) && quantity('500m').isLessThan(quantity('1'))
quantity('50M').add(20).sub(quantity('100k')).asInteger() == 49900020
quantity('1.5').asApproximateFloat() == 1.5 && !quantity('1.5').isInteger() && quantity('-2u').sign() == -1
quantity('200M').compareTo(quantity('0.2G')) == 0 && isQuantity('1.3Gi') && !isQuantity('200K')
"""


def holds(expression, obj=SELF, usage=None):
    cel.check("readyWhen", expression, usage)
    return cel.holds("readyWhen", expression, obj, usage)


@pytest.mark.parametrize("expression", TRUE.strip().splitlines())
def test_a_true_expression_holds_and_its_negation_does_not(expression):
    assert holds(expression)
    assert not holds(f"!({expression}\n)")


@pytest.mark.parametrize(
    ("expression", "reason"),
    [
        ("self.status.absent.x > 1", "the field absent does not exist"),
        ("self.status.absent * 2 > 0.5", "the field absent does not exist"),
        ("self.status.list[7] == 1", "a list has 3 items"),
        ("self.status.nothing > 1", "the field nothing is absent, null or empty"),
        ("self.status.nothing.exists(c, c.up)", "the field nothing is"),
        ("self.status.nothing", "the field nothing is"),
        ("int(self.status.blank) > 0", "the field blank is"),
        ("6 / (self.spec.replicas - 3) > 1", "divides by zero"),
        ("self.status.?absent.value() == 1", "an optional value"),
        ("self.status.list.filter(n, n > 5).max() == 6", "empty list"),
    ],
)
def test_an_expression_waits_for_what_may_still_come(expression, reason):
    with pytest.raises(cel.Undecided, match=reason):
        holds(expression)


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        ("self.status.phase ==", "not valid CEL at line 1, column 21"),
        ("status.phase == 'Up'", "status is not a known name or function.* the object is self"),
        ("self.status.phase.toLower() == 'up'", "toLower is not a known"),
        ("size(self.status.list)", "true or false, and gives a value of type int"),
        ("size(self.status.list) == '3'", r"applied to '\(int, string\)'"),
        ("self" + ".a" * 40, "nested more than 32 deep: simplify it"),
        ("true" + " " * 2048, "longer than 2048"),
    ],
)
def test_some_faults_are_found_without_an_object(expression, message):
    with pytest.raises(Terminal, match=f"^readyWhen: .*{message}"):
        cel.check("readyWhen", expression)


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        ("self.status.phase > 1", "the types do not fit in string > int64"),
        ("self.status.phase.name == 'a'", "a field of a value that is not a map"),
        ("self.status.whole.exists(c, true)", "not a list or a map"),
        ("self.status.phase.matches('(')", "invalid regular expression"),
        ("int(self.status.phase) == 1", "cannot convert string to int"),
        ("quantity(self.status.phase).sign() == 1", "needs text such as 500m"),
        ("self.status.conditions.sum() == 1", "needs a list of numbers"),
        ("self.status.phase", "gives a value of type string"),
        ("[1,2,3,4,5,6,7,8,9].all(x, " * 9 + "true" + ")" * 9, "more than 10,000 iterations"),
        ("['xxxxxxxx']" + ".map(a, a + a + a + a)" * 14 + " == []", "simplify it"),
    ],
)
def test_an_expression_that_cannot_be_evaluated_is_an_error_that_says_why(expression, message):
    with pytest.raises(Terminal, match=message):
        holds(expression)
    assert holds("true")


def costly():
    """The pattern takes most of a second each time, and is matched 900 times."""
    text, thirty = "".join(random.Random(1).choices("ab", k=100_000)), [1] * 30
    return f"{thirty}.all(j, {thirty}.all(i, !self.data.v.matches('a[ab]{{900}}c')))", config_map("text", {"v": text})


def test_the_expressions_of_one_run_share_a_limit_on_processor_time(monkeypatch):
    monkeypatch.setattr(cel, "CPU_SECONDS", 0.3)
    usage = cel.CelUsage()
    with pytest.raises(Terminal, match=r"use more than 0\.3 s of CPU time"):
        holds(*costly(), usage)
    with pytest.raises(Terminal, match="other expressions have used"):
        holds("true", usage=usage)
    assert holds("true", usage=cel.CelUsage())


def test_a_bundle_reports_each_outcome_in_its_entry(kube, operator):
    expressions = {"true": "self.data != null", "waiting": "self.data.later == 'x'", "faulty": "self.data.a > 1"}
    entries = [entry(config_map(name, {"a": "b"}), readyWhen=text) for name, text in expressions.items()]
    resource = kube.apply(bundle(*entries))
    assert "string > int64" in kube.wait_unready(resource, "TerminalError")
    assert states(kube.get(resource)) == {"true": "Ready", "waiting": "InProgress", "faulty": "TerminalError"}
