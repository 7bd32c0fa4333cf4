"""These tests use the stock image's ansible-core, or each environment that WATCHBILL_TEST_ANSIBLE names."""

import os
from pathlib import Path

import pytest

from tests.support import stock
from tests.support.kube import eventually
from tests.warm_runner.runtime import Runtime, warm_runtime

ENVIRONMENTS = os.environ.get("WATCHBILL_TEST_ANSIBLE", "").split()


@pytest.fixture(scope="package", params=ENVIRONMENTS or [None])
def programs(request):
    return Path(request.param, "bin").absolute() if request.param else stock.programs()


@pytest.fixture(scope="package")
def image(programs, tmp_path_factory):
    """The environment of an operator's container."""
    home = tmp_path_factory.mktemp("home")
    # From ansible-core 2.19, an import warns in each new process, and so in a worker's first run alone.
    settings = {"LC_ALL": "C.UTF-8", "PYTHONWARNINGS": "ignore", "ANSIBLE_GATHERING": "explicit"}
    return settings | {"PATH": f"{programs}{os.pathsep}{os.defpath}", "HOME": str(home)}


@pytest.fixture(scope="package")
def warm(image, tmp_path_factory):
    with warm_runtime(tmp_path_factory.mktemp("warm"), image) as runtime:
        assert eventually(runtime.records)[0]["level"] == "info"
        yield runtime


@pytest.fixture(scope="package")
def cold(image, tmp_path_factory):
    return Runtime(tmp_path_factory.mktemp("cold"), image)
