//! Walks two state graphs together: the states that correspond, and the clicks that do not, out.

use std::collections::{HashMap, HashSet, VecDeque};

use url::Url;

use super::{Finding, Matching};
use crate::xbi::{Aspect, Detector, Element, Model, Transition};

#[derive(Default)]
pub(super) struct Walk<'m> {
    pub state_pairs: Vec<[usize; 2]>,
    /// For each pair of states.
    pub mismatches: Vec<Vec<Mismatch<'m>>>,
    pub unmatched: [Vec<usize>; 2],
}

/// A click of one side, and what it does on each.
pub(super) struct Mismatch<'m> {
    side: usize,
    click: &'m Transition,
    effects: [Effect; 2],
}

#[derive(PartialEq)]
enum Effect {
    Nothing,
    Changes,
    Opens(String),
}

struct Graph<'m> {
    model: &'m Model,
    index_of: HashMap<&'m str, usize>,
    outgoing: HashMap<&'m str, Vec<usize>>,
}

impl<'m> Graph<'m> {
    fn new(model: &'m Model) -> Graph<'m> {
        let index_of = model.states.iter().enumerate().map(|(index, state)| (&*state.id, index)).collect();
        let mut outgoing = HashMap::<_, Vec<_>>::new();
        for (index, click) in model.transitions.iter().enumerate() {
            outgoing.entry(&*click.from).or_default().push(index);
        }
        Graph { model, index_of, outgoing }
    }

    fn target(&self, click: usize) -> usize {
        self.index_of[&*self.model.transitions[click].to]
    }

    fn effect(&self, click: Option<usize>) -> Effect {
        let click = click.map(|click| &self.model.transitions[click]);
        let Some(click) = click.filter(|click| click.from != click.to) else { return Effect::Nothing };
        // Ports differ between crawls, and queries hold sessions.
        let url = |id: &str| Url::parse(self.model.states[self.index_of[id]].url.as_deref()?).ok();
        match url(&click.from).zip(url(&click.to)) {
            Some((from, to)) if from.host() != to.host() => Effect::Opens(to.host_str().unwrap_or(to.scheme()).into()),
            Some((from, to)) if from.path() != to.path() => Effect::Opens(to.path().to_owned()),
            _ => Effect::Changes,
        }
    }
}

pub(super) fn walk(models: [&Model; 2]) -> Walk<'_> {
    let (graphs, mut walk) = (models.map(Graph::new), Walk::default());
    let start = [0, 1].map(|side| graphs[side].index_of[&*models[side].start]);
    let (mut pending, mut seen) = (VecDeque::from([start]), HashSet::from([start]));
    while let Some(pair) = pending.pop_front() {
        let states = [0, 1].map(|side| &models[side].states[pair[side]]);
        let outgoing = [0, 1].map(|side| graphs[side].outgoing.get(&*states[side].id).cloned().unwrap_or_default());
        let mut mismatches = Vec::new();
        for clicks in paired(models, outgoing) {
            let effects = [0, 1].map(|side| graphs[side].effect(clicks[side]));
            if effects[0] == effects[1] {
                let targets = clicks[0].zip(clicks[1]).map(|(a, b)| [graphs[0].target(a), graphs[1].target(b)]);
                pending.extend(targets.filter(|targets| seen.insert(*targets)));
            } else if (0..2).all(|side| clicks[side].is_some() || !states[side].unexplored) {
                (0..2).for_each(|side| walk.unmatched[side].extend(clicks[side]));
                let first = (0..2).find_map(|side| Some((side, &models[side].transitions[clicks[side]?])));
                mismatches.extend(first.map(|(side, click)| Mismatch { side, click, effects }));
            }
        }
        walk.state_pairs.push(pair);
        walk.mismatches.push(mismatches);
    }
    walk
}

/// Pairs clicks that are identical, then those with the same text, then those in the same place.
fn paired(models: [&Model; 2], mut left: [Vec<usize>; 2]) -> Vec<[Option<usize>; 2]> {
    let mut pairs = Vec::new();
    for (by_place, by_text) in [(true, true), (false, true), (true, false)] {
        let key = |side: usize, click: usize| {
            let Transition { xpath, text, .. } = &models[side].transitions[click];
            (by_place || !text.trim().is_empty()).then(|| (by_place.then_some(xpath), by_text.then(|| text.trim())))
        };
        let (mut waiting, mut taken) = (HashMap::<_, VecDeque<_>>::new(), HashSet::new());
        left[1].iter().for_each(|&click| waiting.entry(key(1, click)).or_default().push_back(click));
        waiting.remove(&None);
        left[0].retain(|&click| {
            let partner = waiting.get_mut(&key(0, click)).and_then(VecDeque::pop_front);
            pairs.extend(partner.map(|partner| [Some(click), Some(partner)]));
            taken.extend(partner);
            partner.is_none()
        });
        left[1].retain(|click| !taken.contains(click));
    }
    pairs.extend(left[0].iter().map(|&click| [Some(click), None]));
    pairs.extend(left[1].iter().map(|&click| [None, Some(click)]));
    pairs
}

/// The mismatches, but for clicks on something that is already reported as missing, or that comes and goes.
pub(super) fn findings(
    mismatches: &[Mismatch],
    matching: &Matching,
    earlier: &[Finding],
    browsers: [&str; 2],
) -> Vec<Finding> {
    let missing: Vec<_> = earlier.iter().flat_map(|it| &it.elements).filter(|it| it.rects.contains(&None)).collect();
    let finding = |Mismatch { side, click, effects }: &Mismatch| {
        let (nodes, xpath) = (matching.nodes[*side], click.xpath.to_lowercase());
        let element = match nodes.iter().position(|node| node.xpath == click.xpath) {
            Some(index) if nodes[index].varies_in(Aspect::Presence) || nodes[index].varies_in(Aspect::Content) => None?,
            Some(index) => matching.element(*side, index),
            None => Element { selector: xpath.clone(), xpath, ids: Vec::new(), rects: [None; 2] },
        };
        let is_within = |outer: &&Element| format!("{}/", element.xpath).starts_with(&format!("{}/", outer.xpath));
        let [first, second] = effects.each_ref().map(|effect| match effect {
            Effect::Nothing => "does nothing".to_owned(),
            Effect::Changes => "changes the page".to_owned(),
            Effect::Opens(place) => format!("opens {place}"),
        });
        let label = if click.text.is_empty() { String::new() } else { format!(" on {:?}", click.text) };
        let message = format!("a click{label} {first} in {}, but {second} in {}", browsers[0], browsers[1]);
        let is_explained = missing.iter().any(is_within);
        (!is_explained).then(|| Finding { kind: Detector::Behaviour, elements: vec![element], message, symptom: label })
    };
    mismatches.iter().filter_map(finding).collect()
}
