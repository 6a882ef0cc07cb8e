"""The time that a file takes on each engine, from the minion's disk, in a job that is under way."""

import copy
import statistics
import tempfile
import time
from pathlib import Path

from tests.harness.minion import Minion

ROUNDS = 5
FILES = 20

DEPLOYMENT = """\
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ app.name | lower }}
  labels: {{ app.labels | json }}
spec:
  replicas: {{ app.get('replicas', 1) }}
  template:
    spec:
      containers:
        - image: {{ app.image ~ ':' ~ app.tag | default('latest') }}
          env:
          {%- for name, value in app.env.items() %}
            - {name: {{ name }}, value: "{{ value }}"}
          {%- endfor %}
          {%- if app.limits is defined %}
          resources: {limits: {{ app.limits | yaml }}}
          {%- endif %}
"""
APP = {"name": "Web", "image": "web", "labels": {"app": "web"}, "env": dict.fromkeys("ABCDE", 1)}
CASES = {
    "a Deployment, from `template_context`": DEPLOYMENT,
    "the same, from pillar": "{% set app = salt['pillar.get']('app') %}" + DEPLOYMENT,
    "the same, from `map.jinja`": "{% from 'map.jinja' import app with context %}" + DEPLOYMENT,
    "500 passes over pillar, with `json`": "{% for a in pillar.many %}{{ a|json }}{% endfor %}",
    "the same, with `yaml`": "{% for a in pillar.many %}{{ a|yaml }}{% endfor %}",
    "the same, with `yaml(False)`": "{% for a in pillar.many %}{{ a|yaml(False) }}{% endfor %}",
}


def milliseconds(minion, template):
    for number in range(FILES):
        minion.write(f"set/{number}.yaml", template)
    times = []
    with minion.job() as functions:
        for _ in range(ROUNDS + 1):
            start = time.perf_counter()
            files = functions["kubernetes.render"](str(minion.files / "set"), "jinja", {"app": APP})
            times.append((time.perf_counter() - start) * 1000 / FILES)
    return statistics.median(times[1:]), files[0]["engine"]


def main():
    results = {case: [] for case in CASES}
    for engine in ("pongo2", "salt"):
        with tempfile.TemporaryDirectory() as home:
            many = [copy.deepcopy(APP) | {"name": f"web-{n}"} for n in range(500)]
            pillar = {"app": APP, "many": many}
            minion = Minion(Path(home), pillar, **{"kubernetes.jinja_engine": engine})
            minion.write("map.jinja", "{% set app = salt['pillar.get']('app') %}")
            for case, template in CASES.items():
                results[case].append("{:.1f} ms ({})".format(*milliseconds(minion, template)))
    for case, cells in results.items():
        print("|", " | ".join([case, *cells]), "|")


if __name__ == "__main__":
    main()
