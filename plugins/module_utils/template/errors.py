"""The reasons of the Invalid condition, and the error that an engine raises."""

from __future__ import annotations

SOURCE_ERROR = "SourceError"
TEMPLATE_ERROR = "TemplateError"

NO_RANDOM_VALUES = (
    "a template must render the same text every time. To make a password once and keep it, use the Bundle plugin "
    "generate-secret"
)


class RenderError(Exception):
    """The template is at fault. The message says where."""
