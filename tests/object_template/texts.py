"""The text that each engine renders, with the values in it."""

from ansible_collections.watchbill.operator.plugins.module_utils.kube.formats.provenance import captured
from ansible_collections.watchbill.operator.plugins.module_utils.template import go_engine, jinja_engine


def render_go(*arguments):
    return captured(go_engine.render(*arguments))


def render_jinja(*arguments):
    return captured(jinja_engine.render(*arguments))
