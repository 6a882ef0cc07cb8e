"""The time that a file takes on each engine, from the minion's disk, in a job that is under way."""

import copy
import itertools
import statistics
import tempfile
import time
from pathlib import Path

from tests.harness.minion import Minion

ROUNDS = 15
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


def milliseconds(minion, functions):
    start = time.perf_counter()
    files = functions["kubernetes.render"](str(minion.files / "set"), "jinja", {"app": APP})
    return (time.perf_counter() - start) * 1000 / FILES, files[0]["engine"]


def main():
    many = [copy.deepcopy(APP) | {"name": f"web-{n}"} for n in range(500)]
    with tempfile.TemporaryDirectory() as home:
        minion = Minion(Path(home), {"app": APP, "many": many})
        minion.write("map.jinja", "{% set app = salt['pillar.get']('app') %}")
        with minion.job() as functions:
            for case, template in CASES.items():
                for number in range(FILES):
                    minion.write(f"set/{number}.yaml", template)
                times, engines = {"pongo2": [], "salt": []}, {}
                for _, setting in itertools.product(range(ROUNDS + 1), times):
                    functions.pack["__opts__"]["kubernetes.jinja_engine"] = setting
                    taken, engines[setting] = milliseconds(minion, functions)
                    times[setting].append(taken)
                cells = (f"{statistics.median(times[s][1:]):.1f} ms ({engines[s]})" for s in times)
                print("|", " | ".join([case, *cells]), "|")


if __name__ == "__main__":
    main()
