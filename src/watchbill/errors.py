class UserError(Exception):
    """An error that the user can fix. It is shown without a traceback."""
