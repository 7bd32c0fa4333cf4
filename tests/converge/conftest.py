import pytest
import yaml


@pytest.fixture
def save(tmp_path):
    """Writes manifests to one file, and gives its path."""

    def saved(*manifests):
        path = tmp_path / "manifests.yaml"
        path.write_text(yaml.safe_dump_all(manifests, allow_unicode=True, sort_keys=False))
        return str(path)

    return saved
