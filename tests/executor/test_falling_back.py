import logging

from tests.executor.support import with_an_internal_renamed
from tests.support.kube import config_map
from tests.support.templates import object_template
from watchbill.executor import releases


def test_an_untested_ansible_core_falls_back_to_the_runner_and_says_so(executor, job, caplog, monkeypatch):
    monkeypatch.setattr(releases, "installed", lambda: "2.23")
    with executor("warm") as made:
        assert made.run(job("chosen")).failures == ["trace=once"]
    [record] = caplog.records
    assert record.levelno == logging.WARNING
    assert record.fields["why"] == "they support ansible-core 2.18 to 2.22, and this is 2.23"


def test_a_renamed_internal_costs_speed_and_no_run(kube, start_operator, tmp_path):
    operator = start_operator("--executor=engine", env=with_an_internal_renamed(tmp_path))
    kube.wait_ready(kube.apply(object_template("made", config_map("made"))))
    [warning] = operator.records(releases.FALLING_BACK, level="warning")
    assert "_early_needs_tmp_path" in warning["why"]
    assert operator.metric("watchbill_warm_fallbacks_total") >= 1
