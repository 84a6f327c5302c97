//! A game's nearest relatives among the built-in games, by the rules that they share.
//!
//! A game is taken as a set of traits: facts about its board, and each call and each test that can come
//! into play, as it is written. A trait weighs more the fewer games have it, and likeness is the weight
//! that two games share over the weight that either has.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    sync::{Mutex, PoisonError},
};

use serde::Serialize;

use super::sentences::{AIM, EQUIPMENT, InForce};
use crate::{
    catalogue, compile,
    host::Host,
    machine::RuleId,
    play::{Game, number_in_words},
    syntax::text::one_line,
};

/// Code that is longer than this is a whole made of smaller traits.
const LONGEST_TRAIT: usize = 90;
/// A fact of the board weighs as much as so many pieces of code.
const BOARD_WEIGHT: f64 = 4.0;

#[derive(Serialize)]
pub struct Relative {
    pub name: &'static str,
    pub title: &'static str,
    pub region: &'static str,
    /// From 0 to 1.
    pub likeness: f64,
    /// In the rule books' words, the most distinctive first: what only the first game has, and only this.
    pub lacks: Vec<String>,
    pub adds: Vec<String>,
}

/// Each trait, with the rule that it is in. A fact of the board is in none, and is a sentence itself.
type Traits = BTreeMap<String, Option<RuleId>>;

fn traits(game: &Game) -> Traits {
    let (book, board) = (game.book(), game.board());
    let mut all = Traits::new();
    for visit in compile::survey(book, game.settings()).visits {
        let (span, rule) = (visit.chain[0].span, visit.chain[0].rule);
        let code = book.sources.text(span);
        if book.is_in_library(span) {
            // A library's rule counts once, so that long ones do not outweigh a game's own.
            all.insert(format!("rule {}", book.rules[rule].name.text), Some(rule));
        } else if code.len() <= LONGEST_TRAIT
            && code.contains(['(', '=', '<', '>', '['])
            && !code.contains('"')
        {
            all.insert(one_line(code), Some(rule));
        }
    }
    let words = |count: usize| number_in_words(count as i32);
    let counters = game.first_position().ok().map(|position| {
        let cells = board.counters().flat_map(|store| {
            &position.cells[store.first..][..store.width * board.holders(store).len()]
        });
        format!("Play begins with {} counters.", words(cells.map(|&it| it as usize).sum()))
    });
    let sites = board
        .groups
        .iter()
        .filter(|it| !it.is_single)
        .map(|it| it.count * if it.each_player { board.players.len() } else { 1 });
    let facts = [
        format!("The board has {} places.", words(sites.sum())),
        format!("It is for {}.", words(board.players.len())),
    ];
    all.extend(facts.into_iter().chain(counters).map(|fact| (fact, None)));
    all
}

/// The nearest so many, nearest first. Each is taken with its default options.
pub fn of(game: &Game, count: usize, host: &Host) -> Vec<Relative> {
    let found = Mutex::new(BTreeMap::new());
    let load = |index: usize| Game::load_from(catalogue::GAMES[index].name, host).ok();
    host.share_out(host.cores(), 0..catalogue::GAMES.len(), |index| {
        let other = load(index)
            .filter(|other| other.title() != game.title())
            .map(|other| (index, traits(&other)));
        found.lock().unwrap_or_else(PoisonError::into_inner).extend(other);
    });
    let (own, others) = (traits(game), found.into_inner().unwrap_or_else(PoisonError::into_inner));
    let mut having = HashMap::<&String, f64>::new();
    others
        .values()
        .chain([&own])
        .flatten()
        .for_each(|(it, _)| *having.entry(it).or_default() += 1.0);
    // What only one game has says nothing of kinship, so it weighs no more than what two have.
    let weight = |(it, rule): (&String, &Option<RuleId>)| {
        let games = (others.len() + 2) as f64;
        (games / having[it].max(2.0)).ln() * if rule.is_none() { BOARD_WEIGHT } else { 1.0 }
    };
    let likeness = |other: &Traits| {
        let shared: f64 = own.iter().filter(|it| other.contains_key(it.0)).map(weight).sum();
        shared / (own.iter().chain(other).map(weight).sum::<f64>() - shared).max(f64::MIN_POSITIVE)
    };
    let mut ranked: Vec<(usize, f64)> =
        others.iter().map(|(&index, other)| (index, likeness(other))).collect();
    ranked.sort_by(|one, other| other.1.total_cmp(&one.1));
    let taught = InForce::of(game);
    let relative = |(index, likeness): (usize, f64)| {
        let (listing, theirs) = (&catalogue::GAMES[index], InForce::of(&load(index)?));
        let only = |(traits, taught): (&Traits, &InForce),
                    (other, also_taught): (&Traits, &InForce)| {
            let (mut by_rule, mut words) = (BTreeMap::<RuleId, f64>::new(), Vec::new());
            for each @ (name, rule) in traits.iter().filter(|it| !other.contains_key(it.0)) {
                match rule {
                    Some(rule) => *by_rule.entry(*rule).or_default() += weight(each),
                    None => words.push(name.clone()),
                }
            }
            let known: BTreeSet<&String> =
                also_taught.sentences.iter().map(|it| &it.words).collect();
            let own = taught.sentences.iter().filter(|it| {
                !known.contains(&it.words) && ![AIM, EQUIPMENT].contains(&&*it.heading)
            });
            let mut own: Vec<_> =
                own.filter_map(|it| Some((by_rule.get(&it.rule?)?, it))).collect();
            own.sort_by(|one, other| {
                one.1.is_editorial.cmp(&other.1.is_editorial).then(other.0.total_cmp(one.0))
            });
            words.extend(own.into_iter().map(|(_, it)| it.words.clone()));
            words
        };
        let (mine, theirs) = ((&own, &taught), (&others[&index], &theirs));
        Some(Relative {
            name: listing.name,
            title: listing.title,
            region: listing.region,
            likeness,
            lacks: only(mine, theirs),
            adds: only(theirs, mine),
        })
    };
    ranked.into_iter().take(count).filter_map(relative).collect()
}
