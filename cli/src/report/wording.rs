//! Numbers and failing ranges in words.

use boxproof_logic::{FailingRange, Options};

/// How many runs of widths, and how many groups of font sizes, are spelled out.
const MOST_LISTED: usize = 3;

/// A number to two decimals at most.
pub fn decimal(value: f64) -> String {
    ((value * 100.0).round() / 100.0 + 0.0).to_string()
}

/// "1 failure" or "2 failures".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Lines such as "768–792 px wide, at any font size". Font sizes in a row with the same widths share a line.
pub fn ranges(ranges: &[FailingRange], options: &Options) -> Vec<String> {
    let mut groups: Vec<(u32, u32, String)> = Vec::new();
    for runs in ranges.chunk_by(|a, b| a.font_size == b.font_size) {
        let (font_size, words) = (runs[0].font_size, widths(runs, options));
        match groups.last_mut() {
            Some((_, last, same)) if *last + 1 == font_size && *same == words => *last = font_size,
            _ => groups.push((font_size, font_size, words)),
        }
    }
    let line = |(first, last, words): &(u32, u32, String)| match last - first {
        0 => format!("{words}, at font size {first}"),
        _ if (*first..=*last) == options.font_size => format!("{words}, at any font size"),
        _ => format!("{words}, at font sizes {first}–{last}"),
    };
    match &groups[..] {
        [first, between @ .., last] if groups.len() > MOST_LISTED => {
            let (from, to) = (between[0].0, between[between.len() - 1].1);
            vec![line(first), format!("other widths, at font sizes between {from} and {to}"), line(last)]
        }
        all => all.iter().map(line).collect(),
    }
}

fn widths(runs: &[FailingRange], options: &Options) -> String {
    let span = |[low, high]: [f64; 2]| {
        let [low, high] = [low, high].map(decimal);
        if low == high { low } else { format!("{low}–{high}") }
    };
    let (low, high) = (runs[0].ends()[0], runs[runs.len() - 1].ends()[1]);
    match runs.len() {
        1 if low < high && (low..=high) == options.width => "any width".to_owned(),
        ..=MOST_LISTED => format!("{} px wide", runs.iter().map(|run| span(run.ends())).collect::<Vec<_>>().join(", ")),
        many => format!("{many} ranges within {} px wide", span([low, high])),
    }
}
