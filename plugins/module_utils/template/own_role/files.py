"""Renders a role's `.j2` files with the variables of the current task. Every error names its file and its line."""

from __future__ import annotations

import difflib
import re
import traceback
from collections.abc import Callable, Mapping
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import jinja2
from jinja2.runtime import Context
from jinja2.utils import missing

from ...kube.errors import Retry, Terminal
from ...kube.formats import provenance
from ...kube.formats.yaml_dialect import YamlError
from ...kube.objects import Obj, is_secret
from ...kube.task import CURRENT, plain
from .. import documents, jinja_engine, outline
from ..errors import TEMPLATE_ERROR, RenderError
from ..jinja_tracing import traced_filter
from .variables import hidden_failure


class Absent(jinja2.UndefinedError):
    """`holder` is the map or list that lacks `key`. A variable has no holder, and a filter's result has neither."""

    def __init__(self, holder: Any, key: Any, message: str) -> None:
        if isinstance(holder, dict) and is_secret(holder) and holder.keys() == {"apiVersion", "kind", "metadata"}:
            message = "a status template sees only the name of a Secret, since more people can read a status"
        elif isinstance(holder, dict):
            close = difflib.get_close_matches(str(key), map(str, holder), 1, 0.7)
            message = f'the map has no key "{key}"' + (f': did you mean "{close[0]}"?' if close else "")
        elif holder is None:
            message = f'cannot read "{key}" of null'
        super().__init__(message)
        self.holder, self.key = holder, key


class _Undefined(jinja2.ChainableUndefined, jinja2.StrictUndefined):
    """As in Ansible, `a.b.c | default(1)` works when `a` has no `b`."""

    def __init__(self, hint: str | None = None, obj: Any = missing, name: str | None = None, exc: Any = None) -> None:
        super().__init__(hint, obj, name, exc or partial(Absent, obj, name))  # type: ignore[arg-type]


class _WithVariables(Context):
    def resolve_or_missing(self, key: str) -> Any:
        value, task = super().resolve_or_missing(key), CURRENT.get()
        # A variable of the role's may have the name of a global, such as `namespace`.
        if value is not self.environment.globals.get(key, missing) or key not in task.names:
            return value
        try:
            return task.evaluate(key)
        except jinja2.UndefinedError as error:
            # Masking would take the quoted names for values.
            return _Undefined(f"in the variable {key}: {error}".replace("'", ""), name=key)
        except Exception:
            # A lookup may have failed for a while only.
            raise Retry(TEMPLATE_ERROR, hidden_failure(key), slow=True) from None


class _OrFromAnsible(dict[str, Any]):
    """Filters or tests. One that is not here is loaded from Ansible."""

    def __init__(self, known: Mapping[str, Any], sort: str, adapt: Callable[[str, Any], Any]) -> None:
        super().__init__(known)
        self._sort, self._adapt = sort, adapt

    def __missing__(self, name: str) -> Any:
        """Ansible's is not kept, since it may be one role's own, or hold something of this run's."""
        if (short := name.removeprefix("ansible.builtin.")) in self:
            return self[short]
        if function := CURRENT.get().find_plugin(self._sort, name):
            return self._adapt(name, function)
        raise KeyError(name)

    def get(self, name: str, default: Any = None) -> Any:
        try:
            return self[name]
        except KeyError:
            return default


class _Loader(jinja2.FileSystemLoader):
    def __init__(self, folders: tuple[Path, ...]) -> None:
        super().__init__(folders, "utf-8-sig")
        # Of each file that a template has included, by its path.
        self.texts: dict[str, str] = {}

    def get_source(self, environment: jinja2.Environment, template: str) -> tuple[str, str, Callable[[], bool]]:
        text, path, is_current = super().get_source(environment, template)
        self.texts[path] = text
        return text, path, is_current


