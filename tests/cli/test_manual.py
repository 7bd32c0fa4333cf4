"""The manual's examples, commands and links hold."""

import json
import re
import shlex
import textwrap
from pathlib import Path

import click
import pytest
import yaml

from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import dig
from tests.bundle.support import bundle, entry, plugin_entry
from tests.support.kube import config_map, secret
from tests.support.playbooks import validated_arguments
from tools import references
from watchbill.cli import watchbill

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md")), *references.written_pages()]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda path: str(path.relative_to(ROOT)))


def blocks(page, *languages):
    found = re.findall(r"^( *)```(\w+)\n(.*?)^\1```", page.read_text(), re.MULTILINE | re.DOTALL)
    return [(language, textwrap.dedent(text)) for _, language, text in found if language in languages]


def commands(page):
    """The words of each command that the page shows."""
    for language, text in blocks(page, "sh", "console"):
        for line in text.replace("\\\n", " ").splitlines():
            if language == "sh" or line.startswith("$ "):
                plain = re.sub(r'^eval "\$\((.*?)\)"', r"\1", line.removeprefix("$ "))
                yield shlex.split(re.split(r" [|&>]", plain)[0], comments=True)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", re.sub(r"```.*?```", "", page.read_text(), flags=re.DOTALL), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@each_page
def test_each_yaml_example_is_valid(page, offline):
    for _, text in blocks(page, "yaml"):
        documents = list(yaml.safe_load_all(text))
        if all(dig(document, "apiVersion") and dig(document, "metadata", "name") for document in documents):
            offline("validate", "-", stdin=text)
        for task in documents[0] if isinstance(documents[0], list) else []:
            for name in (key for key in task if key.startswith("watchbill.operator.")):
                validated_arguments(name.rpartition(".")[2], task[name])


def test_the_fragments_about_bundles_work_in_a_bundle(offline, tmp_path):
    _, readiness = (yaml.safe_load(text) for _, text in blocks(ROOT / "docs/bundle.md", "yaml"))
    _, [reshaping], [plugin] = (yaml.safe_load(text) for _, text in blocks(ROOT / "docs/bundle-plugins.md", "yaml"))
    [(_, code)] = blocks(ROOT / "docs/bundle-plugins.md", "python")
    (tmp_path / "platform.py").write_text(code)
    service = {"apiVersion": "v1", "kind": "Service", "metadata": {"name": "web"}, "spec": {"ports": [{"port": 80}]}}
    whole = bundle(
        entry(secret("database", {"password": "example-only"})),
        entry(config_map("settings", {"REGION": "north"})),
        reshaping,
        entry(service),
        entry(service | {"metadata": {"name": "balanced"}}, **readiness),
        plugin_entry("address", "address", {"service": "web"}, "web"),
    )
    registry = json.dumps([plugin | {"filter": "address"}])
    settings = {"ANSIBLE_FILTER_PLUGINS": str(tmp_path), "WATCHBILL_BUNDLE_PLUGINS": registry}
    rendered = offline("render", "-", stdin=json.dumps(whole), env=settings).stdout
    data = {
        manifest["metadata"]["name"]: manifest.get("data") for manifest in filter(None, yaml.safe_load_all(rendered))
    }
    assert set(data["shop-environment"]) == {"PGPASSWORD", "SHOP_REGION"}
    assert data["address"] == {"host": "web.default.svc"}


@each_page
def test_each_command_exists_with_the_options_shown(page):
    targets = set(re.findall(r"^([a-z-]+):", (ROOT / "Makefile").read_text(), re.MULTILINE))
    for words in filter(None, commands(page)):
        while "=" in words[0] and len(words) > 1:
            words = words[1:]
        for path in re.findall(r"examples/[\w-]+\.yaml", " ".join(words)):
            assert (ROOT / path).exists()
        if words[0] == "make":
            assert words[1] in targets
        if words[0] == "watchbill":
            command, rest = watchbill, words[1:]
            while isinstance(command, click.Group):
                command, rest = command.commands[rest[0]], rest[1:]
            context = click.Context(
                command, ignore_unknown_options=command.context_settings.get("ignore_unknown_options")
            )
            command.make_parser(context).parse_args(rest)


@pytest.mark.parametrize("page", [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")], ids=lambda path: path.name)
def test_each_link_leads_somewhere(page):
    for target in re.findall(r"\]\((?!https?:)([^)]+)\)", page.read_text()):
        path, _, anchor = target.partition("#")
        linked = page.parent / path if path else page
        assert linked.exists(), target
        assert not anchor or anchor in anchors(linked), target


def test_the_examples_can_all_be_applied_together(offline):
    assert " 0 errors" in offline("validate", *sorted(ROOT.glob("examples/*.yaml"))).output
