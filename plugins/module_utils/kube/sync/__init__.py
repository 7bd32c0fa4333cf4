"""The write path: preflight, change detection, apply, ownership, readiness and pruning."""
