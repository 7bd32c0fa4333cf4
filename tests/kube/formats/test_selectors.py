import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ansible_collections.watchbill.operator.plugins.module_utils.kube.formats.selectors import Selector
from tests.support.kube import config_map

KEYS, VALUES = st.sampled_from(["a", "example.com/b"]), st.sampled_from(["1", "2", ""])
TERMS = st.fixed_dictionaries(
    {"key": KEYS, "operator": st.sampled_from(["In", "NotIn"]), "values": st.lists(VALUES, min_size=1, max_size=3)}
) | st.fixed_dictionaries({"key": KEYS, "operator": st.sampled_from(["Exists", "DoesNotExist"])})
SELECTORS = st.fixed_dictionaries(
    {"matchLabels": st.dictionaries(KEYS, VALUES, max_size=1), "matchExpressions": st.lists(TERMS, max_size=2)}
)


def test_a_selector_matches_what_the_server_selects(kube):
    values = (None, "1", "2", "")
    pairs = [{"a": a, "example.com/b": b} for a in values for b in values]
    labels = {f"c{i}": {k: v for k, v in pair.items() if v is not None} for i, pair in enumerate(pairs)}
    for name in labels:
        kube.apply(config_map(name, labels=labels[name]))

    @settings(max_examples=60)
    @given(SELECTORS)
    def agrees(fields):
        selector = Selector(fields)
        listed = {obj["metadata"]["name"] for obj in kube.list("ConfigMap", str(selector))}
        assert listed & set(labels) == {name for name in labels if selector.matches(labels[name])}

    agrees()


@pytest.mark.parametrize(
    ("fields", "told"),
    [
        ({"app": "web"}, "not app"),
        ({"matchLabels": {"a,b": "1"}}, "not a valid label key"),
        ({"matchLabels": {"a": "1),b in (2"}}, "not a valid value"),
        ({"matchLabels": {"a": 1}}, "not a valid value"),
        ({"matchLabels": ["a"]}, "matchLabels must be a map"),
        ("app=web", "a selector is a map"),
        ({"matchExpressions": ["a"]}, "matchExpressions must be a list of maps"),
        ({"matchExpressions": [{"key": "a", "operator": "In", "values": "web"}]}, "values must be a list"),
        ({"matchExpressions": [{"key": "a", "operator": "Equals"}]}, "must be one of"),
        ({"matchExpressions": [{"key": "a", "operator": "In"}]}, "needs values"),
        ({"matchExpressions": [{"key": "a", "operator": "Exists", "values": ["1"]}]}, "takes no values"),
    ],
)
def test_a_malformed_selector_is_refused(fields, told):
    with pytest.raises(ValueError, match=told):
        Selector(fields)
