"""The reasons of the Invalid condition, and the error that an engine raises."""

from __future__ import annotations

SOURCE_ERROR = "SourceError"
TEMPLATE_ERROR = "TemplateError"


class RenderError(Exception):
    """The template is at fault. The message says where."""
