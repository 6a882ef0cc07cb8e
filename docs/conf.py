"""Sphinx's settings. `make docs` builds the site."""

from pygments.lexers.templates import YamlJinjaLexer
from sphinx.application import Sphinx

project = "salt-k8s-bridge"
extensions = ["myst_parser"]
myst_heading_anchors = 3
highlight_language = "none"
html_theme = "furo"
html_title = project
html_show_copyright = False
html_copy_source = False


def setup(app: Sphinx) -> None:
    # The examples are SLS files, and so may have Jinja.
    app.add_lexer("yaml", YamlJinjaLexer)
