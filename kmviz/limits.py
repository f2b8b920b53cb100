"""The largest input that kmviz takes. Anything past these is refused before the work starts."""

MAX_FILE_BYTES = 1_000_000_000
MAX_VALUES = 100_000_000
MAX_K = 256
MAX_DRAWN_K = 64
MAX_COMPARED = 12
MAX_SIDE_PIXELS = 4096
MAX_SECONDS = 600
MAX_FPS = 120
