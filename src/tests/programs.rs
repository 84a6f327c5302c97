//! Game files made at random from most of the language. They make no sense, and many of them fault.

use crate::machine::Random;

/// For each kind of phrase, the ways to write it. `$n` is a number, `$s` a site, `$t` a truth, `$l` a
/// list of numbers, `$r` a list of sites, `$a` an action, and `$f` a form of turn. `$g` is a turn that
/// looks ahead, `$w` a test of its move from `h` to `to`, and `$m` a way to make that move. The first
/// few ways, whose count is given, nest no further.
#[rustfmt::skip]
const PHRASES: [(char, usize, &[&str]); 10] = [
    ('n', 9, &[
        "1", "2", "3", "k", "k", "a", "my.b", "seeds(h)", "my.men(h)",
        "turns", "0", "(-4)", "($n + $n)", "($n + $n)", "($n - $n)", "($n * $n)", "($n / 3)", "($n mod 7)",
        "($n mod 4)", "seeds($s)", "their.men($s)", "seeds($r)", "my.men($r)", "mark($s)", "length($l)",
        "sum($l)", "(if $t { $n } else { $n })", "(if $t { $n } else { $n })", "(highest($l) otherwise $n)",
        "position(ring, $s)", "(suppose { seeds($s) += 1\nseeds($r) + $n })", "deep($n mod 5)",
        "(suppose { a = $n\nif seen(a) { 1 } else { 2 } })", "count(each in $r where seeds(each) > $n)",
        "($n / $n)", "($n mod $n)", "$l[$n]", "position($r, $s)", "($n * 200000000)", "deep($n * 300)",
    ]),
    ('s', 4, &[
        "h", "h", "my.row[1]", "their.row[2]",
        "around(ring, $s, $n)", "around(ring, $s, $n)", "(along(ring, $s, $n) otherwise $s)",
        "(first($r) otherwise $s)", "ring[1 + $n mod 6]", "around(ring_without(h), before(h), $n)",
        "(along($r, $s, $n) otherwise $s)",
    ]),
    ('t', 4, &[
        "seeds(h) > 1", "h in my.row", "k == 2", "their.men(h) == 0",
        "$n < $n", "$n >= $n", "$n == $n", "$n != 1", "($t and $t)", "($t or $t)", "($t or $t)", "(not $t)",
        "$s in $r", "$n in $l", "$n in 2..3", "any(seeds(each) == $n for each in $r)",
    ]),
    ('l', 3, &[
        "[k, 2]", "[1, k, a, k]", "(1..3)",
        "[$n, $n, $n]", "distinct($l)", "without($l, $n)", "(1..$n mod 80)", "($l + $l)", "sorted($l)",
        "[seeds(each) for each in $r]", "reversed($l)", "$l[1..$n mod 3]",
    ]),
    ('r', 4, &[
        "ring", "my.row", "their.row", "holding(seeds, ring)",
        "holding(my.men, $r)", "ring_without($s)", "[$s, $s]", "ring[1..1 + $n mod 6]",
        "[each in ring where seeds(each) != $n]",
    ]),
    ('a', 5, &[
        "seeds(h) += 1", "sow(h)", "sow_past(h)", "a = k", "my.men(h) += 1",
        "a = $n", "my.b = $n", "mark($s) = $n", "seeds($s) = $n mod 60", "their.men($s) += $n mod 3",
        "if $t { $a }", "if $t { $a }", "if $t { $a } else { $a }", "if $t { $a } else { $a }", "$a\n$a",
        "sow($s)", "sow_past($s)", "march($s, $s)", "for h in $r { $a }", "for k in $l { $a }",
        "if $t { move_again() }", "if seen() { $a }", "if seen($n, $s) { forget() }",
        "if $t and turns > 9 { win }", "seeds($s) -= $n", "while $t { $a }", "drop_on($r, $s, $n)",
        "seeds($s) = 999999999",
    ]),
    ('f', 0, &[
        "choose h in holding(seeds, my.row) { $a } else { draw }",
        "choose h in holding(seeds, ring) where $t { $a } else { $a }",
        "choose h in holding(my.men, ring) where $t { $a } else { $a }",
        "choose h in $r where $t prefer highest $n { $a } else { $a }",
        "choose k in $l, h in $r where $t prefer $t label \"{k}/{h}\" { $a } else { $a }",
        "choose k in 1..3, h in ring, let more = $n prefer lowest more label \"{h}\" { a = more\n$a }",
        "choose h in $r { $a } or \"pass\" where $t { $a } else { $a }",
        "choose k in $l { $a }",
        "choose k in [1, 11], j in [1, 11] where $t label \"{k}{j}\" { $a } else { $a }",
        "for k in [throw (1..6)] { $a }\n$f",
        "for k in throw dice(2, 1..3) { $f }",
        "for k in [throw odds(1: 70001, 2: 30000, 5: 99999)] { $f }",
        "for k in [throw ($l + 1)] { $f }",
    ]),
    ('g', 0, &[
        "choose h in holding(my.men, ring), let to = along(ring, h, k) otherwise ring[1] where $w,\n\
         let more = suppose { $m\n$n } prefer highest more label \"{h}\" { march(h, to) } else { $a }",
        "choose k in [k - 2, 40, 1], h in holding(seeds, ring[1..5]), let to = along(ring, h, k) otherwise ring[2]\n\
         where $w where $w where suppose { $m\n$t } label \"{k}/{h}\" { march(h, to) } else { $a }",
        "choose h in holding(my.men, reversed(ring)), let next = along(reversed(ring), h, k - 1) where next is not nothing,\n\
         let to = along(reversed(ring), h, a) otherwise ring[3] where $w, let more = suppose { $m\n$m\n$n } prefer lowest more label \"{h}\" { sow(to) } else { $a }",
        "if turns == 6 { seeds(ring[1]) = 999999999 }\n$g",
        "choose h in holding(seeds, ring[1..4]), let to = along(ring, h, 1) otherwise ring[1] where $w,\n\
         let other = along(ring[1..4] + ring[6], h, 1) otherwise ring[1] where seeds(other) != 3\n\
         where suppose { $m\n$t } label \"{h}\" { sow(to) } else { $a }",
    ]),
    ('w', 12, &[
        "their.men(to) < 1", "seeds(to) != 3", "seeds(to) in 2..5", "mark(h) == 0", "to != ring[1]", "to in my.row",
        "h != ring[2]", "my.men(my.row) > 2", "seeds(ring) < 99", "a < 2", "my.men(ring[1]) == 0",
        "(my.men(my.row) > 1 and (seeds(to) > 2 or my.men(my.row) == 3))",
        "($w and $w)", "($w or $w)", "($w or $w)", "(not $w)", "(if $w { $w } else { $w })", "$t",
    ]),
    ('m', 4, &[
        "march(h, to)", "march(h, to)", "their.men(to) = 0", "mark(to) = k",
        "$m\n$m", "if $w { $m }", "stir(h, k)", "seeds(to) += tried(k)", "march(h, $s)", "a = $n", "sow(h)",
    ]),
];

