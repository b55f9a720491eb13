"""How a result appears in Jupyter."""

from typing import Any


class Shown:
    """A result that a notebook shows as `print` does."""

    def _repr_mimebundle_(self, include: Any = None, exclude: Any = None) -> dict[str, str]:
        return {"text/plain": str(self)}
