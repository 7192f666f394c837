"""What `@path` mentions in a prompt will load, at what cost, and how to fix those that fail."""

from importlib import import_module
from typing import TYPE_CHECKING

from atpath.base.errors import AtpathError

__all__ = ["AtpathError", "Context", "Diagnostic", "Expansion", "check", "context", "expand"]
__version__ = "0.2.0"

if TYPE_CHECKING:
    from atpath.api.check import check
    from atpath.api.context import context
    from atpath.api.diagnostics import Diagnostic
    from atpath.api.expand import expand
    from atpath.ide.context import Context
    from atpath.ide.expansion import Expansion
else:
    _MODULES_BY_EXPORT = {
        "check": "atpath.api.check",
        "context": "atpath.api.context",
        "expand": "atpath.api.expand",
        "Context": "atpath.ide.context",
        "Diagnostic": "atpath.api.diagnostics",
        "Expansion": "atpath.ide.expansion",
    }

    def __getattr__(name: str) -> object:
        """Return the export `name`, imported on first use. Imports dominate a short command."""
        if name not in _MODULES_BY_EXPORT:
            raise AttributeError(f"module 'atpath' has no attribute '{name}'")
        return getattr(import_module(_MODULES_BY_EXPORT[name]), name)
