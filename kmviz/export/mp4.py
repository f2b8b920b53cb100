"""H.264 video at a constant frame rate, through the ffmpeg that imageio-ffmpeg ships."""

import struct
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from fractions import Fraction
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from kmviz.errors import KmvizError
from kmviz.export.files import PathLike, atomic
from kmviz.export.media import Film
from kmviz.export.progress import progress


def write_mp4(film: Film, path: PathLike) -> None:
    """Save `film` as an MP4. An odd side gains one pixel, which the format needs."""
    rate = Fraction(film.fps).limit_denominator(1001)
    frames = progress(film.frames(), len(film.ticks), "MP4")
    with atomic(path) as draft, _ffmpeg(_options(film, rate), draft) as pipe:
        pipe.write(
            struct.pack(
                "<4sHH4sHHIIQ",
                b"DKIF",
                0,
                32,
                b"RGBA",
                *film.size,
                rate.numerator,
                rate.denominator,
                0,
            )
        )
        tick = 0
        for frame, ticks in zip(frames, film.ticks, strict=True):
            pipe.write(struct.pack("<IQ", frame.pixels.nbytes, tick))
            pipe.write(frame.pixels.data)
            tick += ticks
        pipe.write(struct.pack("<IQ", frame.pixels.nbytes, tick))
        pipe.write(frame.pixels.data)


def _options(film: Film, rate: Fraction) -> list[str]:
    filters = [
        "pad=ceil(iw/2)*2:ceil(ih/2)*2:color=white",
        "scale=out_color_matrix=bt709:out_range=tv",
        "format=yuv420p",
        "setparams=colorspace=bt709:color_primaries=bt709:color_trc=bt709",
        f"fps={rate}",
    ]
    return [
        *("-f", "ivf", "-c:v", "rawvideo", "-i", "pipe:"),
        *("-vf", ",".join(filters), "-frames:v", str(sum(film.ticks))),
        *("-c:v", "libx264", "-preset", "superfast", "-crf", "18"),
        *("-movflags", "+faststart", "-f", "mp4"),
    ]


@contextmanager
def _ffmpeg(options: list[str], output: Path) -> Iterator[IO[bytes]]:
    """Run ffmpeg on what the block writes. It never outlives the block, nor fails unnoticed."""
    from imageio_ffmpeg import get_ffmpeg_exe

    command = [get_ffmpeg_exe(), "-loglevel", "error", "-y", *options, f"file:{output}"]
    with TemporaryFile() as log:
        process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=log, stderr=log)
        assert process.stdin
        try:
            with suppress(BrokenPipeError), process.stdin:
                yield process.stdin
            process.wait()
        finally:
            process.kill()
            process.wait()
        if process.returncode:
            log.seek(0)
            raise KmvizError(f"ffmpeg failed: {log.read().decode(errors='replace')}")
