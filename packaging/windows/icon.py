"""Draws the shortcut's icon, a cloud in the wind on a red seal: `icon.py FILE`."""

import sys

from PIL import Image, ImageDraw

RED, PAPER = "#a8322a", "#fdf8ee"


def icon() -> Image.Image:
    picture = Image.new("RGBA", (256, 256))
    pen = ImageDraw.Draw(picture)
    pen.rounded_rectangle((8, 8, 248, 248), 44, RED)
    for x, y, radius in ((76, 116, 32), (124, 94, 46), (178, 112, 36)):
        pen.circle((x, y), radius, PAPER)
    pen.rectangle((76, 112, 178, 148), PAPER)
    for left, top, right in ((44, 166, 176), (92, 198, 212)):
        pen.rounded_rectangle((left, top, right, top + 15), 8, PAPER)
    return picture


if __name__ == "__main__":
    icon().save(sys.argv[1], sizes=[(side, side) for side in (16, 32, 48, 256)])
