//! One side's state graph as SVG: the states in a column, with clicks down the list on the right and back on the left.

use std::collections::{HashMap, HashSet};
use std::fmt::Write;

use super::Pairing;
use crate::output::escaped;

const WIDTH: usize = 560;
const BOX_WIDTH: usize = 200;
const ROW: usize = 44;
const LABEL_LENGTH: usize = 28;

pub(super) fn draw(Pairing { models, compared }: &Pairing, side: usize) -> String {
    let (model, left) = (models[side], (WIDTH - BOX_WIDTH) / 2);
    let height = model.states.len() * ROW;
    let mut svg = format!("<svg class=graph width={WIDTH} height={height} viewBox='0 0 {WIDTH} {height}'>");
    let rows: HashMap<_, _> = model.states.iter().enumerate().map(|(row, state)| (&state.id, row)).collect();
    let unmatched: HashSet<_> = compared.unmatched_transitions[side].iter().collect();
    for (index, click) in model.transitions.iter().enumerate() {
        let (from, to, is_unmatched) = (rows[&click.from], rows[&click.to], unmatched.contains(&index));
        if from == to && !is_unmatched {
            continue;
        }
        let (x, outward) = if to >= from { (left + BOX_WIDTH, 1) } else { (left, -1) };
        let (bulge, tip) = (outward * (30 + 25 * from.abs_diff(to)).min(left) as i64, outward * 7);
        let (start, drop) = (from * ROW + 28, (to as i64 - from as i64) * ROW as i64 - 12);
        let (class, title) = (if is_unmatched { "unmatched" } else { "" }, escaped(&click.text));
        let curve = format!("M{x} {start}c{bulge} 0 {bulge} {drop} 0 {drop}m{tip} -4l{} 4l{tip} 4", -tip);
        let _ = write!(svg, "<path class='{class}' d='{curve}'><title>{title}</title></path>");
    }
    let paired: HashSet<_> = compared.state_pairs.iter().map(|pair| pair[side]).collect();
    let differing: HashSet<_> = compared.differences.iter().map(|difference| difference.states[side]).collect();
    for (row, state) in model.states.iter().enumerate() {
        let class = match (paired.contains(&row), differing.contains(&row)) {
            (false, _) => "unmatched",
            (true, true) => "differs",
            (true, false) => "",
        };
        let url = state.url.as_deref().unwrap_or_default();
        let page = url.trim_end_matches('/').rsplit('/').next().unwrap_or_default();
        let label: String = format!("{} {page}", state.id).chars().take(LABEL_LENGTH).collect();
        let (url, label, top, centre) = (escaped(url), escaped(&label), row * ROW + 7, WIDTH / 2);
        let _ = write!(
            svg,
            "<g class='{class}'><title>{url}</title><rect x={left} y={top} width={BOX_WIDTH} height=30 rx='6'/>\
             <text x={centre} y={top} dy=19>{label}</text></g>"
        );
    }
    svg + "</svg>"
}
