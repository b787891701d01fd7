"""Why a text gets its answer."""

from dataclasses import dataclass, field
from html import escape
from itertools import groupby
from typing import Any, NamedTuple


class Phrase(NamedTuple):
    """Some text, what it adds to the score, and the field that it is in, or ""."""

    text: str
    value: float
    field: str = ""
    kind: str = ""
    """It is "encoder" or "support vector" where the text names one, and "" for words."""


@dataclass(frozen=True, repr=False)
class Explanation:
    """What counts for and against an answer. It prints as `doccls explain` does, and in a notebook as marked text."""

    label: Any
    """The class that is explained. It is None for a regression, and where there is a reason."""
    confidence: float
    score: float
    """The bias plus the contributions. For a regression it is the value."""
    bias: float
    reason: str | None
    supporting: list[Phrase]
    """The strongest phrases for the score."""
    opposing: list[Phrase]
    contributions: list[Phrase]
    """Every n-gram or support vector."""
    _printed: str = field(compare=False)
    _stretches: list[Phrase] = field(compare=False)

    def __repr__(self) -> str:
        return self._printed

    def _repr_html_(self) -> str:
        facts, _, _ = self._printed.partition("\n\n")
        html = ["<pre>" + escape(facts.partition("\n")[2]) + "</pre>"]
        heaviest = max((abs(stretch.value) for stretch in self._stretches), default=0)
        for name, stretches in groupby(self._stretches, lambda stretch: stretch.field):
            heading = f"<b>{escape(name)}:</b> " if name else ""
            marked = "".join(_mark(stretch, heaviest) for stretch in stretches)
            html.append(f'<p style="white-space:pre-wrap">{heading}{marked}</p>')
        for side, phrases in (("For", self.supporting), ("Against", self.opposing)):
            if phrases:
                listed = ", ".join(escape(f"{p.kind} {p.text} ({p.value:+.3g})".lstrip()) for p in phrases)
                html.append(f"<p><b>{side}:</b> {listed}</p>")
        # The classes keep a notebook from typesetting what lies between two dollar signs.
        return '<div class="tex2jax_ignore mathjax_ignore">' + "".join(html) + "</div>"


def _mark(stretch: Phrase, heaviest: float) -> str:
    if stretch.value == 0:
        return escape(stretch.text)
    # The two sides differ in more than hue.
    colour, line = ("0,160,70", "none") if stretch.value > 0 else ("220,40,40", "underline")
    opacity = 0.15 + 0.4 * abs(stretch.value) / heaviest
    style = f"background:rgba({colour},{opacity:.2f});color:inherit;text-decoration:{line}"
    return f'<mark style="{style}" title="{stretch.value:+.3g}">{escape(stretch.text)}</mark>'
