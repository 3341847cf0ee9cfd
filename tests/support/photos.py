"""Real QR codes, as a phone's camera sees them."""

from io import BytesIO

import segno
from PIL import Image, ImageFilter


def photo_of(text=None, size=(1280, 960)):
    """A JPEG with the code askew and a little out of focus."""
    photo = Image.new("L", size, 110)
    if text:
        drawn = BytesIO()
        segno.make(text, micro=False).save(
            drawn, kind="png", scale=max(size) // 130, dark="#333", light="#ccc"
        )
        code = (
            Image.open(drawn).convert("L").rotate(17, Image.Resampling.BILINEAR, expand=True, fillcolor=110)
        )
        photo.paste(code.filter(ImageFilter.GaussianBlur(1.5)), (size[0] // 4, size[1] // 5))
    jpeg = BytesIO()
    photo.save(jpeg, "JPEG")
    return jpeg.getvalue()
