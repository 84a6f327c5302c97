from collections.abc import Iterable, Mapping, Sequence
from typing import Any, final

import numpy as np
from numpy.typing import ArrayLike, NDArray

class Error(ValueError):
    """A game, a position or a request is at fault. A file's faults come with their lines."""

class IllegalAction(Error):
    """The rules do not allow this action here. The state is as it was."""

@final
class Game:
    """The rules of a game, with a value for each option."""

    @property
    def title(self) -> str: ...
    @property
    def players(self) -> list[str]: ...
    @property
    def options(self) -> dict[str, str]: ...
    @property
    def actions(self) -> list[str]:
        """The label of each move, by its number. Some may never be legal."""
    @property
    def throws(self) -> list[str]:
        """The label of each chance outcome. These are numbered apart from the moves."""
    def num_players(self) -> int: ...
    def num_distinct_actions(self) -> int: ...
    def max_chance_outcomes(self) -> int: ...
    def observation_tensor_shape(self) -> list[int]: ...
    def observation_parts(self) -> dict[str, tuple[int, tuple[int, ...]]]:
        """Where each named part of an observation begins, and its shape."""
    def new_initial_state(self, position: str | None = None) -> State:
        """The game after its set-up, or in a position as `State.position` gives it."""
    def state_from_record(self, record: str) -> State: ...
    def simulate(
        self,
        games: int = 10_000,
        *,
        first: int = 1,
        seed: int = 1,
        players: Sequence[str] | None = None,
        step_limit: int = 100_000,
        sample: int = 0,
        threads: int | None = None,
    ) -> dict[str, Any]:
        """Plays so many games from number `first` on, as `gabata simulate --json` does."""
    def add_up(self, results: Iterable[Mapping[str, Any]]) -> dict[str, Any]:
        """What one simulation of all these ranges of games would give."""

@final
class State:
    """A moment of a game, with its history."""

    def get_game(self) -> Game: ...
    def current_player(self) -> int: ...
    def is_chance_node(self) -> bool: ...
    def is_terminal(self) -> bool: ...
    def legal_actions(self) -> list[int]: ...
    def chance_outcomes(self) -> list[tuple[int, float]]: ...
    def apply_action(self, action: int) -> None: ...
    def returns(self) -> list[float]:
        """For each player 1, -1, or 0 for a draw and while the game goes on."""
    def scores(self) -> list[int] | None: ...
    def history(self) -> list[int]: ...
    def move_number(self) -> int: ...
    def action_to_string(self, action: int) -> str:
        """At a throw, the label of a chance outcome; otherwise that of a move."""
    def string_to_action(self, label: str) -> int: ...
    def observation_tensor(self, player: int | None = None) -> NDArray[np.float32]: ...
    def computer_action(
        self, level: str = "medium", *, seconds: float | None = None, seed: int = 0
    ) -> int:
        """The computer's move. A level is a fixed amount of work, the same on every machine."""
    def solve(
        self,
        *,
        seconds: float = 300.0,
        memory: int = ...,
        exact: bool = False,
        threads: int | None = None,
    ) -> dict[str, Any]:
        """`outcome` and `margin`, or `win_probability`, for player 0; `best`; and `exact`."""
    def position(self) -> str: ...
    def record(self) -> str:
        """The game so far, as the command's `save` writes it."""
    def clone(self) -> State: ...

@final
class Seen:
    """Arrays with a row for each game of a batch."""

    @property
    def observation(self) -> NDArray[np.float32]: ...
    @property
    def legal_mask(self) -> NDArray[np.bool_]: ...
    @property
    def player(self) -> NDArray[np.int32]: ...
    @property
    def rewards(self) -> NDArray[np.float32]:
        """For each player, the result of the game that has just ended."""
    @property
    def done(self) -> NDArray[np.bool_]:
        """Whether the step ended a game or cut it off, so that the row shows a new one."""
    @property
    def truncated(self) -> NDArray[np.bool_]: ...

@final
class Batch:
    """Many games at once. It throws for itself, and starts finished games afresh."""

    def __new__(
        cls, game: Game, size: int = 1024, seed: int = 1, step_limit: int = 10_000
    ) -> Batch: ...
    @property
    def size(self) -> int: ...
    def reset(self) -> Seen: ...
    def step(self, actions: ArrayLike) -> Seen: ...

def listing() -> list[dict[str, Any]]: ...
def interval(count: int, of: int) -> tuple[float, float]: ...
def read_file(game: str, options: Sequence[tuple[str, str]]) -> Game: ...
def read_text(rules: str, options: Sequence[tuple[str, str]]) -> Game: ...
def read_bundle(version: int, bundle: str) -> Game: ...
