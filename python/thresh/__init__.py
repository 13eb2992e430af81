"""Splits a tensor into a low-rank and a sparse part, and finds the ranks by itself."""

from typing import TYPE_CHECKING, Any

from thresh._decomposition import Decomposition, decompose
from thresh._display import Report
from thresh._events import EventModel, Events, events
from thresh._foreground import Foreground, foreground
from thresh._messages import ThreshWarning
from thresh._model import Model, Projection, load
from thresh._repair import Repaired, repair

if TYPE_CHECKING:
    from thresh._transformers import RobustCP as RobustCP
    from thresh._transformers import RobustTucker as RobustTucker

# The transformers are left out, since `import *` would then need scikit-learn.
__all__ = [
    "Decomposition",
    "EventModel",
    "Events",
    "Foreground",
    "Model",
    "Projection",
    "Repaired",
    "Report",
    "ThreshWarning",
    "decompose",
    "events",
    "foreground",
    "load",
    "repair",
]


def __getattr__(name: str) -> Any:
    """Imports on first use what is slow to import, or optional."""
    if name in ("RobustCP", "RobustTucker"):
        from thresh import _transformers

        return getattr(_transformers, name)
    if name == "__version__":
        from importlib.metadata import version

        return version("thresh-tensor")
    raise AttributeError(f"module 'thresh' has no attribute {name!r}")
