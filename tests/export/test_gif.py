from io import BytesIO

import numpy as np
import pytest
from PIL import Image, ImageSequence

from kmviz.export.gif import gif_bytes, write_gif
from tests.export.synthetic import blank, film, film_of, pictures


def decode(data):
    frames = ImageSequence.Iterator(Image.open(BytesIO(data)))
    return zip(
        *((np.array(each.convert("RGB")), each.info["duration"]) for each in frames), strict=True
    )


def test_every_frame_comes_back_exactly(tmp_path):
    source = film([5, 1, 1, 20, *[1] * 60])
    write_gif(source, tmp_path / "a.gif")
    frames, delays = decode((tmp_path / "a.gif").read_bytes())
    assert np.array_equal(frames, pictures(source))
    assert list(delays) == [40 * ticks for ticks in source.ticks]
    assert (tmp_path / "a.gif").read_bytes() == gif_bytes(source)


def test_a_full_palette_survives_noise_and_then_a_small_change():
    random = np.random.default_rng(1)
    palette = random.integers(0, 256, (255, 3), dtype=np.uint8)
    noise = blank((301, 203))
    noise[..., :3] = palette[random.integers(0, 255, (203, 301))]
    dotted = noise.copy()
    dotted[-1, -1, :3] = palette[254]
    source = film_of([noise, dotted], palette)
    assert np.array_equal(next(decode(gif_bytes(source))), pictures(source))


@pytest.mark.parametrize("fps", [0.5, 7, 24, 29.97, 30, 50, 60, 120, 240])
@pytest.mark.parametrize("last", [1, 50])
def test_length_is_exact_and_no_delay_is_too_short(fps, last):
    source = film([*[1] * 20, 17, *[1] * 22, last], fps=fps)
    frames, delays = decode(gif_bytes(source))
    assert sum(delays) == pytest.approx(1000 * sum(source.ticks) / fps, abs=5)
    assert min(delays) >= 20
    originals = pictures(source)
    assert np.array_equal(frames[-1], originals[-1])
    assert all(any(np.array_equal(frame, each) for each in originals) for frame in frames)
    assert len(frames) == len(originals) or fps > 50


def test_a_hold_longer_than_one_delay_can_say_keeps_its_length():
    source = film([700, 1], fps=1)
    frames, delays = decode(gif_bytes(source))
    assert sum(delays) == 701_000
    assert np.array_equal(frames[-2], pictures(source)[0])


def test_frames_that_look_the_same_become_one():
    white, black = blank((9, 9)), blank((9, 9), (0, 0, 0))
    _, delays = decode(gif_bytes(film_of([white, white, white, black, black])))
    assert delays == (120, 80)


def test_it_loops_for_ever_or_has_no_loop_block():
    assert Image.open(BytesIO(gif_bytes(film([1, 1])))).info["loop"] == 0
    once = gif_bytes(film([1, 1]), loop=False)
    assert once.startswith(b"GIF89a")
    assert b"NETSCAPE" not in once
