import io
import sys

import numpy as np
import pandas as pd
import pytest

from kmviz.data.selection import select_features
from kmviz.data.tables import read_table
from kmviz.errors import KmvizError


@pytest.fixture
def save(tmp_path):
    def save(content):
        path = tmp_path / "table.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@pytest.mark.parametrize("seed", range(100))
def test_random_tables_read_back(seed, save):
    rng = np.random.default_rng(seed)

    def pick(*options):
        return options[rng.integers(len(options))]

    values = rng.normal(0, pick(5, 5000), (pick(4, 30, 200), pick(2, 3, 6))).round(2)
    sep, comma, named = pick(",", ";", "\t", "|", " ", "   "), pick(True, False), pick(True, False)
    dress = pick("{:.2f}", "{:,.2f}", "€{:.2f}", "{:.2f}%")
    marks = str.maketrans(".,", ",.") if comma else {}
    rows = [[dress.format(value).translate(marks) for value in row] for row in values]
    names = [f"größe_{j}" if named else f"x{j}" for j in range(values.shape[1])]
    end = pick("", sep)
    lines = [
        sep.join(f'"{cell}"' if sep in cell else cell for cell in row) + end
        for row in [names] * named + rows
    ]
    lines.insert(3, pick("", sep * (len(names) - 1), "# checked"))
    lines = pick([], ["Results of the second field survey by site", ""], ["# exported"]) + lines
    text = pick("\n", "\r\n", "\r").join(lines)
    table = read_table(save(text.encode(pick("utf-8", "utf-8-sig", "utf-16", "cp1252"))))
    assert list(table) == names
    np.testing.assert_allclose(table.to_numpy(dtype=float), values)


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("x\n1,5\n2,5\n", {}, {"x": [1.5, 2.5]}),
        ("a;b\n3.750;1,5\n4.100;2,5\n", {}, {"a": [3750, 4100], "b": [1.5, 2.5]}),
        ("a;b\n1,234;1\n2,345;2\n", {"decimal": ","}, {"a": [1.234, 2.345], "b": [1, 2]}),
        ("# a b\n1 2\n3 4\n", {}, {"a": [1, 3], "b": [2, 4]}),
        ("a,b\nmm,g\n1,2\n3,4\nTotal,6\n", {}, {"a": [1, 3], "b": [2, 4]}),
        ("2019,2020\n1,2\n3,4\n", {}, {"2019": [1, 3], "2020": [2, 4]}),
        ("a b   c d\n1     2\n3     4\n", {}, {"a b": [1, 3], "c d": [2, 4]}),
        ("t\n7\t8\n1\t2\n", {"header": "2", "sep": "tab"}, {"7": [1], "8": [2]}),
        ("a,b\n1,gone\n-9,2\n", {"missing": ["gone", "-9"]}, {"a": [1, None], "b": [None, 2]}),
    ],
)
def test_reads(text, options, expected, save):
    table = read_table(save(text), **options)
    pd.testing.assert_frame_equal(table.astype(float), pd.DataFrame(expected, dtype=float))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        ("a,b\n", "no rows"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not a text table"),
        (b"PK\x03\x04broken", "damaged"),
        ("a;b\n1,234;1\n2,345;2\n", "--decimal"),
        ("1,234\n2,345\n", "--sep"),
        ("a,b\n1,2\n3,4,5\n6,7\n", "Row 3"),
        ("a b c\n1 2 3\n4 5\n6 7 8\n", "Row 3"),
        ("a,b\n1,2\n3,oops\n5,6\n", "'oops' in data row 2"),
        ("a,b\n1,2\n3,inf\n5,6\n", "inf in data row 2"),
        ('a,b,c\n1,2,"x\n3,4,y\n5,6,z\n', "quotation mark"),
    ],
)
def test_refuses(content, cause, save):
    with pytest.raises(KmvizError, match=cause):
        select_features(save(content))


def test_refuses_folders_and_large_files(save, tmp_path, monkeypatch):
    monkeypatch.setattr("kmviz.data.files.MAX_FILE_BYTES", 5)
    for path, cause in [(tmp_path, "folder"), (save("a,b\n1,2\n"), "limit"), ("irs", "'iris'")]:
        with pytest.raises(KmvizError, match=cause):
            read_table(path)


def test_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"a,b\n1,2\n")))
    assert read_table("-").to_dict("list") == {"a": [1], "b": [2]}


@pytest.mark.filterwarnings("ignore:The default load_merged_cells")
@pytest.mark.parametrize("suffix", ["xlsx", "ods"])
def test_workbooks(suffix, tmp_path):
    path = tmp_path / f"book.{suffix}"
    table = pd.DataFrame({"a": [1.234, None, 3.5], "b": [4.0, 5.0, 6.0]})
    with pd.ExcelWriter(path) as book:
        table.to_excel(book, sheet_name="May", index=False, startrow=2, startcol=1)
        table.to_excel(book, sheet_name="June", index=False)
    pd.testing.assert_frame_equal(read_table(path, sheet="may"), table)
    with pytest.raises(KmvizError, match="--sheet"):
        read_table(path)


@pytest.mark.parametrize(
    ("name", "shape", "features"),
    [
        ("penguins_raw.csv", (344, 17), [9, 10, 11, 12, 14, 15]),
        ("iris.data", (150, 5), range(4)),
        ("seeds_dataset.txt", (210, 8), range(7)),
        ("AirQualityUCI.csv", (9357, 15), range(2, 15)),
        ("Mall_Customers.csv", (200, 5), [2, 3, 4]),
        ("ruspini.csv", (75, 3), [1, 2]),
        ("USArrests.csv", (50, 5), [1, 2, 3, 4]),
        ("s1.txt", (5000, 2), [0, 1]),
    ],
)
def test_public_tables(name, shape, features, shared_data):
    table = read_table(shared_data / name, missing="none")
    chosen = select_features(table)
    assert table.shape == shape
    assert chosen.columns == tuple(table.columns[list(features)])
    assert chosen.source == (shared_data / name).resolve()


def test_utf8_minus_signs_survive(save):
    text = "Species,Delta\n" + "Adelie Penguin (Pygoscelis adeliae),−25.29856\n" * 27
    assert read_table(save(text))["Delta"].tolist() == [-25.29856] * 27


def test_a_lone_header_with_a_number_in_it_is_no_data(save):
    with pytest.raises(KmvizError, match="no rows"):
        read_table(save("Species,Body Mass (g),Delta 13 C (o/oo)\n"))
