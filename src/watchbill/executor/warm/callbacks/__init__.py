"""Callback plugins that `watchbill run` and the previews add to a play."""
