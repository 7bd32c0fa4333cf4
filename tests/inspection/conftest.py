from tests.cli.conftest import offline, pingdom, watchbill  # noqa: F401
