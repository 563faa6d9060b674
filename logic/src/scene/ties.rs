//! The [`Tie`]s between two boxes, and whether boxes of two groups can have them.

use boxproof_layout::style::NodeId;

use super::{Group, Instance, Scene};
use crate::language::formula::Tie;

/// The tags that are alike in a row.
const CONTROLS: [&str; 5] = ["input", "label", "button", "select", "textarea"];

impl<'t> Scene<'_, 't> {
    /// Whether `a` stands so to `b`.
    pub fn tied(&self, a: &Instance<'t>, b: &Instance<'t>, tie: Tie) -> bool {
        let rank = |instance: &Instance| self.stage.order().rank(instance.fragment().source);
        match (tie, self.node(a).own_element(), self.node(b).own_element()) {
            (Tie::Above, ..) => rank(a) > rank(b),
            (Tie::Contains, Some(a), _) => self.elements_around(self.node(b).element).any(|it| it == a),
            (_, Some(a), Some(b)) => self.elements_tied(a, b, tie),
            _ => false,
        }
    }

    /// False only if no box of `a` stands so to one of `b`.
    pub fn may_be_tied(&self, a: Group<'t>, b: Group<'t>, tie: Tie) -> bool {
        if tie == Tie::Above {
            let ranks = |group: Group| {
                let (order, id) = (self.stage.order(), group.owner.fragment().source);
                if group.single().is_some() { (order.rank(id), order.rank(id)) } else { order.extremes(id) }
            };
            return ranks(a).1 > ranks(b).0;
        }
        let elements = self.node(a.owner).own_element().zip(self.node(b.owner).own_element());
        let Some((first, second)) = elements.filter(|_| tie != Tie::Contains) else { return true };
        let holds =
            |group: Group, outer, inner| group.single().is_none() && self.elements_around(inner).any(|it| it == outer);
        self.elements_tied(first, second, tie) || holds(a, first, second) || holds(b, second, first)
    }

    /// An element and those around it.
    pub(super) fn elements_around(&self, element: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(Some(element), |&node| self.stage.document.dom.flat_parent(node))
    }

    fn elements_tied(&self, a: NodeId, b: NodeId, tie: Tie) -> bool {
        let dom = &self.stage.document.dom;
        let Some(parent) = dom.flat_parent(a).filter(|&parent| a != b && dom.flat_parent(b) == Some(parent)) else {
            return false;
        };
        if tie == Tie::Sibling {
            return true;
        }
        let kind = |node| dom.element(node).map(|it| if CONTROLS.contains(&it.tag()) { CONTROLS[0] } else { it.tag() });
        let has_words = |node| dom.text(node).is_some_and(|text| text.chars().any(char::is_alphanumeric));
        let mut after = dom.flat_children(parent).iter().copied().skip_while(|&node| node != b).skip(1);
        kind(a) == kind(b) && after.find(|&node| kind(node).is_some() || has_words(node)) == Some(a)
    }
}
