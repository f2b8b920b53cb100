import re
from dataclasses import replace
from io import BytesIO
from zipfile import ZipFile

import matplotlib as mpl
import numpy as np
import pytest
from PIL import Image
from pptx import Presentation
from pypdf import PdfReader

from kmviz import KmvizError
from kmviz.export.gif import gif_bytes
from kmviz.export.pdf import write_pdf
from kmviz.export.pptx import write_pptx
from kmviz.export.stills import png_bytes, write_figure, write_numbered
from tests.export.synthetic import blank, deck, film

CAPTIONS = ["cost_$_per_$", '<b>& "so"', "Größe"]


def test_a_pdf_has_a_page_of_real_text_for_each_slide(tmp_path):
    with mpl.rc_context({"savefig.bbox": "tight"}):
        write_pdf(deck(CAPTIONS), tmp_path / "a.pdf")
    pdf = PdfReader(tmp_path / "a.pdf")
    assert [page.extract_text().strip() for page in pdf.pages] == CAPTIONS
    assert {(page.mediabox.width, page.mediabox.height) for page in pdf.pages} == {(288, 144)}
    assert pdf.metadata.title == "A <b>run</b>"
    assert pdf.metadata.creation_date is None


@pytest.mark.parametrize("suffix", [".svg", ".PDF"])
def test_a_vector_file_is_the_same_on_any_day(tmp_path, monkeypatch, suffix):
    for day in (1, 2):
        monkeypatch.setenv("SOURCE_DATE_EPOCH", str(86_400 * day))
        write_figure(deck(["a"]).slides[0].figure(), tmp_path / f"{day}{suffix}")
    first, second = (path.read_bytes() for path in tmp_path.iterdir())
    assert first == second
    assert re.match(rb"%PDF" if suffix == ".PDF" else rb"(?s)<\?xml.*#102030", first)


@pytest.mark.parametrize("size", [(384, 216), (200, 200), (216, 384), (4096, 200)])
def test_a_pptx_has_a_slide_for_each_beat_and_then_the_animation(tmp_path, size):
    source, animation = deck([*CAPTIONS, "bell\a"], size), film([1, 1])
    write_pptx(source, animation, tmp_path / "a.pptx", loop=False)
    saved = Presentation(tmp_path / "a.pptx")
    assert saved.slide_width / saved.slide_height == pytest.approx(size[0] / size[1])
    assert saved.slide_width <= 56 * 914_400
    *beats, last = saved.slides
    for slide, beat, caption in zip(beats, source.slides, [*CAPTIONS, "bell "], strict=True):
        title, picture = slide.shapes
        assert title.text == beat.title
        assert title.left + title.width / 2 == pytest.approx(saved.slide_width / 2, abs=2)
        assert slide.notes_slide.notes_text_frame.text == caption
        assert picture.element.xpath(".//p:cNvPr/@descr") == [caption]
        assert (picture.width, picture.height) == (saved.slide_width, saved.slide_height)
        assert np.array_equal(Image.open(BytesIO(picture.image.blob)), beat.still()[..., :3])
    assert last.shapes[1].image.blob == gif_bytes(animation, loop=False)
    with ZipFile(tmp_path / "a.pptx") as parts:
        assert {part.date_time[0] for part in parts.infolist()} == {1980}


def test_a_png_loses_nothing():
    pixels = blank((31, 17))
    pixels[..., :3] = np.random.default_rng(0).integers(0, 256, (17, 31, 3))
    assert np.array_equal(Image.open(BytesIO(png_bytes(pixels))), pixels[..., :3])


@pytest.mark.parametrize(("count", "first"), [(3, "00"), (101, "000")])
def test_numbered_files_sort_in_the_order_of_the_slides(tmp_path, count, first):
    write_numbered(deck([""] * count, (8, 8)), tmp_path / "{week}" / "step-{}.png")
    paths = sorted((tmp_path / "{week}").iterdir())
    assert paths[0].name == f"step-{first}.png"
    assert [np.array(Image.open(path))[0, 0, 0] for path in paths] == list(range(count))


def test_numbered_files_all_appear_or_none_does(tmp_path):
    def interrupt():
        raise KeyboardInterrupt

    good = deck(["a", "b"])
    broken = replace(good, slides=[good.slides[0], replace(good.slides[1], figure=interrupt)])
    (tmp_path / "00.svg").write_text("old")
    with pytest.raises(KeyboardInterrupt):
        write_numbered(broken, tmp_path / "{}.svg")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
    write_numbered(good, tmp_path / "{}.svg")
    assert [path.read_bytes()[:5] for path in tmp_path.iterdir()] == [b"<?xml"] * 2


@pytest.mark.parametrize(("name", "cause"), [("a.png", "place for a number"), ("{}.jpg", "'.svg'")])
def test_a_bad_pattern_is_refused(tmp_path, name, cause):
    with pytest.raises(KmvizError, match=cause):
        write_numbered(deck(["a"]), tmp_path / name)
