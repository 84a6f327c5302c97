//! Feeds inputs to a target, and keeps those that make it panic or crawl.

use std::{
    collections::BTreeMap,
    env, fs,
    panic::{AssertUnwindSafe, catch_unwind},
    time::{Duration, Instant, UNIX_EPOCH},
};

use crate::machine::Random;

/// For one input, in a build with few optimisations. With native code, it is also compiled and verified twice.
const SLOW: Duration = Duration::from_secs(if cfg!(feature = "native") { 10 } else { 3 });
/// Of the inputs that fail in the same words, only so many are kept.
const MOST_ALIKE: usize = 3;

/// Tries `quick` inputs, or as many as `GABATA_FUZZ` has time for. The target says whether the
/// input was accepted, since a fuzzer that never gets past the first check tests little.
pub fn run(
    name: &str,
    quick: u64,
    input: impl Fn(&mut Random) -> Vec<u8>,
    target: impl Fn(&[u8]) -> bool,
) {
    let number = |name| env::var(name).ok().map(|it| it.parse::<u64>().expect(name));
    if let Some(path) = env::var_os("GABATA_FUZZ_INPUT") {
        target(&fs::read(path).unwrap());
    } else if let Some(seconds) = number("GABATA_FUZZ") {
        let seed = number("GABATA_FUZZ_SEED").unwrap_or(UNIX_EPOCH.elapsed().unwrap().as_secs());
        at_length(name, seed, Duration::from_secs(seconds), input, target);
    } else {
        let is_accepted = |case: &u64| {
            let input = input(&mut Random::new(0, *case));
            let failed = |why| panic!("{why}, on:\n{}", String::from_utf8_lossy(&input));
            attempt(&target, &input).unwrap_or_else(failed)
        };
        let accepted = (0..quick).filter(is_accepted).count() as u64;
        assert!(accepted > 0 && accepted < quick, "{accepted} of {quick} mutants were accepted");
    }
}

fn at_length(
    name: &str,
    seed: u64,
    length: Duration,
    input: impl Fn(&mut Random) -> Vec<u8>,
    target: impl Fn(&[u8]) -> bool,
) {
    let (folder, start) = (env::temp_dir().join("gabata-fuzz"), Instant::now());
    fs::create_dir_all(&folder).unwrap();
    let trying = folder.join(format!("trying-{name}-{seed}"));
    let (mut tried, mut accepted, mut failures) = (0, 0, BTreeMap::<String, usize>::new());
    while working_time(start) < length {
        let input = input(&mut Random::new(seed, tried));
        fs::write(&trying, &input).unwrap();
        let before = working_time(start);
        let result = attempt(&target, &input);
        let is_slow = working_time(start) - before > SLOW;
        accepted += u64::from(result == Ok(true));
        if let Some(why) = result.err().or(is_slow.then(|| "slow".into())) {
            let kind = why.chars().filter(|letter| !letter.is_numeric()).take(60).collect();
            let alike = failures.entry(kind).or_default();
            *alike += 1;
            if *alike <= MOST_ALIKE {
                let kept = folder.join(format!("{name}-{seed}-{tried}"));
                fs::copy(&trying, &kept).unwrap();
                eprintln!("kept {}: {why:.300}", kept.display());
            }
        }
        tried += 1;
    }
    fs::remove_file(trying).unwrap();
    let (wall, work) = (start.elapsed().as_secs(), working_time(start).as_secs());
    eprintln!(
        "{name}: seed {seed}, {tried} tried, {accepted} accepted, {wall} s, {work} s working"
    );
    assert!(failures.is_empty(), "{failures:#?}");
}

fn attempt(target: impl Fn(&[u8]) -> bool, input: &[u8]) -> Result<bool, String> {
    catch_unwind(AssertUnwindSafe(|| target(input))).map_err(|panic| {
        let fixed = panic.downcast_ref::<&str>().map(|words| words.to_string());
        fixed.or(panic.downcast_ref::<String>().cloned()).unwrap_or_default()
    })
}

/// This thread's processor time where the system tells it, so that a busy machine raises no alarm.
fn working_time(start: Instant) -> Duration {
    let figures = fs::read_to_string("/proc/thread-self/schedstat").unwrap_or_default();
    let nanoseconds = figures.split(' ').next().and_then(|first| first.parse().ok());
    nanoseconds.map_or_else(|| start.elapsed(), Duration::from_nanos)
}
