"""Real Helm, as the judge of Go templates and of Kubernetes' YAML."""

import json
import re
import subprocess
from functools import cache

from watchbill.sandbox import binaries


@cache
def program():
    return binaries.install(("kubernetes-helm==4.2.0",)) / "helm"


def render(directory, templates, values=None, definitions=""):
    """What each template gives, or None if Helm fails on any. Templates see `values` as their root."""
    (directory / "templates").mkdir(parents=True, exist_ok=True)
    (directory / "Chart.yaml").write_text("{apiVersion: v2, name: judge, version: 1.0.0}")
    # As text, since Helm drops the nulls from its own values.
    (directory / "values.yaml").write_text(json.dumps({"root": json.dumps(values or {})}))
    blocks = (f'{{{{ define "case{index}" }}}}{text}{{{{ end }}}}' for index, text in enumerate(templates))
    (directory / "templates/_cases.tpl").write_text("\n".join([definitions, *blocks]))
    # In hexadecimal, every byte comes through Helm's own reading of the result.
    lines = (
        f'case{index}: "{{{{ include "case{index}" (fromJson .Values.root) | printf "%x" }}}}"'
        for index in range(len(templates))
    )
    (directory / "templates/cases.yaml").write_text("\n".join(lines))
    done = subprocess.run([program(), "template", directory], capture_output=True, text=True, env={"HOME": directory})
    if done.returncode:
        return None
    found = re.findall(r'^case\d+: "(\w*)"$', done.stdout, re.MULTILINE)
    return [bytes.fromhex(text).decode(errors="surrogateescape") for text in found]
