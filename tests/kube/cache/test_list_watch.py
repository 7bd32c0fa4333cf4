import queue
from types import SimpleNamespace

from ansible_collections.watchbill.operator.plugins.module_utils.kube.cache.list_watch import ListWatch, State
from ansible_collections.watchbill.operator.plugins.module_utils.kube.errors import ApiError
from ansible_collections.watchbill.operator.plugins.module_utils.kube.objects import Scope
from tests.support.kube import config_map, eventually


def test_a_list_whose_continue_token_expires_starts_again_and_no_part_of_it_counts(kube, monkeypatch):
    kube.apply(config_map("stays", labels={"listed": "yes"}))
    real_pages, complete_lists = kube.cluster.pages, queue.SimpleQueue()

    def expiring(*_, **__):
        monkeypatch.setattr(kube.cluster, "pages", real_pages)
        yield [config_map("deleted-meanwhile")], "1"
        raise ApiError(410, "The provided continue parameter is too old", "list")

    monkeypatch.setattr(kube.cluster, "pages", expiring)
    listener = SimpleNamespace(listed=lambda objects: complete_lists.put([o["metadata"]["name"] for o in objects]))
    scope = Scope("v1", "ConfigMap", kube.namespace)
    watch = ListWatch(kube.cluster, scope, listener, metadata_only=True, selector="listed")
    watch.start()
    eventually(lambda: watch.state == State.WATCHING)
    watch.stop()
    assert [complete_lists.get(), complete_lists.empty()] == [["stays"], True]
