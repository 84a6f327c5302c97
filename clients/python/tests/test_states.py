import _thread
import copy
import pickle
import random
import signal
import threading
from pathlib import Path

import numpy as np
import pytest

import gabata

FROZEN = Path(__file__).parents[3] / "tests" / "frozen"


def played(game, labels):
    state = game.new_initial_state()
    for label in labels.split():
        state.apply_action(state.string_to_action(label))
    return state


def test_actions_are_the_labels_in_order():
    game = gabata.load("kalah", holes=4, seeds=3)
    assert game.actions == ["1", "2", "3", "4"]
    assert game.options["seeds"] == "3"
    assert played(game, "2").legal_actions() == [0, 2, 3]


def test_a_throw_has_its_odds():
    state = gabata.load("royal-game-of-ur").new_initial_state()
    odds = {state.action_to_string(it): chance for it, chance in state.chance_outcomes()}
    assert odds == {"0": 1 / 16, "1": 4 / 16, "2": 6 / 16, "3": 4 / 16, "4": 1 / 16}
    assert state.current_player() == gabata.CHANCE


def test_an_illegal_action_gives_the_reason_and_changes_nothing():
    state = gabata.load("dabuda").new_initial_state()
    before = state.clone()
    with pytest.raises(gabata.IllegalAction, match="right"):
        state.apply_action(0)
    with pytest.raises(gabata.IllegalAction, match="no action 99"):
        state.apply_action(99)
    assert state == before and state.history() == []


def test_a_faulty_file_raises_its_diagnostic(tmp_path):
    path = tmp_path / "bad.game"
    path.write_text('game "Bad"\nextends kalha\n')
    with pytest.raises(gabata.Error, match=r"(?s)bad.game:2:9.*extends kalha.*`kalah`"):
        gabata.load(path)


def test_clones_keep_their_history_and_go_their_own_way():
    state = played(gabata.load("oware"), "1 2")
    for clone in (state.clone(), copy.copy(state), copy.deepcopy(state)):
        assert clone == state and hash(clone) == hash(state)
        clone.apply_action(2)
        assert (clone.history(), state.history()) == ([0, 1, 2], [0, 1])
        assert clone != state


def test_a_pickle_carries_its_files(tmp_path):
    (tmp_path / "base.game").write_text('game "Base"\nextends backgammon\n')
    (tmp_path / "mine.game").write_text('game "Mine"\nextends "base.game"\n')
    state = played(gabata.load(tmp_path / "mine.game"), "3-1 8/5")
    pickled = pickle.dumps(state)
    for file in tmp_path.iterdir():
        file.unlink()
    again = pickle.loads(pickled)
    assert again == state and again.history() == state.history()
    assert (again.observation_tensor(0) == state.observation_tensor(0)).all()


def test_a_frozen_pickle_opens():
    states = pickle.loads((FROZEN / "states-1.pickle").read_bytes())
    assert [state.move_number() for state in states] == [3, 2, 1]
    assert states[0] == played(gabata.load("kalah", seeds=3), "4 1 2")
    assert states[2].get_game().title == "Mine"


def test_a_state_shows_its_board():
    state = played(gabata.from_text('game "<b>"\nextends kalah'), "1")
    assert "North to move" in str(state)
    assert state._repr_svg_().startswith("<svg") and "<b>" not in state._repr_svg_()
    assert state.get_game().new_initial_state(state.position()).legal_actions() == list(range(6))


def test_a_batch_plays_the_same_games_as_states():
    game, chance = gabata.load("kalah"), random.Random(1)
    batch = gabata.Batch(game, size=8)
    states, seen, ended = [game.new_initial_state() for _ in range(8)], batch.reset(), 0
    for _ in range(150):
        for at, state in enumerate(states):
            assert list(np.flatnonzero(seen.legal_mask[at])) == state.legal_actions()
            assert (seen.observation[at] == state.observation_tensor()).all()
            assert seen.player[at] == state.current_player()
        actions = [chance.choice(state.legal_actions()) for state in states]
        seen = batch.step(actions)
        for at, action in enumerate(actions):
            states[at].apply_action(action)
            assert list(seen.rewards[at]) == states[at].returns()
            assert seen.done[at] == states[at].is_terminal()
            if seen.done[at]:
                states[at], ended = game.new_initial_state(), ended + 1
    assert ended > 8


def test_a_batch_refuses_a_step_whole_and_truncates_at_its_limit():
    batch = gabata.Batch(gabata.load("kalah"), size=2, step_limit=2)
    batch.reset()
    with pytest.raises(gabata.IllegalAction, match="game 1"):
        batch.step([0, 6])
    assert not batch.step(np.array([0, 0])).done.any()
    seen = batch.step(np.array([0, 0], np.int32))
    assert seen.truncated.all() and not seen.rewards.any()


def test_the_solver_the_computer_and_a_tournament():
    game = gabata.load("kalah", holes=3, seeds=3)
    solved = game.new_initial_state().solve()
    assert solved["exact"] and game.new_initial_state().computer_action("hard") in range(3)

    def perfect(state):
        return state.solve(threads=1)["best"][0]

    result = gabata.tournament(game, perfect, "random", games=20)
    assert result.games == 20 and 0.5 < result.interval[0] < result.win_share


@pytest.mark.parametrize(
    "long_call",
    [
        lambda game: game.simulate(10**11),
        lambda game: game.new_initial_state().solve(),
        lambda game: game.new_initial_state().computer_action(seconds=3600),
    ],
)
def test_long_calls_release_the_gil_and_stop_on_ctrl_c(long_call):
    # A process that is started in the background ignores Ctrl-C.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    game = gabata.load("oware")
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.3, _thread.interrupt_main).start()
        long_call(game)


def test_ranges_of_games_add_up_on_a_cluster():
    from distributed import Client

    game = gabata.load("dabuda")
    with Client(n_workers=2, threads_per_worker=1, dashboard_address=None) as client:
        parts = [client.submit(game.simulate, 500, first=it, seed=7) for it in (1001, 1, 501)]
        results = client.gather(parts)
    assert game.add_up(results) == game.simulate(1500, seed=7)
    with pytest.raises(gabata.Error, match="game 1 is in two"):
        game.add_up([results[1], results[1]])
    with pytest.raises(gabata.Error, match="part 2 was played with other"):
        game.add_up([results[0], game.simulate(5, seed=8)])
