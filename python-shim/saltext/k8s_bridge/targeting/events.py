"""Returns that reach the master as events, which its job cache does not keep."""

from __future__ import annotations

from saltext.k8s_bridge.targeting import Load
from saltext.k8s_bridge.targeting.dispatch import Plan


def of_plan(minion: str, job: Load, plan: Plan) -> list[Load]:
    events = []
    if plan.unawaited:
        # As from a syndic. Otherwise the command line would end with the stand-ins' answers.
        data = {"jid": job["jid"], "minions": plan.unawaited}
        events.append({"tag": f"salt/job/{job['jid']}/resources/{minion}", "data": data})
    for name, value in plan.answers.items():
        out = "txt" if isinstance(value, str) else "nested"  # the first takes one line
        events.append(of_return(returned(job, name, value, 0) | {"out": out}))
    return events


def returned(job: Load, name: str, value: object, retcode: int) -> Load:
    """Return what Salt would make of a function's value."""
    ret = {key: job[key] for key in ("jid", "fun", "user", "master_id", "metadata") if key in job}
    status = {"retcode": retcode, "success": retcode == 0, "out": "nested"}
    return ret | status | {"resource_id": name, "return": value}


def of_return(ret: Load) -> Load:
    tag = f"salt/job/{ret['jid']}/ret/{ret['resource_id']}"
    return {
        # The master drops a tag that ends as pod:shop/new does. The ID is also in the data.
        "tag": f"{tag}/" if tag.endswith(("/new", "/publish", "/return")) else tag,
        "data": ret | {"id": ret["resource_id"]},
    }
