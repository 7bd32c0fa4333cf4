from tests.cli.conftest import offline, watchbill  # noqa: F401
