import os

import pytest
from click.testing import CliRunner

from tests.pingdom.support import Pingdom
from tests.support.operator import sandbox_environment
from watchbill.cli import watchbill as command


def runner(environment, *leading):
    replaced = dict.fromkeys(os.environ) | environment

    def run(*arguments, status=0, stdin=None, env=None):
        words = [str(word) for word in (*leading, *arguments)]
        result = CliRunner().invoke(command, words, input=stdin, env=replaced | (env or {}), catch_exceptions=False)
        assert status in (None, result.exit_code), result.output
        assert "Traceback" not in result.output
        return result

    return run


@pytest.fixture(scope="session")
def offline(tmp_path_factory):
    """The command, with no cluster to find."""
    return runner({"PATH": os.environ["PATH"], "HOME": str(tmp_path_factory.mktemp("home"))})


@pytest.fixture
def watchbill(sandbox, kube):
    """The command, in the test's namespace. Its requests are in the audit log, as the operator's are."""
    return runner(sandbox_environment(sandbox), "-n", kube.namespace)


@pytest.fixture
def pingdom(sandbox, kube):
    own = Pingdom(sandbox.environment()["PINGDOM_BASE_URL"])
    kube.apply(own.token_secret())
    return own
