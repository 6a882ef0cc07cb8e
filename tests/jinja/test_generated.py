"""JINJA_SEEDS=200 makes a long campaign of these. Each seed is 400 templates."""

import collections
import json
import os

import pytest

from tests.harness.minion import Minion
from tests.jinja.generator import Generator
from tests.jinja.oracle import compare

TEMPLATES = 400
SEEDS = range(int(os.environ.get("JINJA_SEEDS", "2")))


@pytest.mark.parametrize("seed", SEEDS)
def test_generated_templates_render_as_in_salt(tmp_path, seed):
    generator = Generator(seed)
    minion = Minion(tmp_path, pillar=generator.pillar())
    engines = collections.Counter()
    with minion.job() as functions:
        for _ in range(TEMPLATES):
            template = generator.template()
            outcome = compare(minion, functions, template, generator.context())
            assert "failed here" not in (outcome.reason or ""), template
            engines[outcome.engine or "error"] += 1
    print(dict(engines))
    assert engines["pongo2"] > TEMPLATES / 2


@pytest.mark.parametrize("seed", SEEDS)
def test_generated_data_is_dumped_as_in_salt(tmp_path, seed):
    """Twenty values in a loop stay on pongo2 only if the bridge dumps most of them itself."""
    generator = Generator(seed)
    sets = [[generator.words() for _ in range(20)] for _ in range(10)]
    minion = Minion(tmp_path, pillar={"sets": sets})
    with minion.job() as functions:
        for number, data in enumerate(sets):
            ordered = json.loads(json.dumps(data), object_pairs_hook=collections.OrderedDict)
            for source in ("plain", "ordered", f"pillar.sets[{number}]"):
                template = f"{{% for a in {source} %}}{{{{ a|yaml }}}}\n{{% endfor %}}"
                outcome = compare(minion, functions, template, {"plain": data, "ordered": ordered})
                assert outcome.engine == "pongo2", outcome
