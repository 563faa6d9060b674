//! What a finding rests on, whatever its rule: where its boxes and its pieces of text are, the boxes around them that
//! clip or paint, their colours, and whether they make the window scroll. Ours and a browser's in, a difference out.

use std::collections::BTreeSet;

use boxproof_conformance::{Browser, Geometry};
use boxproof_layout::Origin;
use boxproof_layout::style::{Color, Direction, Overflow, Position, Visibility};
use boxproof_layout::{Document, Snapshot, SnapshotBox, SnapshotKind};
use boxproof_logic::{Culprit, Violation};
use serde::Deserialize;

use crate::report::decimal;

/// How many pixels an edge may be off.
const TOLERANCE: f64 = 1.0;
/// How many of 255 steps a channel of a colour may be off.
const COLOUR_TOLERANCE: f64 = 2.0;

const LOOK: &str = include_str!("look.js");

type Rect = [f64; 4];

/// The computed style of an element. Each colour is given over black and then over white.
#[derive(Deserialize)]
struct Looks {
    text: [f64; 6],
    background: [f64; 6],
    clips: [bool; 2],
    is_shown: bool,
}

#[derive(Deserialize)]
struct SeenElement {
    texts: Vec<Rect>,
    looks: Looks,
}

#[derive(Deserialize)]
struct SeenPage {
    scrolls_sideways: bool,
    elements: Vec<SeenElement>,
}

/// What we hold of one element.
struct Held {
    /// Its place in document order.
    index: usize,
    name: String,
    rect: Option<Rect>,
    /// Its pieces of text that are in the finding.
    texts: Vec<Rect>,
    looks: Looks,
}

/// What we hold of a finding.
pub struct Facts {
    element_count: usize,
    elements: Vec<Held>,
    scrolls_sideways: bool,
}

fn blends(Color { red, green, blue, alpha }: Color) -> [f64; 6] {
    let alpha = f64::from(alpha);
    std::array::from_fn(|at| f64::from([red, green, blue][at % 3]) * alpha + (at / 3 * 255) as f64 * (1.0 - alpha))
}

impl Looks {
    fn of(found: &SnapshotBox) -> Looks {
        let style = &found.style;
        Looks {
            text: blends(style.color),
            background: blends(style.background_color),
            clips: [style.overflow_x, style.overflow_y].map(|overflow| overflow != Overflow::Visible),
            is_shown: style.visibility == Visibility::Visible && style.opacity > 0.0,
        }
    }

    fn difference(&self, other: &Looks) -> Option<&'static str> {
        let differ = |a: [f64; 6], b: [f64; 6]| a.iter().zip(b).any(|(a, b)| (a - b).abs() > COLOUR_TOLERANCE);
        let checks = [
            (differ(self.text, other.text), "colour"),
            (differ(self.background, other.background), "background colour"),
            (self.clips != other.clips, "`overflow`"),
            (self.is_shown != other.is_shown, "visibility"),
        ];
        checks.into_iter().find_map(|(differs, what)| differs.then_some(what))
    }
}

/// How far the edge that is furthest off is.
fn distance(a: Rect, b: Rect) -> f64 {
    let edges = |[x, y, width, height]: Rect| [x, y, x + width, y + height];
    edges(a).iter().zip(edges(b)).map(|(a, b)| (a - b).abs()).fold(0.0, f64::max)
}

/// How far a piece of text is from those of a browser, which cuts text where its direction changes and around spaces
/// that hang, as we may too: each end has to be in a piece on the same line, and one of them at its edge.
fn text_distance([x, y, width, height]: Rect, theirs: &[Rect]) -> f64 {
    let nearest = |edge: fn(&Rect) -> f64, ours: f64| {
        let off = |it: &Rect| (edge(it) - ours).abs().max((it[1] - y).abs()).max((it[1] + it[3] - y - height).abs());
        theirs.iter().map(off).fold(f64::INFINITY, f64::min)
    };
    nearest(|it| it[0], x).max(nearest(|it| it[0] + it[2], x + width))
}

impl Facts {
    pub fn of(document: &Document, snapshot: &Snapshot, violation: &Violation) -> Facts {
        let mut facts = Facts { element_count: snapshot.elements.len(), elements: Vec::new(), scrolls_sideways: false };
        violation.boxes.iter().for_each(|culprit| facts.add(document, snapshot, culprit));
        facts
    }

