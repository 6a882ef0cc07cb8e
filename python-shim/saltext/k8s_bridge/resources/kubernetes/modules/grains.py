"""Salt's own functions that read grains, on those of a resource."""

from __future__ import annotations

import salt.modules.grains
from salt.utils.functools import namespaced_function

equals = namespaced_function(salt.modules.grains.equals, globals())
get = namespaced_function(salt.modules.grains.get, globals())
has_value = namespaced_function(salt.modules.grains.has_value, globals())
item = namespaced_function(salt.modules.grains.item, globals())
items = namespaced_function(salt.modules.grains.items, globals())
ls = namespaced_function(salt.modules.grains.ls, globals())
