"""Reading figures back with other programs than the one that wrote them."""

import io
import subprocess
from xml.etree import ElementTree

import numpy as np
from PIL import Image


def poppler(program, pdf, *options, output=()):
    """A complaint about the file fails the test."""
    done = subprocess.run([program, *options, "-", *output], input=pdf, capture_output=True, check=True)
    assert done.stderr == b""
    return done.stdout


def pdf_text(pdf):
    return poppler("pdftotext", pdf, "-raw", output="-").decode()


def pdf_words(pdf):
    """Each word with its left, top, right and bottom, in points."""
    page = ElementTree.fromstring(poppler("pdftotext", pdf, "-bbox", output="-"))
    edges = ("xMin", "yMin", "xMax", "yMax")
    return [(word.text, *(float(word.get(edge)) for edge in edges)) for word in page.iterfind(".//{*}word")]


def pdf_pixels(pdf, dpi=150):
    return pixels(poppler("pdftoppm", pdf, "-png", "-r", str(dpi)))


def pdf_bitmaps(pdf):
    return len(poppler("pdfimages", pdf, "-list").splitlines()[2:])


def pixels(png):
    return np.array(Image.open(io.BytesIO(png)).convert("RGB")).astype(int)


def svg_texts(svg):
    return [text.text for text in ElementTree.fromstring(svg).iterfind(".//{*}text")]


def where(image, colour):
    """The rows and columns of the pixels of about this colour."""
    return np.nonzero(np.abs(image - list(bytes.fromhex(colour[1:]))).max(axis=2) <= 6)
