"""The only code that relies on undocumented parts of matplotlib: the content stream of its PDF renderer."""

import unicodedata
from typing import Any

from matplotlib.backends.backend_pdf import PdfFile
from matplotlib.text import Text


class SearchableText(Text):
    """Text that can be found in a PDF, and copied from it, as it was typed.

    matplotlib maps each glyph of a cluster to the whole cluster, so Devanagari or Thai would be read with
    its syllables repeated. PDF's ActualText overrules that. Readers would reverse it in right-to-left text.
    """

    def draw(self, renderer: Any) -> None:
        file, text = getattr(renderer, "file", None), self.get_text()
        has_clusters = any(unicodedata.category(each).startswith("M") or each == "ำ" for each in text)
        is_right_to_left = any(unicodedata.bidirectional(each) in ("R", "AL") for each in text)
        if not isinstance(file, PdfFile) or not has_clusters or is_right_to_left:
            super().draw(renderer)
            return
        file.write(f"/Span <</ActualText <feff{text.encode('utf-16-be').hex()}> >> BDC\n".encode())
        super().draw(renderer)
        file.write(b"EMC\n")
