"""JINJA_SEEDS=200 makes a long campaign of these. Each seed is 400 templates."""

import collections
import os

import pytest

from tests.harness.minion import Minion
from tests.jinja.generator import LIBRARY, Generator
from tests.jinja.oracle import compare

TEMPLATES = 400


@pytest.mark.parametrize("seed", range(int(os.environ.get("JINJA_SEEDS", "2"))))
def test_generated_templates_render_as_in_salt(tmp_path, seed):
    generator = Generator(seed)
    minion = Minion(tmp_path, pillar=generator.pillar())
    for name, text in LIBRARY.items():
        minion.write(name, text.encode())
    engines = collections.Counter()
    with minion.job() as functions:
        for _ in range(TEMPLATES):
            template = generator.template()
            outcome = compare(minion, functions, template, generator.context())
            assert "failed here" not in (outcome.reason or ""), template
            engines[outcome.engine or "error"] += 1
    print(dict(engines))
    assert engines["pongo2"] > TEMPLATES / 2
