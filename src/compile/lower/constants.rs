//! Constants, and running rules while compiling to get more of them.

use std::{
    collections::{HashMap, HashSet},
    ops::Range,
};

use super::{Context, Lowerer, Mode, Value};
use crate::{
    compile::{assemble::Unit, optimise},
    machine::{
        FIRST_CELL, FIRST_CONSTANT, Fault, Instr, Lists, NOTHING, RuleId, Slot, Track, Type,
        UNTABLED, run_alone, sieve::Sieve,
    },
};

/// The most words that one constant may come to, and all of them together.
const HEAVIEST: i64 = 1 << 18;
const MOST_WORDS: usize = 1 << 22;

/// A call with its constant arguments; a gap stands for any site.
type Call = (RuleId, usize, Vec<Option<i32>>);

#[derive(Default)]
pub struct Known {
    pub slots: HashMap<i32, Slot>,
    lists: HashMap<Vec<i32>, i32>,
    // These keep a long list from costing its length at every use.
    runs: HashMap<Range<usize>, i32>,
    owners: Option<i32>,
    distinct: HashMap<i32, bool>,
    texts: HashMap<String, i32>,
    /// The value of each call, or its table; nothing if it cannot be had now.
    calls: HashMap<Call, Option<i32>>,
}

impl optimise::Constants for Lowerer<'_> {
    fn value(&self, slot: Slot) -> Option<i32> {
        self.constant_in(slot)
    }

    fn slot(&mut self, value: i32) -> Slot {
        self.constant_slot(value)
    }

    fn lists(&self) -> &Lists {
        &self.memory.lists
    }

    fn sites(&self) -> usize {
        self.program.board.sites.len()
    }

    fn sites_of(&self, track: Track) -> &[i32] {
        self.program.sites_of(track).unwrap_or_default()
    }

    fn in_table(&self, base: Slot, site: i32) -> Option<i32> {
        Some(self.program.table(usize::from(base) + site as usize, 1)?[0])
    }

    fn shuffle(&mut self, track: Track) -> Option<Slot> {
        self.table(Track::shuffle(self.sites_of(track), self.sites())?)
    }

    fn add_sieve(&mut self, sieve: Sieve) -> u32 {
        self.program.sieves.push(sieve);
        self.program.sieves.len() as u32 - 1
    }
}

