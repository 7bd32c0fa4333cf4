"""Random steps against the real API server: all that goes was asked to go, and all that was asked to go does.

WATCHBILL_TEST_CAMPAIGN=full makes the runs long. WATCHBILL_TEST_SEEDS=4,5 chooses other seeds. A seed always gives the
same steps, and a short run is the start of the long one.
"""

import contextlib
import os
import random

import pytest

from tests.deletions.judge import steps
from tests.deletions.judge.oracle import Oracle
from tests.deletions.judge.world import World
from tests.support.admission import mutating_webhook
from tests.support.kube import eventually
from tests.support.operator import Operator

FULL = os.environ.get("WATCHBILL_TEST_CAMPAIGN") == "full"
SEEDS = os.environ.get("WATCHBILL_TEST_SEEDS", "1,2,3" if FULL else "2").split(",")
STEPS = 80 if FULL else 15


@pytest.fixture
def world(seed, no_operator, sandbox, kube, tmp_path):
    # It has an administrator's rights, since it must list all that a Namespace holds before deleting one.
    operator = Operator(sandbox, tmp_path, ["--max-concurrent-reconciles=1"]).start()
    world = World(kube, operator, random.Random(int(seed)))
    # It rewrites the image of each Job and Deployment at creation, which must run no Job again.
    with mutating_webhook(kube):
        yield world
    world.resume()
    operator.stop()
    world.clean_up()


def wait_briefly(probe):
    """To give something its chance to happen. It need not."""
    with contextlib.suppress(AssertionError):
        eventually(probe, timeout=1.5)


def take_step(world, oracle, number, script):
    weather = world.random.choices(["", "[the operator is down]", "[the operator crashes]"], [80, 16, 4])[0]
    if "down" in weather:
        world.pause()
    world.story.append(f"{number}. {next(script)} {weather}")
    if "down" in weather:
        collecting = [thing for thing in world.model.all() if thing.deleted in ("Foreground", "Orphan")]
        wait_briefly(lambda: not any(map(world.is_being_collected, collecting)))
    world.resume()
    if "crashes" in weather:
        writes = world.random.randint(1, 3)
        wait_briefly(lambda: len(oracle.writes()) >= writes)
        world.operator.kill()
        world.operator.start()
    oracle.judge(crashed="crashes" in weather)


@pytest.mark.timeout(1200)
@pytest.mark.parametrize("seed", SEEDS)
def test_exactly_what_was_asked_to_go_is_deleted(seed, world):
    oracle, script = Oracle(world), steps.draw(world)
    for number in range(1, STEPS + 1):
        try:
            take_step(world, oracle, number, script)
        except AssertionError as error:
            story = "\n".join(world.story)
            pytest.fail(f"seed {seed}, step {number}: {error}\n\n{story}\n\n{world.operator.log_path}", pytrace=False)
    assert oracle.deletions, "the audit log shows no deletion, so it was not judged"
