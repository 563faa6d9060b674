//! A page that fails a test in, a small one that still does out.

use super::page::{Element, Node, Page};

/// A way to make a page smaller, at any of many places.
#[derive(Clone, Copy)]
enum Edit {
    /// Makes one element the body's only child.
    Isolate,
    DropHalfOfChildren,
    DropChild,
    /// Puts an element's children in its place.
    Unwrap,
    DropStyle,
    DropDeclaration,
    DropAttribute,
}

/// The boldest first, since each attempt costs a test.
const EDITS: [Edit; 7] = [
    Edit::Isolate,
    Edit::DropHalfOfChildren,
    Edit::DropChild,
    Edit::Unwrap,
    Edit::DropStyle,
    Edit::DropDeclaration,
    Edit::DropAttribute,
];

impl Page {
    /// Drops subtrees, wrappers, declarations and words for as long as the page `fails`. From the result, no single one
    /// can be dropped.
    pub fn shrink<E>(mut self, mut fails: impl FnMut(&Page) -> Result<bool, E>) -> Result<Page, E> {
        loop {
            let before = self.clone();
            for edit in EDITS {
                let mut place = 0;
                while let Some(smaller) = self.edited(edit, place) {
                    if smaller != self && fails(&smaller)? { self = smaller } else { place += 1 }
                }
            }
            if self == before {
                return Ok(self);
            }
        }
    }

    /// The page with `edit` made at its `place`th place in document order, if there are that many.
    fn edited(&self, edit: Edit, mut place: usize) -> Option<Page> {
        let mut page = self.clone();
        let element = find(&mut page.body, edit, &mut place)?;
        match edit {
            Edit::Isolate => {
                if let child @ Node::Element(_) = element.children[place].clone() {
                    page.body.children = vec![child];
                }
            }
            Edit::DropHalfOfChildren => {
                let (middle, end) = (element.children.len() / 2, element.children.len());
                element.children.drain(if place == 0 { middle..end } else { 0..middle });
            }
            Edit::DropChild => drop(element.children.remove(place)),
            Edit::Unwrap => {
                if let Node::Element(child) = element.children[place].clone() {
                    element.children.splice(place..=place, child.children);
                }
            }
            Edit::DropStyle => element.style.clear(),
            Edit::DropDeclaration => drop(element.style.remove(place)),
            Edit::DropAttribute => drop(element.attributes.remove(place)),
        }
        Some(page)
    }
}

/// The element that holds a place, which is then counted from that element's first.
fn find<'e>(element: &'e mut Element, edit: Edit, place: &mut usize) -> Option<&'e mut Element> {
    let own = match edit {
        Edit::Isolate | Edit::DropChild | Edit::Unwrap => element.children.len(),
        Edit::DropHalfOfChildren => 2 * usize::from(element.children.len() > 3),
        Edit::DropStyle => usize::from(element.style.len() > 1),
        Edit::DropDeclaration => element.style.len(),
        // An image without its source is another kind of box.
        Edit::DropAttribute => element.attributes.iter().take_while(|(name, _)| *name != "src").count(),
    };
    if *place < own {
        return Some(element);
    }
    *place -= own;
    element.children.iter_mut().find_map(|child| match child {
        Node::Element(child) => find(child, edit, place),
        Node::Text(_) => None,
    })
}
