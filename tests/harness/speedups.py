"""Caches for what Salt works out again and again, which is more than half of a test's time.

They change no result. As a program, this runs one of Salt's scripts with them.
"""

import contextlib
import copy
import functools
import gc
import hashlib
import inspect
import marshal
import os
import runpy
import sys
from pathlib import Path

import salt.loader
import salt.utils.entrypoints
from cryptography.hazmat.primitives import serialization
from salt.loader.lazy import LazyLoader

FOLDER = "BRIDGE_TEST_CACHE"
"""The variable that names the folder of the caches. Without it, as in benchmarks, there is none."""


@functools.cache
def install():
    if FOLDER not in os.environ:
        return
    # Salt's loaders make objects so fast that Python would spend its time looking for garbage.
    gc.set_threshold(100_000)
    LazyLoader._refresh_file_mapping = _caching_scans(LazyLoader._refresh_file_mapping)
    entry_points = salt.utils.entrypoints
    entry_points.iter_entry_points = _caching_by_pythonpath(entry_points.iter_entry_points)
    serialization.load_pem_private_key = functools.partial(
        serialization.load_pem_private_key, unsafe_skip_rsa_key_validation=True
    )
    salt.loader.grains = _caching_grains_of_a_master(salt.loader.grains)
    with contextlib.suppress(ImportError):  # it came with Salt 3008
        from salt.utils.optsdict import OptsDict

        # Python would otherwise count all the options to see whether there are any.
        OptsDict.__bool__ = lambda options: "extension_modules" in options or len(options) > 0


def _caching_scans(scan):
    """Salt lists its modules some forty times for each job."""
    cache, known = Path(os.environ[FOLDER]), {}

    def refresh(loader):
        folders = filter(os.path.isdir, loader.module_dirs)
        stamps = [(str(each), os.stat(each).st_mtime_ns) for each in folders]  # noqa: PTH116
        key = repr((loader.tag, stamps, sorted(loader.disabled), loader.static_modules))
        if key not in known:
            path = cache / hashlib.sha256(key.encode()).hexdigest()
            if not path.exists():
                scan(loader)
                draft = path.with_suffix(f".{os.getpid()}.{id(loader)}")
                draft.write_bytes(marshal.dumps((dict(loader.file_mapping), loader.suffix_map)))
                draft.replace(path)
            known[key] = marshal.loads(path.read_bytes())
        loader.file_mapping, loader.suffix_map = map(dict, known[key])

    return refresh


def _caching_by_pythonpath(find):
    """A fork may have another PYTHONPATH than its parent, so Salt's own cache is bypassed."""
    known = {}

    def cached(*arguments, **keywords):
        folders = filter(os.path.isdir, os.environ.get("PYTHONPATH", "").split(os.pathsep))
        if (key := (*folders, *arguments, *keywords.items())) not in known:
            known[key] = inspect.unwrap(find)(*arguments, **keywords)
        return known[key]

    return cached


def _caching_grains_of_a_master(load):
    """A master gathers them a dozen times as it starts."""
    known = {}

    def grains(options, *arguments, **keywords):
        if Path(sys.argv[0]).name != "salt-master":
            return load(options, *arguments, **keywords)
        if not known:
            known.update(load(options, *arguments, **keywords))
        return copy.deepcopy(known)

    return grains


def run_script(arguments):
    install()
    sys.argv = arguments
    runpy.run_path(arguments[0], run_name="__main__")


if __name__ == "__main__":
    del sys.path[0]  # this folder, whose site.py is not Python's
    run_script(sys.argv[1:])
