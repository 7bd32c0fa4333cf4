"""The reasons of the Invalid condition, and the error that an engine raises."""

from __future__ import annotations

SOURCE_ERROR = "SourceError"
TEMPLATE_ERROR = "TemplateError"
TEMPLATE_FIELD = "spec.template"

NO_RANDOM_VALUES = (
    "a template must render the same text every time. To make a password once and keep it, use the Bundle plugin "
    "generate-secret"
)


class RenderError(Exception):
    """The template is at fault. The message says where."""

    def __init__(self, message: str, field: str = "", line: int = 0, missing_key: str = "") -> None:
        super().__init__(message)
        self.field, self.line, self.missing_key = field, line, missing_key
