"""Salt's own help, on the functions of resources. --subset asks for their list."""

from __future__ import annotations

import salt.modules.sysmod
from salt.utils.functools import namespaced_function


def __virtual__() -> str:
    return "sys"


doc = namespaced_function(salt.modules.sysmod.doc, globals())
list_functions = namespaced_function(salt.modules.sysmod.list_functions, globals())
