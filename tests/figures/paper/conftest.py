import shutil

import pytest


@pytest.fixture(autouse=True)
def poppler_utils(unavailable):
    if not shutil.which("pdftotext"):
        unavailable("needs poppler-utils")
