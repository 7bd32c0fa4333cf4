import json
import os
from contextlib import closing

import pytest

from tests.executor.support import PLAYS
from watchbill.executor.base import Job
from watchbill.executor.executor import Executor


@pytest.fixture(scope="session")
def job():
    def make(play, deadline=120, **variables):
        return Job(PLAYS / f"{play}.yml", json.dumps(variables), deadline)

    return make


@pytest.fixture(scope="session")
def executor(tmp_path_factory):
    """Makes an executor. Runs that follow one another are in the same worker."""

    def make(kind, environment=None, memory=2**30):
        directory = tmp_path_factory.mktemp(kind)
        return closing(Executor(kind, directory, environment or dict(os.environ), memory=memory))

    return make


@pytest.fixture(scope="module")
def warm(executor):
    with executor("warm") as made:
        yield made


@pytest.fixture(scope="module")
def runner(executor):
    with executor("runner") as made:
        yield made
