"""Where output goes: checked before any work, and replaced only by a finished file."""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from kmviz.errors import KmvizError

PathLike = str | os.PathLike[str]


def check_output(path: PathLike, *, sources: Iterable[PathLike] = ()) -> Path:
    """Return `path` with `~` expanded and its folder made, or raise if it cannot be written.

    `sources` are the input files, which must not be overwritten.
    """
    target = Path(os.path.expanduser(path))  # noqa: PTH111 (pathlib's raises on "~draft.gif")
    with _explained(target):
        if target.is_dir():
            raise KmvizError(f"{str(target)!r} is a folder; name a file inside it.")
        if target.exists():
            if any(Path(source).exists() and target.samefile(source) for source in sources):
                raise KmvizError(f"{str(target)!r} is the input file; choose another output name.")
            if not (target.is_file() and os.access(target, os.W_OK)):
                raise KmvizError(f"{str(target)!r} is not a writable file; choose another name.")
        for folder in target.parents:
            if folder.is_file():
                raise KmvizError(f"{str(folder)!r} is a file, not a folder; choose another place.")
        target.parent.mkdir(parents=True, exist_ok=True)
        probe = _beside(target)
        probe.touch(exist_ok=False)
        probe.unlink()
    return target


@contextmanager
def atomic(path: PathLike) -> Iterator[Path]:
    """Give an empty file to write, which takes the place of `path` if the block succeeds."""
    target = check_output(path)
    draft = _beside(target)
    with _explained(target):
        try:
            draft.touch(exist_ok=False)
            yield draft
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(os.path.realpath(target))
        finally:
            draft.unlink(missing_ok=True)


def _beside(target: Path) -> Path:
    """An unused name in the folder where `target` really is, so that renaming it is one step."""
    return Path(os.path.realpath(target)).with_name(f".kmviz-{os.urandom(6).hex()}{target.suffix}")


@contextmanager
def _explained(target: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise KmvizError(
            f"Cannot write {str(target)!r} ({error.strerror or error}); "
            "choose a place that is writable and has room, and close the file if it is open."
        ) from error