impl Lowerer<'_> {
    pub(super) fn constant_slot(&mut self, value: i32) -> Slot {
        let next = FIRST_CONSTANT + self.constants.slots.len();
        if next == FIRST_CELL && !self.constants.slots.contains_key(&value) {
            self.give_up(
                "the rules have too many different constants",
                "the limit is 8,192; keep them in lists",
            );
            return FIRST_CONSTANT as Slot;
        }
        let slot = *self.constants.slots.entry(value).or_insert(next as Slot);
        self.memory.slots[slot] = value;
        slot
    }

    pub(super) fn constant_in(&self, slot: Slot) -> Option<i32> {
        (FIRST_CONSTANT..FIRST_CELL).contains(&slot.into()).then(|| self.memory.slots[slot])
    }

    pub(super) fn constant_list(&mut self, items: Vec<i32>) -> i32 {
        if let Some(&list) = self.constants.lists.get(&items) {
            return list;
        }
        self.work += items.len() / 16;
        let list = if items.is_empty() { Ok(0) } else { self.memory.lists.constant(&items) };
        let Some(list) = list.ok().filter(|_| self.memory.lists.size() < MOST_WORDS) else {
            self.give_up(
                "the constant lists are too large",
                "together they may hold about a million items",
            );
            return 0;
        };
        self.constants.lists.insert(items, list);
        list
    }

    pub(super) fn indices(&mut self, indices: impl IntoIterator<Item = usize>) -> Value {
        Value::Constant(self.constant_list(indices.into_iter().map(|index| index as i32).collect()))
    }

    /// The list of some numbers in a row.
    pub(super) fn run_of(&mut self, run: Range<usize>) -> i32 {
        let known = self.constants.runs.get(&run).copied();
        let list =
            known.unwrap_or_else(|| self.constant_list(run.clone().map(|it| it as i32).collect()));
        *self.constants.runs.entry(run).or_insert(list)
    }

    /// The list of each site's owner.
    pub(super) fn owners(&mut self) -> i32 {
        let board = self.program.board.clone();
        let owners = board.sites.iter().map(|site| site.owner.map_or(NOTHING, |it| it as i32));
        // While the board is being laid out, more sites may come.
        let known =
            self.constants.owners.filter(|&it| self.memory.lists.items(it).len() == owners.len());
        let list = known.unwrap_or_else(|| self.constant_list(owners.collect()));
        *self.constants.owners.insert(list)
    }

    /// Whether a list is known to have no item twice.
    pub(super) fn is_distinct(&mut self, list: &Value) -> bool {
        match *list {
            Value::Register(register) => self.unit.distinct.contains(&register),
            Value::Constant(list) => *self.constants.distinct.entry(list).or_insert_with(|| {
                let mut met = HashSet::new();
                self.memory.lists.items(list).iter().all(|item| met.insert(item))
            }),
            _ => false,
        }
    }

    /// A constant list that has every item of this one, if one is known.
    pub(super) fn whole_of(&self, list: &Value) -> Option<i32> {
        match list {
            Value::Constant(list) => Some(*list),
            Value::Register(register) => self.unit.parts_of.get(register).copied(),
            _ => None,
        }
    }

    /// Whether a list might have a site with the label of another.
    pub(super) fn may_have_namesakes(&mut self, list: &Value, ty: &Type) -> bool {
        let Type::List(item) = ty else { return true };
        let (Some(whole), Some(namesakes)) =
            (self.whole_of(list), self.program.board.namesakes.get(self.context.player))
        else {
            return *item.without_maybe() == Type::Site;
        };
        let sites = self.memory.lists.items(whole);
        self.work += sites.len() / 64;
        *item.without_maybe() == Type::Site
            && sites.iter().any(|&site| namesakes.get(site as usize) == Some(&true))
    }

    pub(super) fn text(&mut self, text: &str) -> i32 {
        self.work += text.len() / 256;
        *self.constants.texts.entry(text.into()).or_insert_with(|| {
            self.program.texts.push(text.into());
            self.program.texts.len() as i32 - 1
        })
    }

    /// Makes a value that has just been worked out last for good, unless it is too large.
    pub(super) fn keep(&mut self, value: i32, depth: u8) -> Option<i32> {
        let mut words = Vec::new();
        let fits = self.memory.lists.weight(value, depth, HEAVIEST) <= HEAVIEST;
        fits.then(|| self.memory.lists.flatten(value, depth, &mut |word| words.push(word)));
        self.memory.lists.keep_constants();
        self.work += words.len() / 16;
        fits.then(|| self.rebuild(&mut words.into_iter(), depth))
    }

    fn rebuild(&mut self, words: &mut impl Iterator<Item = i32>, depth: u8) -> i32 {
        let word = words.next().unwrap_or(0);
        if depth == 0 || word < 0 {
            return word;
        }
        let items = (0..word).map(|_| self.rebuild(words, depth - 1)).collect();
        self.constant_list(items)
    }

    /// The items of a list, if they are known now.
    pub(super) fn known_items(&self, list: &Value, most: usize) -> Option<Vec<Value>> {
        match list {
            Value::Items(items, _) if items.len() <= most => Some(items.clone()),
            &Value::Constant(list) if self.memory.lists.length(list) as usize <= most => {
                Some(self.memory.lists.items(list).iter().copied().map(Value::Constant).collect())
            }
            _ => None,
        }
    }

    /// The value of a definition that must not depend on the position. Reports why, if it does.
    pub(super) fn required(&mut self, rule: RuleId) -> Option<i32> {
        self.stand_at(rule);
        let reported = self.problems.len();
        let answer = self.work_out(rule, &[])?.pop()?;
        if let Err(fault) = &answer {
            self.problems.push(self.book.explain_fault(&self.program, fault));
        }
        answer.ok().filter(|_| self.problems.len() == reported)
    }

    /// The value of a call, if it can be had now; with a gap among the arguments, a table by site.
    pub(super) fn precomputed(&mut self, rule: RuleId, arguments: Vec<Option<i32>>) -> Option<i32> {
        let call = (rule, self.context.player, arguments);
        if let Some(&known) = self.constants.calls.get(&call) {
            return known;
        }
        let reported = self.problems.len();
        let answers = self.work_out(rule, &call.2);
        // What is wrong with it will be met again when it is lowered in the ordinary way.
        if !self.has_given_up {
            self.problems.truncate(reported);
        }
        let known = match answers {
            Some(answers) if call.2.contains(&None) => Some(
                self.constant_list(answers.into_iter().map(|it| it.unwrap_or(UNTABLED)).collect()),
            ),
            answers => answers.and_then(|mut answers| answers.pop()?.ok()),
        };
        if !self.is_surveying_omitted() {
            self.constants.calls.insert(call, known);
        }
        known
    }

    /// Whether a call is worth trying to work out now.
    pub(super) fn may_precompute(&self, rule: RuleId, has_gap: bool) -> bool {
        let rule = &self.book.rules[rule];
        let is_plain_value =
            rule.parameters.is_empty() && rule.form != crate::syntax::tree::Form::Rule;
        let is_wanted = match self.mode {
            _ if self.context.is_constant => {
                !has_gap && !rule.body.reaches_recursion && is_plain_value
            }
            Mode::Optimised | Mode::Observed => true,
            // A listener wants to hear of every rule.
            Mode::Traced | Mode::Plain => is_plain_value,
        };
        is_wanted
            && !rule.body.touches_position
            && !matches!(rule.result, Type::Action | Type::Rule(..))
    }

    /// Lowers a call by itself and runs it: once, or for each site if an argument is a gap.
    fn work_out(
        &mut self,
        rule: RuleId,
        arguments: &[Option<i32>],
    ) -> Option<Vec<Result<i32, Fault>>> {
        let (reported, has_gap) = (self.problems.len(), arguments.contains(&None));
        let fresh =
            Context { player: self.context.player, is_constant: true, ..Context::default() };
        let outer = std::mem::replace(&mut self.context, fresh);
        let (unit, value) = self.draft(|lowerer| {
            let argument = |it: &Option<i32>| {
                it.map_or_else(
                    || lowerer.compute(0, |to| Instr::Copy { to, from: 0 }),
                    Value::Constant,
                )
            };
            let arguments = arguments.iter().map(argument).collect();
            let value = lowerer.inline(rule, arguments, None, None);
            let answer = lowerer.slot(&value);
            lowerer.emit(Instr::Answer(answer));
            value
        });
        let answers = match value {
            _ if self.problems.len() > reported || self.has_given_up => None,
            Value::Constant(value) if matches!(unit.code[..], [(Instr::Answer(_), _)]) => {
                Some(vec![Ok(value)])
            }
            // The answer is the argument itself.
            _ if has_gap && matches!(unit.code[..], [_, _]) => None,
            _ => self.run_now(unit, rule, if has_gap { self.program.board.sites.len() } else { 1 }),
        };
        self.context = outer;
        answers
    }

    fn run_now(
        &mut self,
        unit: Unit,
        rule: RuleId,
        times: usize,
    ) -> Option<Vec<Result<i32, Fault>>> {
        let (code, reported) = (self.add_unit(unit), self.problems.len());
        if self.book.rules[rule].body.reaches_recursion {
            self.lower_routines(true);
        }
        if self.problems.len() > reported || self.has_given_up {
            return None;
        }
        let mut answers = Vec::new();
        for site in 0..times {
            self.memory.slots[0] = site as i32;
            self.memory.fuel -= code.len() as i64;
            let answer = run_alone(&self.program, &mut self.memory, code.start);
            answers.push(match answer {
                Ok(value) => Ok(self.keep(value, self.book.rules[rule].result.depth())?),
                Err(fault) => Err(fault),
            });
            self.memory.lists.keep_constants();
            if self.memory.fuel < 0 && times > 1 {
                return None;
            }
        }
        if self.program.code.len() == code.end {
            self.program.code.truncate(code.start);
            self.program.code_origins.truncate(code.start);
        }
        Some(answers)
    }
}
