"""Nothing passes from one run to the next in the same worker."""

from tests.support.operator import sandbox_environment


def test_no_variable_fact_result_host_or_environment_change_is_left(warm, job):
    left = warm.run(job("leftovers", leave=True, extra=1)).failures
    assert left == ["variable, default, fact, cached fact, result, host"]
    assert warm.run(job("leftovers", leave=False)).failures == ["nothing"]


def test_handlers_start_afresh(warm, job):
    assert warm.run(job("roles", wanted=True, subject="first")).failures == ["once, handled first"]
    assert warm.run(job("roles", wanted=False, subject="first")).failures == ["once"]
    assert warm.run(job("roles", wanted=True, subject="second")).failures == ["once, handled second"]


def test_a_static_import_follows_each_runs_variables(warm, job):
    assert warm.run(job("chosen")).failures == ["trace=once"]
    assert warm.run(job("chosen", chosen="notifier", wanted=False, subject="x")).failures == ["trace="]


def test_an_identity_lasts_for_its_own_run(sandbox, executor, job):
    with executor("warm", sandbox_environment(sandbox)) as warm:
        answers = [warm.run(job("identity", **user)).failures for user in ({}, {"user": "nobody"}, {})]
    assert answers == [["allowed"], ["refused"], ["allowed"]]
