//! How large a selector is, with the selectors in its pseudo-classes.

use super::syntax::Html;
use selectors::parser::{Component, RelativeSelector, Selector};
use selectors::visitor::SelectorVisitor;

/// Whether it has more simple selectors than `limit`. It stops counting there.
pub fn has_more_parts(selector: &Selector<Html>, limit: usize) -> bool {
    !selector.visit(&mut Allowance(limit))
}

/// How many more may come.
struct Allowance(usize);

impl SelectorVisitor for Allowance {
    type Impl = Html;

    fn visit_simple_selector(&mut self, _: &Component<Html>) -> bool {
        self.0.checked_sub(1).map(|left| self.0 = left).is_some()
    }

    fn visit_relative_selector_list(&mut self, list: &[RelativeSelector<Html>]) -> bool {
        list.iter().all(|relative| relative.selector.visit(self))
    }
}
