"""The role and the stage that docs/adding-a-controller.md shows work, as do the role's steps one by one."""

import shutil

import yaml

from tests.cli.samples import as_yaml
from tests.cli.test_manual import ROOT, blocks
from tests.own_controller.test_example import EXAMPLE, web_app
from tests.support.kube import config_map

PAGE = ROOT / "docs/adding-a-controller.md"


def test_a_stage_works_beside_its_role_and_in_an_installed_collection(offline, tmp_path):
    collection = shutil.copytree(EXAMPLE, tmp_path / "ansible_collections/example/webapp")
    [(_, code)] = blocks(PAGE, "python")
    for folder in ("plugins/modules", "roles/webapp/library"):
        (collection / folder).mkdir(parents=True)
    tasks, watches = collection / "roles/webapp/tasks/main.yml", collection / "watches.yaml"
    [whole], [stage] = (yaml.safe_load(text) for _, text in blocks(PAGE, "yaml"))
    assert [whole] == yaml.safe_load(tasks.read_text())

    def step(name, **variables):
        role = whole["ansible.builtin.import_role"] | {"tasks_from": name}
        return {"ansible.builtin.import_role": role, "vars": variables}

    def made(stage, **environment):
        listed = step("sync", reconcile_manifests="{{ query('watchbill.operator.manifests', 'service.yaml.j2') }}")
        tasks.write_text(yaml.dump([step("begin", **whole["vars"]), stage, step("sync"), listed, step("finish")]))
        text = as_yaml(web_app(port=80), config_map("defaults", {"region": "north"}))
        rendered = offline("render", "--watches-file", watches, "-", stdin=text, env=environment).stdout
        return [(obj["metadata"]["name"], obj.get("data")) for obj in yaml.safe_load_all(rendered)]

    module = collection / "roles/webapp/library/webapp_defaults.py"
    module.write_text(code)
    assert made(stage) == [("shop-region", {"name": "north"}), ("shop", None)]

    module.rename(collection / "plugins/modules" / module.name)
    watches.write_text(watches.read_text().replace("role: webapp", "role: example.webapp.webapp"))
    stage["example.webapp.webapp_defaults"] = stage.pop("webapp_defaults")
    assert made(stage, ANSIBLE_COLLECTIONS_PATH=str(tmp_path)) == [("shop-region", {"name": "north"}), ("shop", None)]
