import json
import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ansible_collections.watchbill.operator.plugins.module_utils.converge import files

TEXT = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: menu\ndata:\n  dish: |\n    crème 🍮\n    brûlée\n"
OBJECT = {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "menu"}, "data": {"dish": "crème 🍮\nbrûlée\n"}}
LIST = {"apiVersion": "v1", "kind": "List", "items": [OBJECT], "metadata": {"resourceVersion": ""}}
LAST_APPLIED = "  annotations:\n    kubectl.kubernetes.io/last-applied-configuration: '{}'\n  name:"
SAVED = {
    "clean": TEXT.encode(),
    "CRLF": TEXT.replace("\n", "\r\n").encode(),
    "CR": TEXT.replace("\n", "\r").encode(),
    "byte-order mark": TEXT.encode("utf-8-sig"),
    "joined files": "# first\n---\n".encode("utf-8-sig") + TEXT.encode("utf-8-sig"),
    "PowerShell": TEXT.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16 without a mark": TEXT.encode("utf-16-be"),
    "no final newline": TEXT.encode().removesuffix(b"\n"),
    "Ctrl-Z": TEXT.encode() + b"\x1a",
    "empty documents": f"---\n---\n# nothing\n---\n{TEXT}...\n---\n".encode(),
    "anchors": TEXT.replace("metadata:\n", "metadata:\n  <<: &base {name: other}\n").encode(),
    "JSON": json.dumps(OBJECT).encode(),
    "JSON with tabs": json.dumps(OBJECT, indent="\t").encode("utf-16"),
    "JSON array": json.dumps([OBJECT]).encode(),
    "List": json.dumps(LIST).encode(),
    "kubectl get": TEXT.replace("  name:", LAST_APPLIED).encode(),
}


def fault_of(content, source="in.yaml"):
    with pytest.raises(files.BadFiles) as raised:
        files.parse(content if isinstance(content, bytes) else content.encode(), source)
    return str(raised.value)


def names_in(*paths):
    return [document.manifest["metadata"]["name"] for document in files.read(map(str, paths))]


def write(path, name):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(TEXT.replace("menu", name))


@pytest.mark.parametrize("form", SAVED)
def test_every_way_of_saving_gives_the_same_object(form):
    assert [document.manifest for document in files.parse(SAVED[form], "in.yaml")] == [OBJECT]


def test_documents_know_their_lines():
    assert [d.place for d in files.parse(f"# menu\n{TEXT}---\n{TEXT}".encode(), "a")] == ["a:2", "a:11"]
    assert [d.place for d in files.parse(f"{json.dumps(OBJECT)}\n\n{json.dumps(OBJECT)}".encode(), "a")] == [
        "a:1",
        "a:3",
    ]


@pytest.mark.parametrize(
    ("addition", "told"),
    [
        ("  version: 1.30\n", "in.yaml:9: version would be read as a number and lose its last zero: put it in quotes"),
        ("  tag: 2.0\n", "in.yaml:9: tag would be read as a number"),
        ("  pin: 0451\n", "in.yaml:9: pin would be read as a number and lose its leading zero"),
        ("  y: hunter2\n", "in.yaml:9: Kubernetes would read the key y as true or false"),
        ("kin:\xa0hunter2\n", "in.yaml:9: it has a no-break space"),
        ("```\n", "in.yaml:9: it is a Markdown fence"),
        ("  dish: hunter2\n", "in.yaml:9: the key dish is also on line 6: keep one"),
        ("kind: hunter2\n", "in.yaml:9: the key kind is also on line 2: put --- between documents"),
        ("\tpassword: hunter2\n", "in.yaml:9: it is indented with a tab"),
        ("  password: *hunter2\n", "in.yaml:9: this is not valid YAML"),
        ("  password: a: hunter2\n", "in.yaml:9: this is not valid YAML"),
        ("---\npassword: hunter2\n", "in.yaml:10: this is not a Kubernetes object"),
    ],
)
def test_a_fault_names_its_line_and_cause_and_no_value(addition, told):
    fault = fault_of(TEXT + addition)
    assert fault.startswith(told)
    assert not any(value in fault for value in ("hunter2", "1.30", "0451"))


