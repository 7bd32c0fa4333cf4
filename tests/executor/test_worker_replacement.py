from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from tests.executor.support import waiting_shell
from tests.support.kube import eventually
from tests.support.operator import has_ended

DONE = ["trace=once"]


def replacements(caplog):
    return [record.fields["why"] for record in caplog.records if record.msg == "replacing a worker"]


@pytest.mark.parametrize("kind", ["warm", "runner"])
def test_a_run_that_hangs_is_stopped_at_its_deadline(request, job, tmp_path, kind):
    executor = request.getfixturevalue(kind)
    [failure] = executor.run(job("waiting", deadline=3, directory=str(tmp_path))).failures
    assert "deadline of 3 s" in failure
    eventually(
        lambda: not any(str(tmp_path) in " ".join(p.info["cmdline"] or ()) for p in psutil.process_iter(["cmdline"]))
    )
    if kind == "warm":
        assert executor.run(job("chosen")).failures == DONE


def test_a_worker_that_dies_is_replaced(warm, job, tmp_path, caplog):
    with ThreadPoolExecutor() as pool:
        running = pool.submit(warm.run, job("waiting", directory=str(tmp_path)))
        shell = waiting_shell(tmp_path)
        [worker] = [parent for parent in shell.parents() if parent.parent() == psutil.Process()]
        worker.kill()
        assert running.result().failures == ["ERROR: the worker died during the run"]
    eventually(lambda: has_ended(shell))
    assert replacements(caplog) == ["its run did not end well"]
    assert warm.run(job("chosen")).failures == DONE


def test_a_worker_that_has_grown_is_replaced_after_its_run(executor, job, caplog):
    with executor("warm", memory=1) as warm:
        assert warm.run(job("chosen")).failures == DONE
    assert replacements(caplog) == ["grew"]


@pytest.mark.slow
@pytest.mark.parametrize(("kind", "place"), [("warm", "worker"), ("warm", "child"), ("runner", "child")])
def test_a_run_is_stopped_while_it_uses_too_much_memory(executor, job, kind, place):
    with executor(kind, memory=128 * 2**20) as limited:
        result = limited.run(job("greedy", place=place))
    [failure] = result.failures
    assert "stopped for using more than 256 MiB" in failure
    assert result.retry_after > 0


def test_a_play_that_cannot_be_parsed_leaves_its_worker_to_the_next_run(warm, job, caplog):
    with ThreadPoolExecutor() as pool:
        broken, sound = (pool.submit(warm.run, job(play)) for play in ("broken", "chosen"))
        assert "example.nothing.missing" in broken.result().failures[0]
        assert sound.result().failures == DONE
    assert warm.run(job("broken")).failures
    assert warm.run(job("chosen")).failures == DONE
    assert replacements(caplog) == []
