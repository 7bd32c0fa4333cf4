"""Roles as direct calls, with plain Jinja2 and no internals of ansible-core. docs/performance.md states the subset.

Ansible's engine is the reference. So nothing here imitates its errors or its rarer rules: whatever is outside the
subset, or goes wrong, raises NeedsEngine, and the engine does the run. That may come in the middle of a run, which is
safe because a controller must bear being stopped at any point and run again.
"""


class NeedsEngine(BaseException):
    """Its text is logged, so it quotes no value. It is no Exception, which a stage would take for its own fault."""

    def __str__(self) -> str:
        return ": ".join(self.args)
