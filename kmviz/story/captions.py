"""The user's own words in place of kmviz's."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from kmviz.errors import KmvizError
from kmviz.story.beats import Beat
from kmviz.story.words import RINGED

Wording = str | tuple[str, str]  # a caption, or a title and a caption


def reworded(
    beats: Sequence[Beat], given: Mapping[int | str, Wording] | Sequence[Wording], rings: bool
) -> tuple[Beat, ...]:
    """Beats under the words given for their position or, failing that, their kind."""
    if not isinstance(given, Mapping) and len(given) != len(beats):
        raise KmvizError(
            f"captions has {len(given)} entries for {len(beats)} beats. Give one for each beat, "
            "or a dict by beat number or kind."
        )
    captions: Mapping[Any, Wording] = (
        given if isinstance(given, Mapping) else dict(enumerate(given))
    )
    for key in captions:
        if isinstance(key, int) and not -len(beats) <= key < len(beats):
            raise KmvizError(
                f"captions names beat {key}, but the beats are numbered 0 to {len(beats) - 1}."
            )

    def reword(beat: Beat, position: int) -> Beat:
        own = captions.get(position, captions.get(position - len(beats)))
        hurried = beat.hurried
        if hurried:
            # With no words for the fast-forward itself, the beat's own keep it in one language.
            steady = captions.get(hurried.kind, captions.get(beat.kind) if own is None else own)
            hurried = _under(hurried, steady, rings)
        wording = captions.get(beat.kind) if own is None else own
        return replace(_under(beat, wording, rings), hurried=hurried)

    return tuple(reword(beat, position) for position, beat in enumerate(beats))


def _under(beat: Beat, wording: Wording | None, rings: bool) -> Beat:
    if wording is None:
        return beat if rings else replace(beat, caption=beat.caption.replace(RINGED, ""))

    def filled(text: str) -> str:
        return re.sub(r"\{(\w+)\}", lambda field: beat.facts.get(field[1], field[0]), text)

    if isinstance(wording, str):
        caption = filled(wording)
        return replace(beat, caption=caption, summary=(beat.summary[0], caption))
    title, caption = map(filled, wording)
    return replace(beat, title=title, caption=caption, summary=(title, caption))
