import json
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from kmviz.gallery.inputs import unchanged

WATCH = """
import json, runpy
from pathlib import Path
from kmviz.gallery.inputs import watch_reads
with watch_reads(Path.cwd() / "script.py", Path.cwd() / "site") as read:
    runpy.run_path("script.py")
print(json.dumps(read))
"""


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "gallery"
    (folder / "data").mkdir(parents=True)
    for name in ("data/a.csv", "../outside.csv", "helper.py"):
        (folder / name).write_text("1\n2\n")
    with closing(sqlite3.connect(folder / "a.db")) as database:
        database.execute("create table t (x)")
    return folder


def watch(folder, code):
    (folder / "script.py").write_text(code)
    run = subprocess.run([sys.executable, "-c", WATCH], cwd=folder, capture_output=True, check=True)
    return json.loads(run.stdout)


@pytest.mark.parametrize(
    ("code", "changed"),
    [
        ("", "script.py"),
        ("open('data/a.csv').read()", "data/a.csv"),
        ("import os; os.chdir('data'); os.open(b'a.csv', os.O_RDONLY)", "data/a.csv"),
        ("import numpy; numpy.fromfile('../outside.csv')", "../outside.csv"),
        ("import sqlite3; sqlite3.connect('a.db')", "a.db"),
        ("import glob; glob.glob('data/*.csv')", "data/new.csv"),
        ("try: open('optional.csv')\nexcept OSError: pass", "optional.csv"),
        ("import polars; polars.scan_csv('data/' + 'a.csv').collect()", "data/a.csv"),
        ("import polars; polars.scan_csv('../outside.csv').collect()", "../outside.csv"),
        ("import os; os.system('sort data/a.csv > sorted.txt')", "data/a.csv"),
    ],
)
def test_a_change_to_anything_read_is_seen(folder, code, changed):
    read = watch(folder, code)
    (folder / "another_script.py").write_text("")
    assert unchanged(read, folder)
    (folder / changed).write_text("3\n4\n")
    assert not unchanged(read, folder)


def test_a_helper_counts_even_when_its_bytecode_is_cached(folder):
    for _ in range(2):
        assert watch(folder, "import helper, fractions").keys() == {"script.py", "helper.py"}
