"""An engine for a test's master, which writes down each return on its bus."""

import json
from pathlib import Path

import salt.utils.event


def start(path):
    bus = salt.utils.event.get_master_event(__opts__, __opts__["sock_dir"], listen=True)
    with bus, Path(path).open("a", buffering=1) as file:
        while True:
            event = bus.get_event(tag="salt/job/", full=True, auto_reconnect=True)
            if event and "/ret/" in event["tag"] and not _is_from_each_minion(event["data"]):
                print(json.dumps([event["data"]["jid"], event["data"]["id"]]), file=file)


def _is_from_each_minion(data):
    """Where two have one ID, neither knows whether the other is up to answer."""
    return data["fun"] == "saltutil.find_job" or "each have this ID" in str(data["return"])
