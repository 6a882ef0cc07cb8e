"""What the cluster knows reaches Jinja, slots and conditions."""

from tests.objects import make

PORTS = [{"name": "http", "port": 80}, {"name": "admin", "port": 81}]
SERVICE = make("v1", "Service", "web", {"labels": {"app": "web"}}, spec={"ports": PORTS})


def test_values_reach_jinja_slots_and_conditions(minion, cluster, ns):
    minion.present(SERVICE, namespace=ns)
    address = cluster.get("service", "web", ns)["spec"]["clusterIP"]
    results = minion.sls(f"""
        jinja:
          test.nop:
            - name: x
          kubernetes.configmap_present:
            - namespace: {ns}
            - data:
                address: {{{{ salt['kubernetes.get_object'](
                  'v1', 'Service', 'web', '{ns}', jsonpath='.spec.clusterIP') }}}}
        slot:
          test.configurable_test_state:
            - comment: >-
                __slot__:salt:kubernetes.get_object(v1, svc, web, {ns}, jsonpath=.spec.clusterIP)
        skipped:
          test.fail_without_changes:
            - unless:
              - {{fun: kubernetes.exists, args: [svc, web], namespace: {ns}}}
        also-skipped:
          test.fail_without_changes:
            - onlyif:
              - {{fun: kubernetes.exists, kind: svc, name: missing, namespace: {ns}}}
    """)
    assert cluster.get("configmap", "jinja", ns)["data"] == {"address": address}
    assert results["slot"].comment == address
    assert results["skipped"].result is results["also-skipped"].result is True
