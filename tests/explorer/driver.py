"""Works an explorer named `explorer` in a real notebook, for the tests and the benchmark."""

from contextlib import contextmanager

from tests.player import screen


class Driver:
    def __init__(self, notebook, call):
        self.notebook, self.page = notebook, notebook.page
        notebook.run(f"import kmviz\nexplorer = {call}\nexplorer")
        self.root = self.page.locator(".kmviz-explorer")
        self.canvas = self.root.locator("canvas")
        self.k_slider = self.root.locator(".kmviz-form .noUi-handle")
        self.wait_until_loaded()

    def wait_until_loaded(self):
        """Wait for the whole reel, and for the exact picture of the step that Python is on."""
        reel, step = self.notebook.value("explorer.player.picture.reel['id'], explorer.step")
        screen.wait_for(self.canvas, reel=reel, loading="false", step=step, showing="still")

    @contextmanager
    def changing(self):
        """Wait afterwards until a new run is fully on screen."""
        reel = self.notebook.value("explorer.player.picture.reel['id']")
        yield
        self.notebook.wait_for(f"explorer.player.picture.reel['id'] > {reel}")
        self.wait_until_loaded()

    def on_page(self, values):
        """The place on the page of a point in the data's units, given as Python."""
        view = "explorer.scene.stage.viewports(explorer.scene[explorer.step].shot())[0]"
        x, y = self.notebook.value(f"{view}.to_pixels({values}).tolist()")
        box = self.canvas.bounding_box()
        zoom = box["width"] / self.canvas.evaluate("canvas => canvas.width")
        return box["x"] + x * zoom, box["y"] + y * zoom

    def take_center(self, cluster):
        self.page.mouse.move(*self.on_page(f"explorer.history.centers[{cluster}]"))
        self.page.mouse.down()