const GAME: &str = "game \"Generated\"
players A, B
sites row: HOLES for each player
counters seeds
counters men for each player
variable a: number = 0
variable b = 1 for each player
variable mark = 0 for each site
let ring = A.row + B.row
rule ring_without(hole: site) = without(ring, hole)
rule before(hole: site) = around(ring, hole, -1)
rule deep(levels: number) -> number = if levels <= 0 { a } else { deep(levels - 1) + levels }
rule stir(hole: site, levels: number) {
    mark(hole) += 1
    if levels > 0 { stir(before(hole), levels - 1) }
}
rule tried(levels: number) -> number = if levels <= 0 { 1 } else { suppose { a += 1\ntried(levels - 1) } }
rule drop_on(way: list of site, after: site, many: number) { let _last = scatter(seeds, way, after, many) }
rule lift(hole: site) -> number {
    let many = seeds(hole)
    seeds(hole) = 0
    return many
}
rule sow(hole: site) { drop_on(ring, hole, lift(hole)) }
rule sow_past(hole: site) { drop_on(ring_without(hole), before(hole), lift(hole)) }
rule march(from: site, to: site) {
    if my.men(from) == 0 { return }
    my.men(from) -= 1
    my.men(to) += 1
}
setup {
    for hole in ring { seeds(hole) = 3 }
    for player in players, hole in player.row { player.men(hole) = 1 }
}
rule worth(h: site, k: number) = $n
score = worth(my.row[1], 2)
turn {
    let h = ring[1 + turns mod 6]
    let k = turns mod 4
    $f
    $a
}
";

pub fn of_any_kind(number: u64) -> String {
    generated(GAME, &[3, 4, 6, 7, 12, 16, 30], number)
}

pub fn looking_ahead(number: u64) -> String {
    generated(&GAME.replace("$f", "$g"), &[3, 4, 7, 12, 15], number)
}

fn generated(game: &str, holes: &[usize], number: u64) -> String {
    let mut random = Random::new(1, number);
    let holes = holes[random.below(holes.len())];
    filled(&game.replace("HOLES", &holes.to_string()), 4, &mut random)
}

fn filled(text: &str, depth: usize, random: &mut Random) -> String {
    let mut parts = text.split('$');
    let mut whole = parts.next().unwrap().to_string();
    for part in parts {
        let (_, simple, ways) = PHRASES.iter().find(|it| part.starts_with(it.0)).unwrap();
        let choices = if depth == 0 { *simple.max(&1) } else { ways.len() };
        // The lower of two, since the ways that fault come last.
        let way = random.below(choices).min(random.below(2 * choices));
        whole += &(filled(ways[way], depth.saturating_sub(1), random) + &part[1..]);
    }
    whole
}
