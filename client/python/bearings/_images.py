"""From arrays of pixels to small grey JPEGs."""

import io
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from PIL import Image

ChannelOrder = Literal["bgr", "rgb"]

_SMALLEST_SIDE = 16  # The server's.
# As in the C++ library. The bits are for each pixel that the server asks for.
_QUALITIES, _BITS_PER_PIXEL = (80, 70, 60, 50, 40), 1.9


def check_pixels(pixels: NDArray[np.uint8]) -> None:
    if not isinstance(pixels, np.ndarray):
        raise TypeError(
            f"an image is a NumPy array or a JPEG or PNG file's bytes, not {type(pixels).__name__}"
        )
    shaped = pixels.ndim == 2 or (pixels.ndim == 3 and pixels.shape[2] in (1, 3, 4))
    if pixels.dtype != np.uint8 or not shaped or min(pixels.shape[:2]) < _SMALLEST_SIDE:
        raise ValueError(
            f"the image is {pixels.dtype} of shape {pixels.shape}, but must be uint8 of shape "
            f"(height, width) or (height, width, 1, 3 or 4), with {_SMALLEST_SIDE} pixels a side or more"
        )


def shrink(pixels: NDArray[np.uint8], order: ChannelOrder, at_least: tuple[int, int]) -> NDArray[np.uint8]:
    """Grey, by the largest whole factor that divides both sides and leaves `at_least` (width, height)."""
    height, width = pixels.shape[:2]
    most = min(width // max(at_least[0], _SMALLEST_SIDE), height // max(at_least[1], _SMALLEST_SIDE))
    factor = max((f for f in range(1, most + 1) if width % f == 0 and height % f == 0), default=1)
    # Adding whole rows first runs as vector code whatever the layout, and leaves little for the rest.
    bands = pixels.reshape(height // factor, factor, -1)
    rows = bands.sum(axis=1, dtype=np.uint16 if factor <= 256 else np.uint32).astype(np.float32)
    channels = pixels.size // (width * height)
    weights = [1.0] if channels == 1 else [0.299, 0.587, 0.114][:: -1 if order == "bgr" else 1]
    block = np.tile(np.array(weights + [0.0] * (channels == 4), np.float32), factor) / factor**2
    grey = np.einsum("yxk,k->yx", rows.reshape(height // factor, width // factor, -1), block) + 0.5
    return np.asarray(grey, np.uint8)


def encode(grey: NDArray[np.uint8], quality: int) -> bytes:
    file = io.BytesIO()
    Image.fromarray(grey).save(file, "JPEG", quality=quality)
    return file.getvalue()


def compress_frame(pixels: NDArray[np.uint8], order: ChannelOrder, frame_size: tuple[int, int]) -> bytes:
    """For a server that asks for `frame_size`. Quality gives way until the frame is within its share."""
    grey = shrink(pixels, order, frame_size)
    for quality in _QUALITIES:
        jpeg = encode(grey, quality)
        if 8 * len(jpeg) <= _BITS_PER_PIXEL * frame_size[0] * frame_size[1]:
            break
    return jpeg
