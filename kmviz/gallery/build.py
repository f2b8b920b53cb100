"""Builds a folder of scripts into a site, running only the scripts whose inputs have changed."""

import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path
from tempfile import TemporaryDirectory

from kmviz.errors import note, whole_number
from kmviz.export.files import PathLike
from kmviz.export.progress import progress
from kmviz.gallery.entry import PAGE, REPORT, Entry, media_files
from kmviz.gallery.inputs import kmviz_fingerprint, unchanged
from kmviz.gallery.output import Output
from kmviz.gallery.pages import STYLE, site_pages
from kmviz.gallery.scripts import describe, entry_name, find_scripts

_INTRODUCTION = "_index.py"
_WORKER_ENVIRONMENT = {
    "MPLBACKEND": "agg",  # a stray `plt.show()` must not wait for a click
    "OMP_NUM_THREADS": "1",  # the cores are shared out by script
    "PYTHONHASHSEED": "0",  # sets keep their order from one build to the next
    "PYTHONIOENCODING": "utf-8",
}


def build_gallery(
    folder: PathLike, out: PathLike, *, force: bool = False, jobs: int | None = None
) -> list[str]:
    """Build the scripts in `folder` into a site in `out`, and return a line for each that failed.

    `force` runs unchanged scripts too. `jobs` is how many run at once; by default, one for each
    core. A script that fails keeps the pictures and page of its last good build.
    """
    jobs = _cores() if jobs is None else whole_number("jobs", jobs, least=1)
    folder = Path(folder).expanduser()
    failures: dict[Path, str] = {}
    scripts: dict[str, Path] = {}
    for script in find_scripts(folder):
        first = scripts.setdefault(entry_name(script), script)
        if first != script:
            failures[script] = f"1: It would get the same page as {first.name}; rename one."

    output = Output(out)
    files = {f"{name}/{file}" for name in scripts for file in (PAGE, *media_files(name))}
    files |= {PAGE, STYLE}
    output.check_free(sorted(files))
    version = kmviz_fingerprint()
    stale = [each for each in scripts.values() if force or not _is_fresh(each, output, version)]
    try:
        failures |= _run_all(stale, output, jobs)
        output.entries = {
            name: output.entries[name]
            for name in scripts
            if name in output.entries and output.is_intact(name)
        }
        entries = list(output.entries.values())
        for file, text in site_pages(entries, *describe(folder / _INTRODUCTION), output.root):
            output.write(file, text)
        gone = scripts.keys() - output.entries.keys()
        output.keep_only({file for file in files if file.partition("/")[0] not in gone})
    finally:
        output.save()
    return [f"{script}:{failure}" for script, failure in sorted(failures.items())]


def _cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _is_fresh(script: Path, output: Output, version: str) -> bool:
    entry = output.entries.get(entry_name(script))
    return (
        entry is not None
        and (entry.script, entry.kmviz) == (script.name, version)
        and unchanged(entry.inputs, script.parent)
        and output.is_intact(entry.name)
    )


def _run_all(scripts: list[Path], output: Output, jobs: int) -> dict[Path, str]:
    """Add each script's entry to `output` as it finishes, and return the failures."""
    failures = {}
    with TemporaryDirectory(prefix=".kmviz-", dir=output.root) as work:
        pool = ThreadPoolExecutor(jobs)
        try:
            runs = {pool.submit(_run, each, Path(work, entry_name(each))): each for each in scripts}
            for run in progress(as_completed(runs), len(runs), "Gallery", "entry"):
                result, said = run.result()
                for line in said.replace(work + os.sep, "").splitlines():
                    note(f"{runs[run].name}: {line}")
                if isinstance(result, Entry):
                    output.add_entry(result, Path(work, result.name))
                else:
                    failures[runs[run]] = result
        finally:
            pool.shutdown(cancel_futures=True)
    return failures


def _run(script: Path, drafts: Path) -> tuple[Entry | str, str]:
    """The script's entry or `LINE: cause`, and what it wrote to standard error."""
    drafts.mkdir()
    worker = subprocess.run(
        [
            sys.executable,
            "-P",
            "-m",
            "kmviz.gallery.worker",
            script.parent.resolve() / script.name,
            drafts,
        ],
        env=os.environ | _WORKER_ENVIRONMENT,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        errors="replace",
    )
    if not (drafts / REPORT).exists():
        cause = f"Python stopped with status {worker.returncode}; run the script alone to see why."
        return f"1: {cause}", worker.stderr
    report = json.loads((drafts / REPORT).read_bytes())
    return report.get("failure") or Entry(**report), worker.stderr
