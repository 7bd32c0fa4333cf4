class UserError(Exception):
    """Something that the person running the command can put right. Shown without a traceback."""
