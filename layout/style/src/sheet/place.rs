//! The rules of a sheet in, and each at its place in one page's cascade out.

use super::rules::{Group, Rule};
use super::{Collector, LayerId};
use crate::NodeId;
use crate::media::{Query, SizeCondition};
use crate::values::Viewport;
use std::sync::Arc;

/// What surrounds a rule.
#[derive(Clone)]
pub struct Place {
    /// `None` in the browser's own sheets.
    pub tree: Option<NodeId>,
    pub query: Query,
    pub layer: LayerId,
    pub uncertain: Option<&'static str>,
    pub containers: Vec<Arc<SizeCondition>>,
}

impl Place {
    pub fn new(tree: Option<NodeId>, query: Query) -> Self {
        Self { tree, query, layer: LayerId::default(), uncertain: None, containers: Vec::new() }
    }
}

impl Collector<'_> {
    pub(super) fn add_rules(&mut self, rules: &[Rule], place: &Place) {
        if place.query == Query::Constant(false) {
            return;
        }
        for rule in rules {
            match rule {
                Rule::Style(selectors, body) => self.add_style_rule(body, place, selectors),
                Rule::Group(group, rules) => {
                    let inner = self.enter(group, place.clone());
                    self.add_rules(rules, &inner);
                }
                Rule::Import(url, encoding) => self.add_linked(url, encoding, place.clone()),
                Rule::FontFace(face, origin) => {
                    // A page has one set of fonts for all sizes.
                    if place.query != Query::Constant(true) {
                        self.missing
                            .push(format!("{origin}: `@font-face` that depends on the window's size is not modelled"));
                    }
                    self.faces.extend(place.query.holds(Viewport::default()).then(|| (**face).clone()));
                }
                Rule::Property(name, registration) => {
                    drop(self.registrations.insert(name.clone(), registration.clone()))
                }
                Rule::CounterStyle(name) => self.counter_styles.push(name.clone()),
                Rule::Refused(cause) => self.missing.push(cause.clone()),
            }
        }
    }

    fn enter(&mut self, group: &Group, mut place: Place) -> Place {
        match group {
            Group::Conditional(query) => place.query = place.query.and(query.clone()),
            Group::Container(condition) => place.containers.push(condition.clone()),
            Group::Uncertain(rule) => place.uncertain = Some(rule),
            Group::Layer(path) => place.layer = self.layers.declare(place.layer, path),
        }
        place
    }
}
