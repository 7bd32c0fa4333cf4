"""Input that is meant to cost too much. Run as a module, it tries each under a cap on memory and processor time."""

import json
import resource
import sys
import time

from ansible_collections.watchbill.operator.plugins.module_utils.bundle import placeholders
from ansible_collections.watchbill.operator.plugins.module_utils.kube.errors import Terminal
from ansible_collections.watchbill.operator.plugins.module_utils.kube.formats import jsonpath, yaml_dialect
from ansible_collections.watchbill.operator.plugins.module_utils.kube.formats.durations import parse_duration
from ansible_collections.watchbill.operator.plugins.module_utils.kube.readiness import cel
from ansible_collections.watchbill.operator.plugins.module_utils.spinnaker.spec import references
from ansible_collections.watchbill.operator.plugins.module_utils.spinnaker.transformers import patching

MEMORY_BYTES = 1024 * 2**20
CPU_SECONDS = 10
# About the most that a resource can hold.
MANY = 1_000_000

_BOMB = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]\n" for n in range(12))
_MERGES = "a0: &a0 {k: v}\n" + "".join(f"a{n + 1}: &a{n + 1} {{<<: [*a{n}, *a{n}]}}\n" for n in range(60))
_DOUBLING = [{"op": "copy", "from": "/a", "path": f"/a/{n}"} for n in range(60)]
_OBJECT = {"metadata": {}, "text": "a" * 5000, "items": list(range(1000))}
_DEEP = json.loads('{"a":' * 90 + "1" + "}" * 90)

# What is tried, and the words of its refusal. None stands for input that has an answer.
CASES = {
    "YAML aliases": (lambda: yaml_dialect.load(_BOMB), "aliases expand to too much"),
    "YAML merges": (lambda: yaml_dialect.load(_MERGES), "aliases expand to too much"),
    "YAML nesting": (lambda: yaml_dialect.load("[" * MANY), "nest"),
    "YAML digits": (lambda: yaml_dialect.dump(yaml_dialect.load("1" * MANY + "x")), None),
    "YAML octal": (lambda: yaml_dialect.load("0" + "7" * MANY), None),
    "JSONPath unions": (lambda: jsonpath.find("['a','a']" * 60, _DEEP), "more than"),
    "JSONPath descents": (lambda: jsonpath.find("..a" * 30, _DEEP), "more than"),
    "JSONPath ranges": (lambda: jsonpath.render("{range @}" * 1000, {}), "nested more than 20 deep"),
    "JSONPath loops": (lambda: jsonpath.render("{range ['a','a','a','a']}" * 19 + "{end}" * 19, _DEEP), "more than"),
    "JSONPath text": (lambda: jsonpath.render("{" + "['a','a']" * 12 + "}", _deep("x" * MANY, 12)), "prints"),
    "JSONPath filters": (lambda: jsonpath.find("[?(" * (MANY // 3), {}), "cannot read the path"),
    "JSONPath quotes": (lambda: jsonpath.find("[?(" + "'a'" * (MANY // 3), {}), "cannot read the path"),
    "a duration": (lambda: parse_duration("1" * MANY), "is not a duration"),
    "placeholders": (lambda: placeholders.substitute(["!{a}"] * 1000, {"a": "x" * MANY}), "more than 3 MiB"),
    "exclamation marks": (lambda: placeholders.substitute("!" * MANY + " !!{", {}, interpolate=True), None),
    "a secret reference": (lambda: references.parse("encrypted:k8s!n:" + "a" * MANY), "needs the name"),
    "a patch that doubles": (lambda: patching.json_patch({"a": {}}, _DOUBLING), "too large to store"),
    "a CEL pattern": (lambda: cel.holds("readyWhen", "self.text.matches('^(a+)+b$')", _OBJECT), None),
    "CEL loops": (
        lambda: cel.holds("readyWhen", "self.items.all(a, self.items.all(b, a + b >= 0))", _OBJECT),
        "more than 10,000 iterations",
    ),
}


def _deep(value, depth):
    return {"a": _deep(value, depth - 1)} if depth else value


def main(names):
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))
    for name in names or CASES:
        resource.setrlimit(resource.RLIMIT_CPU, (int(time.process_time()) + CPU_SECONDS, resource.RLIM_INFINITY))
        started, refusal = time.process_time(), None
        try:
            CASES[name][0]()
        except (ValueError, Terminal) as error:
            refusal = str(error)[-200:]
        print(json.dumps([name, refusal, round(time.process_time() - started, 2)]), flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
