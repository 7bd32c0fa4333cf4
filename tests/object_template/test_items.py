"""What `key` and `destination` mean."""

import pytest

from ansible_collections.watchbill.operator.plugins.module_utils.template.sources import Config

OBJECT = {
    "data": {"c": "123", "n": 123, "some.thing": "dotted", "none": None, "people": [{"name": "a"}, {"name": "b"}]},
    "one": [{"name": "only"}],
}


@pytest.mark.parametrize(
    ("key", "value"),
    [
        *[(key, "123") for key in ("data.c", ".data.c", "{data.c}", "{.data.c}", ".data['c']")],
        (".data.n", 123),
        (".data.none", None),
        (r".data['some\.thing']", "dotted"),
        (".one", [{"name": "only"}]),
        (".one[*].name", "only"),
        (".data..name", ["a", "b"]),
        ("..name", ["a", "b", "only"]),
        ('.one[?(@.name=="other")]', []),
    ],
)
def test_one_match_is_a_value_and_any_other_number_is_a_list(key, value):
    assert Config().extract(key, OBJECT) == value


def test_a_lone_dot_is_a_descent_and_not_the_whole_object():
    assert Config().extract(".", {"a": {"b": 1}}) == [{"a": {"b": 1}}, {"b": 1}]


@pytest.mark.parametrize("key", ["", "{}", "{.data", "{.data.c}{.data.n}", "{range .one[*]}{.name}{end}"])
def test_a_key_is_one_expression(key):
    with pytest.raises(ValueError, match="must be a JSONPath"):
        Config().extract(key, OBJECT)


@pytest.mark.parametrize("key", [".absent", "$.data.c", ".data['some.thing']"])
def test_a_key_must_match(key):
    with pytest.raises(ValueError, match="is not found"):
        Config().extract(key, OBJECT)


@pytest.mark.parametrize(
    ("key", "value"), [(".absent.deeper", {}), (".one[3]", {}), (".data.none", None), (".data.c", "123")]
)
def test_a_default_stands_in_only_for_an_absent_field(key, value):
    assert Config().extract_item({"key": key, "default": {}}, OBJECT) == value


def test_destinations_are_literal_keys_and_the_later_wins():
    config = Config()
    for destination, value in [(".a.b", 1), (".a.c[0]", 2), (".a.b", 3), (".", 4), (".d", {"e": 5}), (".d.f", 6)]:
        config.put(destination, value)
    assert config.values == {"a": {"b": 3, "c[0]": 2}, "": 4, "d": {"e": 5, "f": 6}}


@pytest.mark.parametrize(
    ("destination", "message"),
    [("", "start with a dot"), ("a", "start with a dot"), (".text.b", "not a map at .text"), (".a" * 101, "100 parts")],
    ids=["empty", "undotted", "through-text", "deep"],
)
def test_a_bad_destination_is_refused(destination, message):
    config = Config()
    config.put(".text", "a")
    with pytest.raises(ValueError, match=message):
        config.put(destination, 1)


def test_writing_into_a_copied_map_leaves_the_source_alone():
    config, source = Config(), {"data": {"a": 1}}
    config.put(".data", config.extract(".data", source))
    config.put(".data.b", 2)
    assert source == {"data": {"a": 1}}


def test_what_items_copy_is_bounded():
    with pytest.raises(ValueError, match="more than 16 MiB"):
        Config().extract(f".list[{'0,' * 20}0]", {"list": ["a" * 2**20]})
