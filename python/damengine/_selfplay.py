"""Self-play games as NumPy arrays."""

from __future__ import annotations

from os import PathLike
from typing import TYPE_CHECKING, Any

from ._native import games_files, selfplay_columns

if TYPE_CHECKING:
    from numpy.typing import NDArray

# In the order of `selfplay_columns`.
TYPES = {
    "pieces": "int8",
    "turn": "int8",
    "move": "uint8",
    "score": "float32",
    "result": "int8",
    "game": "uint32",
}


def read_selfplay(path: str | PathLike[str], *more: str | PathLike[str]) -> dict[str, NDArray[Any]]:
    """The positions of `damengine selfplay`'s files or folders, with a row for each.

    `pieces` has a column for each square, from square 1 on: 1 is a white man, 2 a white king,
    and -1 and -2 are Black's. `turn` is 1 for White and -1 for Black. `move` has the squares from
    and to. `score` is in men and `result` is 1, 0 or -1, both for the side to move. `game` counts
    the games from 0.
    """
    # NumPy is imported here because nothing else in the package needs it.
    import numpy

    buffers = {name: bytearray() for name in TYPES}
    first_variant, squares, games = None, 0, 0
    for file in (file for given in (path, *more) for file in games_files(given)):
        variant, squares, columns, games = selfplay_columns(file, games)
        if variant != (first_variant := first_variant or variant):
            raise ValueError(f"{file} has games of {variant}, and the others of {first_variant}")
        for buffer, column in zip(buffers.values(), columns, strict=True):
            buffer.extend(column)
    arrays = {name: numpy.frombuffer(buffers[name], kind) for name, kind in TYPES.items()}
    arrays["pieces"] = arrays["pieces"].reshape(-1, squares)
    arrays["move"] = arrays["move"].reshape(-1, 2)
    return arrays