@pytest.mark.parametrize("between", ["", "---\napiVersion: v1\nkind: A\ndata:\n"])
def test_an_anchor_that_is_defined_again_turns_no_check_off(between):
    text = f"{TEXT}  a: &same one\n  b: &same {{c: &same two}}\n  d: *same\n{between}"
    assert files.parse(text.encode(), "in.yaml")[0].manifest["data"]["d"] == "two"
    fault = fault_of(f"{text}  version: 1.30\n  e: 1\n  e: 2\n")
    assert "version would be read as a number" in fault and "the key e is also on line" in fault


@pytest.mark.parametrize(
    ("line", "value"),
    [
        ('version: "1.30"', "1.30"),
        ("version: !!str 1.30", "1.30"),
        ("defaultMode: 0644", 420),
        ("cpu: 0.50", 0.5),
        ("ratio: 1.0", 1),
        ("day: 2024-01-02", "2024-01-02"),
    ],
)
def test_what_is_not_ambiguous_is_read(line, value):
    [document] = files.parse(f"{TEXT}  {line}\n".encode(), "in.yaml")
    assert document.manifest["data"][line.partition(":")[0]] == value


def test_json_faults_name_their_line():
    assert fault_of('{\n\t"a": "\\ud83c\\udf6e",\n\t"a": 2}').startswith("in.yaml:3: the key a is also on line 2")
    assert fault_of('{\n"a" 1}', "in.json").startswith("in.json:2: this is not valid JSON")


def test_another_encoding_is_refused_and_not_guessed():
    assert fault_of(TEXT.encode("cp1252", "ignore")) == "in.yaml:7: this is not UTF-8 text: save the file as UTF-8"


@pytest.mark.parametrize("opening", ["[", "a: ["])
def test_endless_nesting_is_refused(opening):
    assert "nest" in fault_of(opening + "[" * 100_000)


@given(st.binary(max_size=40) | st.text("{}[]:,-&*!|'\"#\t\n 01.ak", max_size=40).map(str.encode))
def test_any_content_gives_objects_or_a_located_fault(content):
    try:
        documents = files.parse(content, "in.yaml")
    except files.BadFiles as error:
        assert all(fault.startswith("in.yaml:") for fault in error.errors)
    else:
        assert all("kind" in document.manifest for document in documents)


def test_a_folder_is_read_in_order_without_what_is_hidden_or_no_manifest(tmp_path):
    for name in ("b.YML", "a.yaml", "café/c.yaml", ".git/d.yaml", "._a.yaml", "README.md"):
        write(tmp_path / name, name)
    (tmp_path / "loop").symlink_to(tmp_path)
    assert names_in(tmp_path, tmp_path / "a.yaml") == ["a.yaml", "b.YML", "café/c.yaml"]


def test_the_faults_of_all_files_come_together(tmp_path):
    (tmp_path / "a.yaml").write_text("a: [")
    (tmp_path / "b.yaml").write_text("b: 1")
    with pytest.raises(files.BadFiles, match=r"a\.yaml:\d.*b\.yaml:1"):
        names_in(tmp_path)


@pytest.mark.parametrize(("path", "told"), [("", "is empty"), ("/no/where", "no such file or folder")])
def test_a_path_that_names_nothing_is_refused(path, told):
    with pytest.raises(files.BadFiles, match=told):
        names_in(path)


def test_a_kustomization_is_built(tmp_path, sandbox, monkeypatch):
    write(tmp_path / "app/menu.yaml", "menu")
    write(tmp_path / "app/fragment.yaml", "fragment")
    (tmp_path / "app/kustomization.yaml").write_text("resources: [menu.yaml]\nnamePrefix: day-\n")
    monkeypatch.setenv("PATH", os.devnull)
    with pytest.raises(files.BadFiles, match="needs kubectl or kustomize on PATH"):
        names_in(tmp_path)
    monkeypatch.setenv("PATH", str(sandbox.kubectl.parent))
    assert names_in(tmp_path) == names_in(tmp_path / "app/kustomization.yaml") == ["day-menu"]
