from hypothesis import given
from hypothesis import strategies as st

from ansible_collections.watchbill.operator.plugins.module_utils.kube.cache import read_set
from ansible_collections.watchbill.operator.plugins.module_utils.kube.cache.index import Index, bucket_of
from ansible_collections.watchbill.operator.plugins.module_utils.kube.cache.read_set import Member

WORD = st.sampled_from("ab")
LABELS = st.dictionaries(WORD, WORD)
GROUPS = st.fixed_dictionaries(
    {}, optional={"namespace": WORD, "controller": WORD, "selector": st.fixed_dictionaries({"matchLabels": LABELS})}
)
MEMBERS = st.builds(Member, st.uuids().map(str), st.none() | LABELS, st.none() | WORD)


@given(st.lists(st.tuples(GROUPS, st.tuples(WORD, WORD), st.none() | MEMBERS), max_size=12))
def test_a_group_finds_exactly_its_members_and_hears_of_exactly_their_changes(steps):
    index, objects, groups = Index(), {}, []
    for added, place, after in steps:
        groups.append(added)
        index.use(bucket_of(added))
        if len(groups) > 3:
            index.release(bucket_of(groups.pop(0)))
        before, objects[place], touched = objects.get(place), after, index.replace(place, after)
        for group in groups:
            belongs = read_set.membership(group)
            expected = {each.version for at, each in objects.items() if each and belongs(at[0], each)}
            assert {each.version for _, each in index.members(bucket_of(group))} == expected
            assert (bucket_of(group) in touched) == any(each and belongs(place[0], each) for each in (before, after))
