from tests.cli.conftest import offline  # noqa: F401
