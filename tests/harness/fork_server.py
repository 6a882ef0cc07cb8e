"""What the parent of the forks in forks.py does once, so that none of them has to."""

import gc

import salt.cli.call
import salt.cli.run
import salt.cli.salt
import salt.client
import salt.master
import salt.output
import salt.scripts
import salt.transport.tcp
import salt.transport.zeromq
import salt.utils.entrypoints

from tests.harness import speedups

speedups.install()
# This loads none of them, since a stock master's commands must not have the package.
salt.utils.entrypoints.iter_entry_points("salt.loader")
gc.freeze()
