from base64 import b64decode
from io import BytesIO

import ipywidgets
import numpy as np
import pytest
from IPython.core.formatters import DisplayFormatter
from PIL import Image

from kmviz import KmvizError
from kmviz.player.widget import deck_widget
from tests.player.decks import deck, picture


def test_step_follows_the_slider_both_ways_and_can_be_observed():
    player = deck_widget(deck())
    seen = []
    player.observe(lambda change: seen.append(change.new), "step")
    player.slider.value = 3
    player.step = -1
    assert seen == [3, 7]
    assert player.slider.value == 7


def test_a_step_that_does_not_exist_is_refused():
    player = deck_widget(deck())
    with pytest.raises(KmvizError, match="from -8 to 7"):
        player.step = 8
    assert player.step == 0


def test_the_output_holds_the_widget_and_a_png_of_the_last_beat():
    player = deck_widget(deck())
    bundle, _ = DisplayFormatter().format(player)
    assert bundle["application/vnd.jupyter.widget-view+json"]["model_id"] == player.model_id
    png = Image.open(BytesIO(b64decode(bundle["image/png"])))
    assert np.array_equal(png.convert("RGBA"), picture(7))


def test_it_links_to_other_widgets():
    player, number = deck_widget(deck()), ipywidgets.IntText()
    ipywidgets.link((number, "value"), (player, "step"))
    number.value = 4
    assert player.slider.value == 4


def test_closing_it_closes_its_picture():
    player = deck_widget(deck())
    player.close()
    assert player.picture.comm is None
