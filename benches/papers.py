"""Receipts as files: a PDF with text, a scanned PDF or a photograph."""

import random
from pathlib import Path

from PIL import Image, ImageDraw, ImageFilter, ImageFont
from reportlab.pdfbase import pdfmetrics, ttfonts
from reportlab.pdfgen.canvas import Canvas

LATIN_FONT = "/usr/share/fonts/truetype/dejavu/DejaVuSansMono.ttf"
CHINESE_FONT = "/usr/share/fonts/truetype/wqy/wqy-microhei.ttc"
LINES_ON_A_PAGE = 60


def font_for(text: str) -> str:
    return CHINESE_FONT if any("\u4e00" <= letter <= "\u9fff" for letter in text) else LATIN_FONT


def write_pdf(text: str, path: Path) -> None:
    font = font_for(text)
    if font not in pdfmetrics.getRegisteredFontNames():
        pdfmetrics.registerFont(ttfonts.TTFont(font, font))
    canvas, lines = Canvas(str(path)), text.splitlines()
    for start in range(0, len(lines), LINES_ON_A_PAGE):
        canvas.setFont(font, 9)
        for number, line in enumerate(lines[start : start + LINES_ON_A_PAGE]):
            canvas.drawString(40, 800 - 12.5 * number, line)
        canvas.showPage()
    canvas.save()


def write_picture(text: str, path: Path, chance: random.Random) -> None:
    """Grey, a little askew, blurred and speckled. It is a scan or a photograph, as `path` ends."""
    font = ImageFont.truetype(font_for(text), 26)
    _, _, width, height = ImageDraw.Draw(Image.new("L", (1, 1))).multiline_textbbox((0, 0), text, font, spacing=10)
    paper = chance.randint(215, 250)
    picture = Image.new("L", (int(width) + 160, int(height) + 160), paper)
    pen = ImageDraw.Draw(picture)
    pen.multiline_text((80, 80), text, chance.randint(10, 60), font, spacing=10)
    for _ in range(150):
        pen.point((chance.randrange(picture.width), chance.randrange(picture.height)), 120)
    picture = picture.rotate(chance.uniform(-1.2, 1.2), Image.Resampling.BICUBIC, fillcolor=paper)
    picture.filter(ImageFilter.GaussianBlur(0.6)).save(path, resolution=200, quality=70)
