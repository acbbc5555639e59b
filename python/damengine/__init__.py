"""A fast draughts and checkers engine, with rules and PDN for 14 games.

>>> game = Game("english")
>>> game.play("11-15")
>>> Engine().search(game, depth=8).best in game.legal_moves()
True
"""

from ._native import (
    VARIANTS,
    Answer,
    Engine,
    Game,
    Line,
    Node,
    Player,
    Record,
    Review,
    ReviewedMove,
    Solution,
    __version__,
    read_pdn,
    read_records,
)

__all__ = [
    "VARIANTS",
    "Answer",
    "Engine",
    "Game",
    "Line",
    "Node",
    "Player",
    "Record",
    "Review",
    "ReviewedMove",
    "Solution",
    "__version__",
    "read_pdn",
    "read_records",
]
