"""A fast draughts and checkers engine, with rules and PDN for 19 games.

>>> game = Game("english")
>>> game.play("11-15")
>>> Engine().search(game, depth=8).best in game.legal_moves()
True
"""

from ._native import (
    VARIANTS,
    Answer,
    Book,
    BookMove,
    Engine,
    Game,
    Line,
    Move,
    Node,
    Player,
    Record,
    Review,
    ReviewedMove,
    Solution,
    __version__,
    find,
    read_pdn,
    read_records,
)
from ._selfplay import read_selfplay

__all__ = [
    "VARIANTS",
    "Answer",
    "Book",
    "BookMove",
    "Engine",
    "Game",
    "Line",
    "Move",
    "Node",
    "Player",
    "Record",
    "Review",
    "ReviewedMove",
    "Solution",
    "__version__",
    "find",
    "read_pdn",
    "read_records",
    "read_selfplay",
]
