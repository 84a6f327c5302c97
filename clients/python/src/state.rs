use std::{
    cmp::Ordering,
    hash::{DefaultHasher, Hash, Hasher},
    time::Duration,
};

use gabata::{Allowance, Level, Limits, Phase, Value, learning::Episode};
use numpy::PyArray1;
use pyo3::{
    prelude::*,
    types::{PyList, PyTuple},
};
use serde_json::json;

use crate::{Error, IllegalAction, from_json, game::Game, raised, waiting::interruptibly};

/// OpenSpiel's numbers for those who are no players.
const CHANCE: i32 = -1;
const TERMINAL: i32 = -4;

#[pyclass(module = "gabata")]
pub struct State {
    pub game: Py<Game>,
    pub episode: Episode,
}

fn duration(seconds: f64) -> PyResult<Duration> {
    Duration::try_from_secs_f64(seconds)
        .map_err(|_| Error::new_err(format!("{seconds} is no time in seconds")))
}

#[pymethods]
impl State {
    fn get_game(&self, py: Python<'_>) -> Py<Game> {
        self.game.clone_ref(py)
    }

    fn current_player(&self) -> i32 {
        match self.episode.state().phase() {
            Phase::Move => self.episode.state().player() as i32,
            Phase::Throw => CHANCE,
            _ => TERMINAL,
        }
    }

    fn is_chance_node(&self) -> bool {
        self.episode.state().phase() == Phase::Throw
    }

    fn is_terminal(&self) -> bool {
        self.episode.legal().len() == 0
    }

    fn legal_actions<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        PyList::new(py, self.episode.legal())
    }

    fn chance_outcomes(&self) -> PyResult<Vec<(u32, f64)>> {
        if !self.is_chance_node() {
            return Err(Error::new_err("no throw comes next"));
        }
        Ok(self.episode.legal().zip(self.episode.chances()).collect())
    }

    fn apply_action(&mut self, action: i64) -> PyResult<()> {
        self.episode.apply(action).map_err(raised)
    }

    fn returns(&self) -> Vec<f32> {
        self.episode.returns()
    }

    fn scores(&self) -> PyResult<Option<Vec<i64>>> {
        self.episode.state().scores().map_err(raised)
    }

    fn history(&self) -> PyResult<Vec<u32>> {
        self.episode.history().map_err(raised)
    }

    fn move_number(&self) -> usize {
        self.episode.state().steps_taken()
    }

    fn action_to_string(&self, action: i64) -> PyResult<&str> {
        let label = usize::try_from(action).ok().and_then(|it| self.episode.labels().get(it));
        label
            .map(String::as_str)
            .ok_or_else(|| Error::new_err(format!("there is no action {action}")))
    }

    fn string_to_action(&self, label: &str) -> PyResult<usize> {
        let action = self.episode.labels().iter().position(|it| it == label);
        action.ok_or_else(|| IllegalAction::new_err(format!("no action has the label {label:?}")))
    }

    #[pyo3(signature = (player = None))]
    fn observation_tensor<'py>(
        &self,
        py: Python<'py>,
        player: Option<i64>,
    ) -> PyResult<Bound<'py, PyArray1<f32>>> {
        let (environment, state) = (self.game.get().environment()?, self.episode.state());
        let asked = player.unwrap_or(state.player() as i64);
        let player = usize::try_from(asked).ok().filter(|&it| it < state.game().players().len());
        let player = player.ok_or_else(|| Error::new_err(format!("there is no player {asked}")))?;
        let mut seen = vec![0.0; environment.observation_size()];
        self.episode.observe(player, &mut seen);
        Ok(PyArray1::from_vec(py, seen))
    }

    #[pyo3(signature = (level = "medium", *, seconds = None, seed = 0))]
    fn computer_action(
        &self,
        py: Python<'_>,
        level: &str,
        seconds: Option<f64>,
        seed: u64,
    ) -> PyResult<u32> {
        let unknown =
            || Error::new_err(format!("the level is easy, medium or hard, not {level:?}"));
        let limits = match seconds {
            Some(seconds) => Limits::time(duration(seconds)?),
            None => Level::called(level).ok_or_else(unknown)?.fixed(),
        };
        let state = self.episode.state();
        let ranked = interruptibly(py, |host| state.rank_moves(limits.seeded(seed), host))?;
        let best = ranked.first().and_then(|best| self.episode.action_of(best.index));
        best.ok_or_else(|| Error::new_err("no move comes next"))
    }

    #[pyo3(signature = (*, seconds = 300.0, memory = 1 << 31, exact = false, threads = None))]
    fn solve<'py>(
        &self,
        py: Python<'py>,
        seconds: f64,
        memory: usize,
        exact: bool,
        threads: Option<usize>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let (mut allowance, state) = (Allowance::default(), self.episode.state());
        (allowance.time, allowance.memory, allowance.exact) = (duration(seconds)?, memory, exact);
        allowance.threads = threads;
        let solution = interruptibly(py, |host| state.solve(allowance, host))?.map_err(raised)?;
        let mut found = match solution.value {
            Value::Certain { outcome, margin } => {
                let outcome = match outcome {
                    Ordering::Greater => "win",
                    Ordering::Equal => "draw",
                    Ordering::Less => "loss",
                };
                json!({ "outcome": outcome, "margin": margin })
            }
            Value::Chances(chances) => json!({ "win_probability": chances[0] }),
            _ => json!({}),
        };
        let best = solution.best.iter().map(|label| self.string_to_action(label));
        found["best"] = json!(best.collect::<PyResult<Vec<_>>>()?);
        found["exact"] = json!(solution.is_exact);
        from_json(py, &found)
    }

    fn position(&self) -> PyResult<String> {
        self.episode.state().to_position().map_err(raised)
    }

    fn record(&self) -> PyResult<String> {
        self.episode.state().to_record().map_err(raised)
    }

    fn clone(&self, py: Python<'_>) -> State {
        State { game: self.get_game(py), episode: self.episode.clone() }
    }

    fn __copy__(&self, py: Python<'_>) -> State {
        self.clone(py)
    }

    fn __deepcopy__(&self, memo: &Bound<'_, PyAny>) -> State {
        self.clone(memo.py())
    }

    fn __eq__(&self, other: &State) -> bool {
        self.episode.state() == other.episode.state()
    }

    fn __hash__(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.episode.state().hash(&mut hasher);
        hasher.finish()
    }

    fn __str__(&self) -> PyResult<String> {
        self.episode.state().to_text().map_err(raised)
    }

    fn __repr__(&self) -> PyResult<String> {
        Ok(format!(
            "<gabata.State of {}: {}>",
            self.episode.state().game().title(),
            self.position()?
        ))
    }

    fn _repr_svg_(&self) -> PyResult<String> {
        self.episode.state().to_svg().map_err(raised)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        (py.import("gabata")?.getattr("_unpickle_state")?, (self.get_game(py), self.record()?))
            .into_pyobject(py)
    }
}
