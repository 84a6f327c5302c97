//! Playing at random, without leaving the running code at each step.

use super::{Fault, Lists, Machine, Pause, Random, Waits, random::scaled};

/// A playout stops running this often, so that unused lists are cleared away.
const STRETCH: u64 = 256;

/// What a random playout did.
#[derive(Clone, Copy, Debug, Default)]
pub struct Playout {
    pub decisions: u64,
    pub throws: u64,
    /// The moves that there were to choose from, added up over the decisions.
    pub choices: u64,
}

/// Takes steps at random while it has any left. Outside a playout it has none, so play pauses.
#[derive(Clone, Default)]
pub(super) struct Picker {
    pub random: Random,
    /// The bits that it will give next. Worked out a step early, they keep no step waiting.
    pub next: u64,
    pub steps_left: u64,
    pub done: Playout,
}

impl Picker {
    pub fn new(random: &Random) -> Picker {
        Picker { random: random.clone(), next: random.clone().bits(), ..Picker::default() }
    }

    #[inline(always)]
    fn bits(&mut self) -> u64 {
        self.random.bits();
        std::mem::replace(&mut self.next, self.random.clone().bits())
    }

    #[inline(always)]
    pub fn choose(&mut self, count: usize) -> Option<usize> {
        self.steps_left = self.steps_left.checked_sub(1)?;
        self.done.decisions += 1;
        self.done.choices += count as u64;
        Some(scaled(self.bits(), count as u64) as usize)
    }

    #[inline(always)]
    pub fn throw(&mut self, pause: &Pause, lists: &Lists, lots: i32) -> Option<usize> {
        self.steps_left = self.steps_left.checked_sub(1)?;
        self.done.throws += 1;
        Some(draw(pause, lists, lots, self.bits()))
    }
}

#[inline(always)]
fn draw(pause: &Pause, lists: &Lists, lots: i32, bits: u64) -> usize {
    if let Waits::Throw { urn, .. } = &pause.waits
        && !urn.is_empty()
    {
        return urn[scaled(bits, urn.len() as u64) as usize].into();
    }
    let weights = || lists.items(lots).iter().map(|&entry| lists.word(entry + 2) as u64);
    let (ticket, mut passed) = (scaled(bits, weights().sum()), 0);
    let reaches = |weight| {
        passed += weight;
        ticket < passed
    };
    weights().position(reaches).unwrap_or(0)
}

impl Machine {
    /// A step picked as a playout would: any move alike, a throw by its odds.
    #[inline]
    pub fn random_step(&self, random: &mut Random) -> usize {
        match (self.pause(), self.lots()) {
            (Some(pause), Some(lots)) => draw(pause, &self.memory.lists, lots, random.bits()),
            _ => random.below(self.count()),
        }
    }

    /// Plays at random until the game is over or `most_steps` have been taken. It plays the same
    /// game as taking [`Machine::random_step`] over and over.
    pub fn playout(&mut self, random: &mut Random, most_steps: u64) -> Result<Playout, Fault> {
        self.memory.picker = Picker::new(random);
        while let Some(pause) = self.pause_index() {
            let (lots, count) = (self.lots(), self.count());
            let picker = &mut self.memory.picker;
            picker.steps_left =
                STRETCH.min(most_steps - picker.done.decisions - picker.done.throws);
            let step = match lots {
                Some(lots) => picker.throw(&self.program.pauses[pause], &self.memory.lists, lots),
                None => picker.choose(count),
            };
            let Some(step) = step else { break };
            let stepped = self.step(step);
            self.memory.picker.steps_left = 0;
            stepped?;
        }
        *random = self.memory.picker.random.clone();
        Ok(self.memory.picker.done)
    }
}
