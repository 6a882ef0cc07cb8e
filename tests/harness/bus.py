"""Our events on a master's bus."""

import contextlib
import time

import salt.config
import salt.utils.event


class Bus:
    def __init__(self, events):
        self._events, self.seen = events, []

    def wait_for(self, tag, seconds=60):
        """Return the data of the next event with a tag, which follows salt/kubernetes/."""
        deadline = time.monotonic() + seconds
        while (left := deadline - time.monotonic()) > 0:
            event = self._events.get_event(left, "salt/kubernetes/", full=True)
            if event:
                self.seen.append(event["tag"].removeprefix("salt/kubernetes/"))
                if self.seen[-1] == tag:
                    return event["data"].get("data", event["data"])  # a minion's is nested
        raise TimeoutError(f"no event {tag}, but {self.seen}")


@contextlib.contextmanager
def of(site):
    opts = salt.config.master_config(str(site.home / "master/master"))
    with salt.utils.event.get_master_event(opts, opts["sock_dir"], listen=True) as events:
        yield Bus(events)
