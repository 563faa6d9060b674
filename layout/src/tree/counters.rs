//! The counters in scope during a walk of the document (CSS Lists 3, section 4).

use boxproof_style::{ComputedStyle, Display, Dom, Name, NodeId};

const LIST_ITEM: &str = "list-item";

struct Counter {
    name: Name,
    value: i32,
    /// The depth of the element that made it. It lasts until that element's parent ends.
    depth: usize,
    /// What each list item adds: −1 in a reversed list.
    step: i32,
}

#[derive(Default)]
pub(super) struct Counters {
    stack: Vec<Counter>,
    depth: usize,
}

impl Counters {
    /// Goes down to the children of the current element.
    pub fn enter(&mut self) {
        self.depth += 1;
    }

    pub fn leave(&mut self) {
        self.depth -= 1;
        while self.stack.pop_if(|counter| counter.depth > self.depth).is_some() {}
    }

    /// Resets, then increments, then sets the counters that an element or pseudo-element names.
    pub fn update(&mut self, style: &ComputedStyle, element: Option<(&Dom, NodeId)>) {
        // The parent's counter takes precedence over one of the same name that an earlier sibling made.
        for index in (0..self.stack.len()).rev() {
            let (earlier, own) = (&self.stack[..index], &self.stack[index]);
            if own.depth < self.depth {
                break;
            } else if earlier.iter().any(|outer| outer.name == own.name) {
                self.stack.remove(index);
            }
        }
        for (name, value) in style.counter_reset.iter() {
            let counter = self.reset(name, *value);
            if let Some((dom, list)) = element.filter(|_| &**name == LIST_ITEM) {
                reverse(counter, dom, list);
            }
        }
        for (name, by) in style.counter_increment.iter() {
            let counter = self.innermost(name);
            counter.value = counter.value.saturating_add(*by);
        }
        if style.display == Display::ListItem && style.counter_increment.iter().all(|(name, _)| &**name != LIST_ITEM) {
            let counter = self.innermost(LIST_ITEM);
            counter.value = counter.value.saturating_add(counter.step);
        }
        for (name, value) in style.counter_set.iter() {
            self.innermost(name).value = *value;
        }
    }

    fn reset(&mut self, name: &str, value: i32) -> &mut Counter {
        // A sibling's counter of the same name ends here.
        let depth = self.depth;
        if let Some(sibling) = self.stack.iter().rposition(|counter| counter.depth == depth && &*counter.name == name) {
            self.stack.remove(sibling);
        }
        self.stack.push_mut(Counter { name: name.into(), value, depth, step: 1 })
    }

    fn innermost(&mut self, name: &str) -> &mut Counter {
        match self.stack.iter().rposition(|counter| &*counter.name == name) {
            Some(index) => &mut self.stack[index],
            None => self.reset(name, 0),
        }
    }

    /// The values of the counters of one name, outermost first. There is always one.
    pub fn values(&mut self, name: &str) -> Vec<i32> {
        self.innermost(name);
        self.stack.iter().filter(|counter| &*counter.name == name).map(|counter| counter.value).collect()
    }

    /// The number of the current list item.
    pub fn list_item(&mut self) -> i32 {
        self.innermost(LIST_ITEM).value
    }
}

fn reverse(counter: &mut Counter, dom: &Dom, list: NodeId) {
    let Some(element) = dom.element(list).filter(|list| list.is("ol") && list.attribute("reversed").is_some()) else {
        return;
    };
    let items = dom.children(list).iter().filter(|&&child| dom.is(child, "li"));
    counter.value = element.integer("start").unwrap_or(items.count() as i32).saturating_add(1);
    counter.step = -1;
}
