"""Reading files, and writing them whole or not at all."""

import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from colt_verify.errors import InputError

FilePath = str | os.PathLike[str]


@contextmanager
def naming(path: FilePath, action: str) -> Iterator[None]:
    """Turn a failure to read or write `path` into a message."""
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot {action} {path}: {error.strerror or error}") from None
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text: save it as UTF-8") from None


def read_text(path: FilePath) -> str:
    with naming(path, "read"):
        return Path(path).read_text(encoding="utf-8-sig")


def write_files(contents: Mapping[FilePath, str | bytes]) -> None:
    """Write every file beside its place, and move them there only once all are complete."""
    drafts: dict[Path, Path] = {}
    try:
        for name, content in contents.items():
            path = Path(name)
            data = content.encode() if isinstance(content, str) else content
            with naming(name, "write"):
                if path.exists() and not path.is_file():  # a pipe or a device is not replaced
                    path.write_bytes(data)
                    continue
                path = path.resolve()
                draft = drafts[path] = path.with_name(f".{path.name}.{os.getpid()}.part")
                draft.write_bytes(data)
                if path.exists():
                    shutil.copymode(path, draft)
        for path, draft in drafts.items():
            with naming(path, "write"):
                draft.replace(path)
    finally:
        for draft in drafts.values():
            if draft.exists():
                draft.unlink()


def write_file(path: FilePath, content: str | bytes) -> None:
    write_files({path: content})


def refuse_overwriting(source: FilePath, *outputs: FilePath | None) -> None:
    for output in outputs:
        if output is not None and Path(output).resolve() == Path(source).resolve():
            raise InputError(f"{output} is the input file: choose another name for the output")


def require_folders(*outputs: FilePath | None) -> None:
    """Refuse an output that has nowhere to go before a long run, not after it."""
    for output in filter(None, outputs):
        if Path(output).is_dir():
            raise InputError(f"cannot write {output}: it is a folder, so name a file in it")
        if not Path(output).parent.is_dir():
            raise InputError(f"cannot write {output}: there is no folder {Path(output).parent}")
