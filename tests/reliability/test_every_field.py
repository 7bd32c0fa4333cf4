"""After any chain of edits, a resource ends as a fresh one with its last spec does."""

import random

import pytest

from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import dig
from tests.reliability.kinds import BUNDLE, EVERY_KIND, SPINNAKER
from tests.reliability.lanes import CLAIM, FULL, PATIENCE
from tests.reliability.pingdom_kinds import PINGDOM_KINDS
from tests.reliability.workload_kinds import WORKLOAD_KINDS

pytestmark = pytest.mark.timeout(1800)


def chain(kind, rng, names):
    """Sets, changes and removes these fields in some order, with mistakes and reverts between.

    Gives each spec's fields, and whether they hold a mistake.
    """
    history = [{}]
    yield {}, False
    for name in rng.sample(names * 2, 2 * len(names)):
        fields = dict(history[-1])
        value = rng.choice([other for other in (None, *kind.fields[name]) if other != fields.get(name)])
        fields = {key: each for key, each in (fields | {name: value}).items() if each is not None}
        if rng.random() < 0.25:
            yield fields | rng.choice(kind.mistakes), True
        if rng.random() < 0.15:
            yield rng.choice(history), False
        history.append(fields)
        yield fields, False


@pytest.mark.parametrize("seed", range(4 if FULL else 1))
@pytest.mark.parametrize(
    "kind", EVERY_KIND + PINGDOM_KINDS + WORKLOAD_KINDS if FULL else (BUNDLE, SPINNAKER), ids=lambda kind: kind.name
)
def test_a_chain_of_edits_ends_as_a_fresh_create_of_the_last_spec(kind, seed, new_lane, operator, tally):
    rng = random.Random(f"{kind.name} {seed}")
    edits = list(chain(kind, rng, list(kind.fields) if FULL else rng.sample(list(kind.fields), 2)))
    edited, fresh = new_lane(), new_lane()
    for fields, mistaken in edits:
        edited.move_to(resource := kind.build(**fields))
        if mistaken:
            edited.wait(resource, has_failed, PATIENCE)
        # Sometimes the next edit comes before this one has been seen.
        elif rng.random() < 0.8:
            edited.wait_ready(resource, PATIENCE)
    fresh.move_to(resource)
    expected = fresh.at_rest(operator, history=False)
    edited.delete_held_claims(wanted=fresh.names(CLAIM))
    edited.comes_to(expected, str(edits), history=False)
    if FULL:
        tally(f"{kind.name}: {len(edits)} edits, {sum(mistaken for _, mistaken in edits)} of them mistakes")


def has_failed(resource):
    current = dig(resource, "status", "observedGeneration") == resource["metadata"]["generation"]
    return current and resource["status"].get("outcome") != "ok"
