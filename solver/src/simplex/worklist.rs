//! A set of unknowns that wait for attention.

use super::Unknown;

#[derive(Default)]
pub struct Worklist {
    items: Vec<Unknown>,
    contains: Vec<bool>,
}

impl Worklist {
    pub fn add_unknown(&mut self) {
        self.contains.push(false);
    }

    #[inline]
    pub fn insert(&mut self, unknown: Unknown) {
        if !std::mem::replace(&mut self.contains[unknown.index()], true) {
            self.items.push(unknown);
        }
    }

    pub fn pop(&mut self) -> Option<Unknown> {
        self.items.pop().inspect(|unknown| self.contains[unknown.index()] = false)
    }

    pub fn iter(&self) -> impl Iterator<Item = Unknown> {
        self.items.iter().copied()
    }

    pub fn retain(&mut self, mut keep: impl FnMut(Unknown) -> bool) {
        self.items.retain(|&unknown| {
            self.contains[unknown.index()] = keep(unknown);
            self.contains[unknown.index()]
        });
    }
}