@lru_cache(maxsize=32)
def _environment(folders: tuple[Path, ...]) -> tuple[jinja2.Environment, _Loader]:
    loader = _Loader(folders)
    environment = jinja_engine.environment(loader=loader, undefined=_Undefined, trim_blocks=True)
    environment.context_class = _WithVariables
    environment.filters = _OrFromAnsible(environment.filters, "filter", traced_filter)
    environment.tests = _OrFromAnsible(environment.tests, "test", lambda _, test: test)
    return environment, loader


@lru_cache(maxsize=256)
def _compiled(environment: jinja2.Environment, text: str, path: str) -> jinja2.Template:
    return environment.template_class.from_code(environment, environment.compile(text, None, path), environment.globals)


class TemplateFile:
    """Looked for as Ansible's `template` looks for it. Raises Terminal or Retry."""

    def __init__(self, name: str) -> None:
        roles = CURRENT.get().search_path
        candidates = (Path(role, folder, name) for role in roles for folder in ("templates", ""))
        if (path := next(filter(Path.is_file, candidates), None)) is None:
            raise Terminal(TEMPLATE_ERROR, f"there is no template {name}: put it in the role's folder templates")
        try:
            self.text = path.read_text("utf-8-sig")
        except (OSError, UnicodeDecodeError) as error:
            raise Terminal(TEMPLATE_ERROR, f"{name} cannot be read as UTF-8 text: {type(error).__name__}") from None
        self.name, self._path = name, str(path)
        self._environment, self._loader = _environment((*(Path(role, "templates") for role in roles), path.parent))

    @property
    def all_text(self) -> list[str]:
        """Its own, and that of the files that have been included."""
        return [self.text, *self._loader.texts.values()]

    def compiles(self, text: str) -> bool:
        try:
            return bool(_compiled(self._environment, text, self._path))
        except jinja2.TemplateSyntaxError:
            return False

    def render(self, variables: Obj, text: str | None = None) -> list[Obj]:
        """The documents that it yields, or that `text` does in its place. The cause of a Terminal is Jinja2's error."""
        text = self.text if text is None else text
        with provenance.without_sources():
            try:
                pieces = _compiled(self._environment, text, self._path).generate(variables)
                rendered = provenance.rendered("".join(pieces))
            except Retry:
                raise
            except Exception as error:
                raise self._explained(error) from error
            try:
                return list(plain(documents.manifests(rendered, field=self.name)))
            except RenderError as error:
                if isinstance(cause := error.__context__, YamlError) and not error.line:
                    line = _source_line(outline.of(rendered), cause.line, text)
                    message = f"{self.name}, line {line}: this is not valid YAML: {cause.problem}"
                    raise Terminal(TEMPLATE_ERROR, message, is_in_spec=True) from None
                message = str(error) if error.field else f"{self.name}: {error}"
                raise Terminal(TEMPLATE_ERROR, message, line=error.line) from None

    def _explained(self, error: Exception) -> Terminal:
        frames = ((frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(error.__traceback__))
        places = [(path, line) for path, line in frames if path == self._path or path in self._loader.texts]
        path, line = places[-1] if places else (self._path, 0)
        place = (self.name if path == self._path else Path(path).name) + (f", line {line}" if line else "")
        cause = f"there is no template {error.name}" if isinstance(error, jinja2.TemplateNotFound) else str(error)
        if isinstance(error, jinja2.TemplateSyntaxError):
            return Terminal(TEMPLATE_ERROR, f"{place}: {error.message}", is_in_spec=True)
        own_line = next((line for path, line in places if path == self._path), 0)
        return Terminal(TEMPLATE_ERROR, f"{place}: {cause}", line=own_line)


def _source_line(rendered: str, number: int, source: str) -> int:
    """The line of a template that a line of its text comes from. Statements and loops move lines about."""
    made = re.sub(provenance.TOKEN_START + r"\w+", "", rendered).split("\n")[:number]
    written = re.sub(r"\{\{.*?\}\}", "", source).split("\n")
    blocks = difflib.SequenceMatcher(None, made, written, autojunk=False).get_matching_blocks()[:-1]
    return min(number + (blocks[-1].b - blocks[-1].a if blocks else 0), len(written))
