"""Our own roles in warm workers on each ansible-core, as when `watchbill run` is started from the stock image."""

import os

import pytest

from tests.support import fleet
from tests.support.kube import eventually
from tests.support.operator import Operator
from watchbill.executor.compiled.workers import ON_THE_ENGINE


@pytest.mark.parametrize("executor", ["warm", pytest.param("engine", marks=pytest.mark.long)])
def test_every_kind_converges_and_is_deleted_in_warm_workers(kube, own_process, programs, executor):
    path = {"PATH": f"{programs}{os.pathsep}{os.environ['PATH']}"}
    arguments = ["--max-concurrent-reconciles=1", f"--executor={executor}"]
    operator = own_process(Operator, path, arguments=arguments, program=programs / "watchbill")
    pingdom, resources = fleet.pingdom_account(kube), list(fleet.resources(kube).values())
    for applied in list(map(kube.apply, resources)):
        kube.wait_ready(applied, timeout=120)
    fleet.assert_converged(kube, pingdom)
    for manifest in resources:
        kube.delete(manifest)
    eventually(lambda: not any(map(kube.get, resources)) and pingdom.checks() == {})
    assert operator.metric("watchbill_warm_fallbacks_total") == 0
    assert operator.records(ON_THE_ENGINE) == []
