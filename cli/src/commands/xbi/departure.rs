//! Says which browser departs from the layout model, for each structural difference on a page that the model covers.

use std::collections::HashSet;

use boxproof_conformance::browser::Settings;
use boxproof_conformance::xbi::{Detector, Difference, Model};
use boxproof_conformance::{Comparison, Measured};

use super::site::Site;
use crate::differences::Pairing;

/// Browsers round differently by less than this, in pixels, and a structural difference is more.
const TOLERANCE: f64 = 8.0;

pub fn annotate(site: &Site, pairing: &mut Pairing) {
    for difference in &mut pairing.compared.differences {
        if let Some(side) = departing_side(site, pairing.models, difference) {
            difference.message += &format!("; {} departs from the layout model", pairing.models[side].browser);
        }
    }
}

/// The side on which the elements are not where the model has them, if they are on the other.
fn departing_side(site: &Site, models: [&Model; 2], difference: &Difference) -> Option<usize> {
    let url = difference.url.as_ref().filter(|_| difference.kind == Detector::Structure)?;
    let document = site.document(&url.parse().ok()?).ok()?;
    let xpaths: HashSet<_> = difference.elements.iter().map(|element| &element.xpath).collect();
    let departs = |side: usize| {
        let (nodes, window) = (&models[side].states[difference.states[side]].nodes, models[side].viewport);
        let geometry: Vec<_> =
            nodes.iter().map(|node| Measured { tag: node.tag.clone(), rect: node.rect.map(|rect| rect.0) }).collect();
        let view = Settings::default().view(window.width, window.height);
        let comparison =
            Comparison::new(&document, view, &geometry, TOLERANCE).ok().filter(|it| it.unsupported.is_empty())?;
        let differing: HashSet<_> = comparison.differences().map(|pair| pair.element).collect();
        let mut elements = document.dom.elements().iter().zip(nodes);
        Some(elements.any(|(element, node)| differing.contains(element) && xpaths.contains(&node.xpath.to_lowercase())))
    };
    let (first, second) = (departs(0)?, departs(1)?);
    (first != second).then_some(usize::from(second))
}
