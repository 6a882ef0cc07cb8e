import pytest

from tests.harness.minion import Minion

PILLAR = {
    "db": {"password": "from-pillar-4711", "port": 5432, "ssl": None},
    "shop": {
        "name": "Shop",
        "replicas": 3,
        "share": 0.5,
        "env": {"ZONE": "eu", "DEBUG": False, "MOTD": "a&b <é>\nline two\n"},
        "ports": [{"name": "http", "port": 80}, {"name": "admin", "port": 81, "local": True}],
    },
}


@pytest.fixture(scope="module")
def minion(tmp_path_factory):
    """One that knows no cluster."""
    minion = Minion(tmp_path_factory.mktemp("minion"), pillar=PILLAR)
    minion.write("shop/defaults.yaml", "default: {image: 'shop:1', zeta: 1, alpha: [2.0, null]}")
    minion.write(
        "shop/map.jinja",
        """\
        {% import_yaml tpldir ~ '/defaults.yaml' as defaults %}
        {% set shop = salt['grains.filter_by'](defaults, merge=salt['pillar.get']('shop')) %}
        {% do shop.update(tier=tier | default('none')) %}
        {% set ordered = odict(z=1, a=2) %}
        {% macro get(list) %}{% do list.append(1) %}{% endmacro %}
        """,
    )
    return minion


@pytest.fixture(scope="module")
def functions(minion):
    with minion.job() as functions:
        yield functions
