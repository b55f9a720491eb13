"""Applying a registered reduction to the user's own instance."""

from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from inspect import signature
from pathlib import Path
from typing import Any

from colt_verify.errors import InputError
from colt_verify.formats.files import FilePath, refuse_overwriting, require_folders, write_file
from colt_verify.shown import Shown


@dataclass(frozen=True)
class Reduced(Shown):
    """An instance or a witness that a reduction produced."""

    value: Any = field(repr=False)  # None if a search found nothing
    sizes: Mapping[str, int]
    formats: Mapping[str, Callable[[Any], str | bytes]] = field(repr=False)  # extension -> writer of `value`
    notes: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return self.value is not None

    def __str__(self) -> str:
        return ", ".join(f"{name.replace('_', ' ')}: {size:,}" for name, size in self.sizes.items())

    def as_json(self) -> dict[str, Any]:
        return {**self.sizes, "notes": list(self.notes)}

    def write(self, path: FilePath) -> None:
        """Write the value in the format that the extension names; without one, in the first format."""
        suffix = Path(path).suffix.lower() or next(iter(self.formats))
        if suffix not in self.formats:
            raise InputError(f"{path}: the output's name must end in {' or '.join(self.formats)}")
        write_file(path, self.formats[suffix](self.value))


@dataclass(frozen=True)
class Converter:
    """An entry of `colt reduce`. `convert(source)` takes a file's name or data; `forward(source, witness)`
    and `backward(source, witness)` carry a witness along. The options are their keyword-only parameters.
    """

    summary: str
    convert: Callable[..., Reduced]
    _: KW_ONLY
    forward: Callable[..., Reduced] | None = None
    backward: Callable[..., Reduced] | None = None
    reduction: Any = None  # a `Reduction` that `colt sweep` can run on graphs


def reduce(
    name: str,
    source: Any,
    output: FilePath | None = None,
    *,
    forward: Any = None,
    backward: Any = None,
    **options: Any,
) -> Reduced:
    """Apply a reduction, such as "coloring-to-dnf", to an instance given as a file or as data.

    With `forward`, map that witness of the instance to one of its image; with `backward`, the other way.
    """
    from colt_verify.suite.discovery import registered

    converters: dict[str, Converter] = registered("reductions")
    if name not in converters:
        raise InputError(f"there is no reduction called {name!r}: use one of {', '.join(converters)}")
    if forward is not None and backward is not None:
        raise InputError("a witness goes one way at a time: give --forward or --backward, not both")
    way = "forward" if forward is not None else "backward" if backward is not None else "convert"
    if (function := getattr(converters[name], way)) is None:
        raise InputError(f"{name} has no {way} map of witnesses: leave out --{way}")
    inputs = [source, *(witness for witness in (forward, backward) if witness is not None)]
    for item in inputs:
        if isinstance(item, str | Path) and len(str(item)) < 256:
            refuse_overwriting(item, output)
    _require_options(name, function, options)
    require_folders(output)
    reduced: Reduced = function(*inputs, **options)
    if output is not None and reduced.value is not None:
        reduced.write(output)
    return reduced


def _require_options(name: str, function: Callable[..., Reduced], given: Mapping[str, Any]) -> None:
    offered = {key: p for key, p in signature(function).parameters.items() if p.kind is p.KEYWORD_ONLY}
    for key in given.keys() - offered.keys():
        takes = ", ".join(offered).replace("_", "-") or "none"
        raise InputError(f"{name} has no option {key.replace('_', '-')} here (it takes {takes})")
    for key, value in given.items():
        if key in ("size", "seed") and value is not None and not (isinstance(value, int) and value >= 0):
            raise InputError(f"{key} is {value!r}: give a whole number, 0 or more")
        if key == "learner" and not callable(value):
            raise InputError(f"learner is {value!r}: give a function, from Python")
    for key, parameter in offered.items():
        if parameter.default is parameter.empty and key not in given:
            raise InputError(f"{name} needs the option --{key.replace('_', '-')}")
