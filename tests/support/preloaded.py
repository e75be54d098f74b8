"""Imported once by the process from which apps are forked, to load what each would load."""

import gc
import os
from importlib import import_module

from tools.sandbox import kernel, pool
from tools.sandbox.launcher import Forker
from tools.text.language import detect_language

MODULES = (
    "agents.double_check", "agents.model.client", "agents.offline.answer", "agents.outcome",
    "agents.planning", "alembic.command", "matplotlib.pyplot", "onnxruntime",
    "openai.resources.chat", "tokenizers", "tools.tables.read", "tools.web.client", "trafilatura",
    "ui.cli", "ui.page.layout", "ui.server",
)  # fmt: skip

gc.disable()
if kernel.available():
    # The sandbox's parent holds nothing of any conversation, so all the apps can use one.
    _parent = Forker()
    _socket = _parent._control()

    class _SharedForker(Forker):
        def _control(self):
            return _socket

    pool.Forker = _SharedForker

_before = dict(os.environ)
for _module in MODULES:
    import_module(_module)
detect_language("This loads the word lists.")
SET_BY_IMPORTS = {name: value for name, value in os.environ.items() if _before.get(name) != value}
gc.freeze()
gc.enable()
