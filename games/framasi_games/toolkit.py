"""What a game is written with. Users import the same names from `framasi`."""

from framasi_games.forms import Form
from framasi_games.games import game
from framasi_games.questions import Choice, Mix, Number, Text
from framasi_games.table import Table

__all__ = ["Choice", "Form", "Mix", "Number", "Table", "Text", "game"]
