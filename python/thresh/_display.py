"""How results show themselves in a terminal and in a notebook."""

from __future__ import annotations

import os
from dataclasses import dataclass, field
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd

_ROWS = 5


class Result:
    """Shows its facts and warnings, and in a notebook the first rows of its findings."""

    warnings: tuple[str, ...] = ()

    def _facts(self) -> dict[str, object]:
        raise NotImplementedError

    def _findings(self) -> pd.DataFrame | None:
        return None

    def __repr__(self) -> str:
        facts = ", ".join(f"{name}={value}" for name, value in self._facts().items())
        return f"{type(self).__name__}({facts})"

    def _repr_html_(self) -> str:
        rows = "".join(
            f"<tr><th>{name}</th><td>{escape(str(value))}</td></tr>"
            for name, value in self._facts().items()
        )
        doubts = "".join(f"<p><b>Warning:</b> {escape(text)}</p>" for text in self.warnings)
        findings = self._findings()
        table = "" if findings is None or findings.empty else findings.head(_ROWS).to_html()
        return f"<div><b>{type(self).__name__}</b>{doubts}<table>{rows}</table>{table}</div>"


@dataclass(frozen=True)
class Report:
    """The page that the command writes as `report.html`. A notebook shows it in a frame."""

    html: str = field(repr=False)

    def save(self, path: str | os.PathLike[str]) -> None:
        Path(path).write_text(self.html, encoding="utf-8")

    def _repr_html_(self) -> str:
        return (
            '<iframe sandbox="allow-scripts allow-downloads" title="Thresh report" '
            f'style="width:100%;height:48em;border:0" srcdoc="{escape(self.html)}"></iframe>'
        )
