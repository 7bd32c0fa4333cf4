"""The stage that docs/adding-a-controller.md shows works in a collection of the user's."""

import shutil

import yaml

from tests.cli.samples import as_yaml
from tests.cli.test_manual import ROOT, blocks
from tests.own_controller.test_example import EXAMPLE, WATCHES, web_app
from tests.support.kube import config_map

PAGE = ROOT / "docs/adding-a-controller.md"


def test_the_documented_stage_reads_an_input_and_makes_an_object(offline, tmp_path):
    collection = shutil.copytree(EXAMPLE, tmp_path / "ansible_collections/example/webapp")
    [(_, code)] = blocks(PAGE, "python")
    (collection / "plugins/modules").mkdir(parents=True)
    (collection / "plugins/modules/webapp_defaults.py").write_text(code)
    tasks = collection / "roles/webapp/tasks/main.yml"
    begin, sync, finish = yaml.safe_load(tasks.read_text())
    [shown_sync], [stage] = (yaml.safe_load(text) for _, text in blocks(PAGE, "yaml"))
    assert shown_sync == sync
    tasks.write_text(yaml.dump([begin, stage, sync | {"vars": {}}, finish]))

    text = as_yaml(web_app(), config_map("defaults", {"region": "north"}))
    rendered = offline("render", WATCHES, "-", stdin=text, env={"ANSIBLE_COLLECTIONS_PATH": str(tmp_path)}).stdout
    [made] = yaml.safe_load_all(rendered)
    assert (made["metadata"]["name"], made["data"]) == ("shop-region", {"name": "north"})
