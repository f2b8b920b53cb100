import io
import itertools

import pytest

from kmviz.export import progress


@pytest.mark.parametrize(
    ("terminal", "seconds_each", "shown"), [(True, 0.5, True), (True, 0, False), (False, 9, False)]
)
def test_a_bar_shows_for_long_work_on_a_terminal(monkeypatch, terminal, seconds_each, shown):
    screen = io.StringIO()
    screen.isatty = lambda: terminal
    monkeypatch.setattr("sys.stderr", screen)
    monkeypatch.setattr(progress, "monotonic", itertools.count(0, seconds_each).__next__)
    assert list(progress.progress(range(5), 5, "GIF")) == [0, 1, 2, 3, 4]
    assert ("2/5" in screen.getvalue()) if shown else not screen.getvalue()