    fn add(&mut self, document: &Document, snapshot: &Snapshot, culprit: &Culprit) {
        let is_text = |found: &SnapshotBox| matches!(found.kind, SnapshotKind::Text { .. });
        let mismatch = |found: &SnapshotBox| {
            let is_other_kind = is_text(found) != culprit.text.is_some();
            (found.element != culprit.element.node, distance(found.rect, culprit.rect), is_other_kind)
        };
        let nearest = |a: &&SnapshotBox, b: &&SnapshotBox| {
            mismatch(a).partial_cmp(&mismatch(b)).unwrap_or(std::cmp::Ordering::Equal)
        };
        let Some(own) = snapshot.boxes.iter().min_by(nearest) else { return };
        let outwards = || std::iter::successors(Some(own), |found| Some(&snapshot.boxes[found.parent?]));
        let node = |found: &SnapshotBox| &snapshot.tree[found.source];
        let clips = |found: &SnapshotBox| node(found).overflow != (Overflow::Visible, Overflow::Visible);

        let is_free = outwards().all(|it| !clips(it) && it.style.position != Position::Fixed || it.parent.is_none());
        let [x, _, width, height] = culprit.rect;
        let is_past_the_end = match snapshot.tree.direction {
            Direction::Ltr => x + width > snapshot.boxes[0].rect[2] + TOLERANCE,
            Direction::Rtl => x < -TOLERANCE,
        };
        self.scrolls_sideways |= is_free && is_past_the_end && width > 0.0 && height > 0.0;

        // No script can measure generated text, so its element stands for it.
        let mut text = Some(own.rect).filter(|_| matches!(node(own).origin, Origin::Text(Some(_))));
        let with_elements = outwards().filter_map(|found| Some((node(found).own_element()?, found)));
        for (nth, (element, found)) in with_elements.enumerate() {
            let Some(index) = document.dom.elements().iter().position(|&it| it == element) else { continue };
            let is_behind = found.style.background_color.alpha > 0.0 && is_text(own);
            if nth == 0 || clips(found) || is_behind {
                // Of what is only around it, the edges far from it do not matter, such as the end of a long page.
                let is_measured = nth == 0 && text.is_none() || clips(found);
                self.elements.push(Held {
                    index,
                    name: document.dom.selector(element),
                    rect: snapshot.elements[index].filter(|_| is_measured),
                    texts: text.take().into_iter().collect(),
                    looks: Looks::of(found),
                });
            }
        }
    }

    fn difference(&self, geometry: &Geometry, page: &SeenPage, wanted: &[usize]) -> Option<String> {
        if geometry.len() != self.element_count {
            return Some(format!("has {} elements, not {}", geometry.len(), self.element_count));
        }
        let of_element = |Held { index, name, rect, texts, looks }: &Held| {
            let seen = page.elements.get(wanted.binary_search(index).ok()?)?;
            let of_box = rect.map(|ours| geometry[*index].rect.map_or(f64::INFINITY, |theirs| distance(ours, theirs)));
            let of_texts = texts.iter().map(|&ours| ("the text of ", text_distance(ours, &seen.texts)));
            match of_box.map(|off| ("", off)).into_iter().chain(of_texts).find(|(_, off)| *off > TOLERANCE) {
                Some((part, f64::INFINITY)) => Some(format!("does not show {part}{name}")),
                Some((part, off)) => Some(format!("puts {part}{name} {} px away", decimal(off))),
                None => looks.difference(&seen.looks).map(|what| format!("gives {name} another {what}")),
            }
        };
        let stays = self.scrolls_sideways && !page.scrolls_sideways;
        self.elements.iter().find_map(of_element).or_else(|| stays.then(|| "does not scroll sideways".to_owned()))
    }
}

/// For each of the facts, how the open page differs, in words that follow the browser's name.
pub fn compare<'a>(
    browser: &mut Browser,
    all: impl Iterator<Item = &'a Facts> + Clone,
) -> anyhow::Result<Vec<Option<String>>> {
    let geometry = browser.geometry()?;
    let wanted: BTreeSet<_> = all.clone().flat_map(|facts| &facts.elements).map(|held| held.index).collect();
    let wanted = Vec::from_iter(wanted);
    let page: SeenPage = browser.call(LOOK, &serde_json::to_value(&wanted)?)?;
    Ok(all.map(|facts| facts.difference(&geometry, &page, &wanted)).collect())
}
