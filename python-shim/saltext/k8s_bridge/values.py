"""Python values as JSON and back. internal/salt/codec.go describes the encoding."""

from __future__ import annotations

import base64
import datetime
import json
import math
from collections.abc import Callable, Collection, Mapping
from typing import Any

_TAG = "\x00"
_MAX_MIB = 255  # which leaves the rest of a frame room below the binary's limit

# _plain ends a cycle first.
_ENCODER = json.JSONEncoder(ensure_ascii=False, check_circular=False, separators=(",", ":"))

_READERS: dict[str, Callable[[Any], Any]] = {
    "bytes": base64.b64decode,
    "date": datetime.date.fromisoformat,
    "datetime": datetime.datetime.fromisoformat,
    "float": float,
    "map": lambda items: {
        tuple(key) if isinstance(key, list) else key: value
        for key, value in zip(items[::2], items[1::2], strict=True)
    },
}


class Plain:
    """Data that is known to need no tag, which saves looking through it."""

    def __init__(self, value: Any) -> None:
        self.value = value


def need_no_tag(keys: Collection[Any], floats: Collection[float]) -> bool:
    return set(map(type, keys)) <= {str} and _TAG not in keys and all(map(math.isfinite, floats))


def encode(value: Any) -> bytes:
    """Raise TypeError, ValueError or OverflowError, without the value, if it cannot cross."""
    data = _ENCODER.encode(_plain(value)).encode()
    if len(data) > _MAX_MIB << 20:
        raise OverflowError(f"the data is larger than the limit of {_MAX_MIB} MiB")
    return data


def decode(data: bytes) -> Any:
    return json.loads(data, object_hook=_untag)


def _plain(value: Any) -> Any:
    if isinstance(value, Plain):
        return value.value
    # Salt's masked pillar containers give their real contents when iterated.
    if isinstance(value, Mapping):
        if all(isinstance(key, str) and key != _TAG for key in value):
            return {key: _plain(item) for key, item in value.items()}
        return {_TAG: ["map", [_plain(part) for entry in value.items() for part in entry]]}
    if isinstance(value, (list, tuple, set, frozenset)):
        return [_plain(item) for item in value]
    if isinstance(value, (bytes, bytearray)):
        return {_TAG: ["bytes", base64.b64encode(value).decode()]}
    if isinstance(value, datetime.date):
        kind = "datetime" if isinstance(value, datetime.datetime) else "date"
        return {_TAG: [kind, value.isoformat()]}
    if isinstance(value, float) and not math.isfinite(value):
        return {_TAG: ["float", str(value)]}
    return value


def _untag(mapping: dict[str, Any]) -> Any:
    if _TAG not in mapping:
        return mapping
    kind, payload = mapping[_TAG]
    return _READERS[kind](payload)
