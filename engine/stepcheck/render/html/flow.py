"""A formula that a browser can break into lines, which it does not do within one `<math>`."""

from __future__ import annotations

from stepcheck.render.html.mathml import Converter
from stepcheck.render.latex.breaks import Piece, pieces_of, unmarked
from stepcheck.render.latex.measure import width

_UNBROKEN = 11.0  # ems, which fit any screen


def flowing(marked: str, display: bool) -> str:
    """Nested inline blocks, so that a line breaks at the weakest sign that will do."""
    converter = Converter()

    def block(pieces: list[Piece]) -> str:
        text = "".join(piece.text for piece in pieces)
        if len(pieces) < 2 or width(text, display) < _UNBROKEN:
            style = ' displaystyle="true"' * display
            return f"<math{style}>{converter.piece(text)}</math>"
        cheapest = min(piece.cost for piece in pieces[1:])
        starts = [place for place, piece in enumerate(pieces) if not place or piece.cost == cheapest]
        runs = [pieces[start:end] for start, end in zip(starts, [*starts[1:], len(pieces)], strict=True)]
        return "".join(f'<span class="run">{block(run)}</span>' for run in runs)

    return block(pieces_of(marked.lstrip())) if unmarked(marked).strip() else ""
