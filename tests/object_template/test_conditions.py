import pytest

from ansible_collections.watchbill.operator.plugins.module_utils.template.status import copied_conditions
from tests.object_template.templates import INVALID, manifest, template
from tests.support.kube import condition


def entry(kind, generation, status="True", **fields):
    said = {"type": kind, "status": status, "reason": "Because", "message": "so"}
    return said | ({"observedGeneration": generation} if generation else {}) | fields


def output(conditions, generation=4, **status):
    return {"metadata": {"generation": generation}, "status": {"conditions": conditions} | status}


def types(obj):
    return {each["type"] for each in obj["status"]["conditions"]}


def test_current_conditions_are_copied_whatever_the_templates_generation(kube, operator, gadgets):
    text = manifest("spec: {a: 1}", kind="Gadget", api_version=gadgets)
    assert types(kube.wait_ready(kube.apply(template(text)))) == {"Ready"}
    sample = kube.wait_ready(kube.apply(template(f"{text}# the output stays at its first generation")))

    kube.set_status("Gadget/out", {"observedGeneration": 1, "conditions": [entry("Warm", 1), entry("Old", 7)]})
    copied = kube.wait(sample, lambda found: types(found) == {"Ready", "Warm"})
    since = {"lastTransitionTime": condition(copied, "Warm")["lastTransitionTime"]}
    assert condition(copied, "Warm") == entry("Warm", 2) | since

    kube.set_status(
        "Gadget/out", {"conditions": [entry("Warm", 1, message="more"), {"type": "Bare", "observedGeneration": 1}]}
    )
    copied = kube.wait(sample, lambda found: types(found) == {"Ready", "Warm", "Bare"})
    assert condition(copied, "Warm") == entry("Warm", 2, message="more") | since

    kube.set_status("Gadget/out", {"conditions": []})
    kube.wait(sample, lambda found: types(found) == {"Ready"})


@pytest.mark.parametrize(
    ("live", "copied"),
    [
        (output([entry("New", 4), entry("Old", 2), entry("Undated", None)]), ["New"]),
        (output([entry("New", 4)], observedGeneration=2), []),
        (output([entry("Undated", None)], generation=None), ["Undated"]),
        (output([entry(kind, 4) for kind in ("Ready", INVALID, "Suspended", "", "x" * 317, None)]), []),
        (output([entry("Twice", 4), entry("Twice", 4), "text"]), ["Twice"]),
        (output("text"), []),
    ],
)
def test_which_conditions_are_copied(live, copied):
    assert [each["type"] for each in copied_conditions(live)] == copied


def test_a_malformed_condition_is_made_fit_to_store():
    live = output([entry("Odd", 4, status="Maybe", reason="two words", message=None)])
    assert copied_conditions(live) == [{"type": "Odd", "status": "Unknown", "reason": "Unspecified", "message": ""}]
