"""A folder of the user's own templates."""

import pytest

from ansible_collections.watchbill.operator.plugins.module_utils.kube.errors import Terminal
from tests.spinnaker.support import install, render, render_resource


def test_a_template_of_the_folder_is_used_and_the_others_are_the_roles_own(tmp_path):
    (tmp_path / "settings.js.j2").write_text("window.gate = {{ gate_url }};")
    made = render_resource(install(), templates=str(tmp_path))
    assert made.text("deck", "settings.js") == 'window.gate = "http://localhost:8084";'
    assert made.changed_since(render()) == {"deck"}


@pytest.mark.parametrize(
    ("text", "complaint"),
    [("{{ prot }}", "'prot' is undefined"), ("{% if", "service.yaml.j2"), ("a: [", "does not give a YAML manifest")],
)
def test_a_broken_template_is_named(tmp_path, text, complaint):
    (tmp_path / "service.yaml.j2").write_text(text)
    with pytest.raises(Terminal, match=complaint):
        render_resource(install(), templates=str(tmp_path))


def test_a_missing_folder_is_refused(tmp_path):
    with pytest.raises(Terminal, match="does not exist"):
        render_resource(install(), templates=str(tmp_path / "gone"))
