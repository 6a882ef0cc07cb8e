"""What manifest_present needs of Salt: its text, the IDs of its states, and prereq."""

from tests.objects import configmap


def test_control_characters_arrive_unharmed(minion, cluster, ns):
    text = "\x00 \x1b \x7f \x85 \x9f \u2028 \ufeff \uffff \U0001f600"
    assert minion.present(configmap(key=text), namespace=ns).result is True
    assert cluster.get("configmap", "one", ns)["data"] == {"key": text}


def test_two_states_that_disagree_about_an_object_are_warned(minion, ns):
    results = minion.sls(f"""
        {{% for value in 'ab' %}}
        {{{{ value }}}}:
          kubernetes.manifest_present:
            - namespace: {ns}
            - manifest: {{apiVersion: v1, kind: ConfigMap, metadata: {{name: one}},
                          data: {{key: {{{{ value }}}} }} }}
        {{% endfor %}}
    """)
    assert results["a"].warnings == []
    assert "also applied, differently, by the state 'a'" in results["b"].warnings[0]


def test_prereq_previews_before_it_applies(minion, ns):
    source = minion.write("prereq.json", configmap())
    sls = f"""
        before:
          test.succeed_with_changes:
            - prereq: [kubernetes: config]
        config:
          kubernetes.manifest_present: [source: "{source}", namespace: {ns}]
    """
    first, second = minion.sls(sls), minion.sls(sls)
    assert first["before"].changes
    assert first["config"].changes == {"applied": {f"v1/ConfigMap/{ns}/one": "created"}}
    assert second["before"].is_unchanged
