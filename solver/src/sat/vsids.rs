//! Branching by VSIDS: a heap of atoms, ordered by how recently they took part in conflicts.

use std::hash::BuildHasher;

use super::{Atom, Branching};
use crate::Options;

const RESCALE_AT: f64 = 1e100;

pub struct Vsids {
    activity: Vec<f64>,
    increment: f64,
    decay: f64,
    seed: u64,
    heap: Vec<Atom>,
    positions: Vec<Option<u32>>,
}

impl Vsids {
    pub fn new(options: &Options) -> Self {
        let decay = f64::from(options.decay.clamp(1, 100)) / 100.0;
        Self {
            decay,
            seed: options.seed,
            activity: Vec::new(),
            increment: 1.0,
            heap: Vec::new(),
            positions: Vec::new(),
        }
    }
}

impl Branching for Vsids {
    fn add(&mut self, atom: Atom) {
        let noise = if self.seed == 0 { 0 } else { rustc_hash::FxBuildHasher.hash_one((self.seed, atom)) as u16 };
        self.activity.push(f64::from(noise) * 1e-9);
        self.positions.push(None);
        self.restore(atom);
    }

    fn restore(&mut self, atom: Atom) {
        if self.positions[atom.index()].is_none() {
            self.heap.push(atom);
            self.sift_up(atom, self.heap.len() - 1);
        }
    }

    fn bump(&mut self, atom: Atom) {
        self.activity[atom.index()] += self.increment;
        if let Some(position) = self.positions[atom.index()] {
            self.sift_up(atom, position as usize);
        }
    }

    fn decay(&mut self) {
        self.increment /= self.decay;
        if self.increment > RESCALE_AT {
            self.increment /= RESCALE_AT;
            self.activity.iter_mut().for_each(|activity| *activity /= RESCALE_AT);
        }
    }

    fn pop(&mut self) -> Option<Atom> {
        let last = self.heap.pop()?;
        let top = self.heap.first().copied().unwrap_or(last);
        self.positions[top.index()] = None;
        if top != last {
            self.sift_down_from_root(last);
        }
        Some(top)
    }
}

impl Vsids {
    fn outranks(&self, a: Atom, b: Atom) -> bool {
        self.activity[a.index()] > self.activity[b.index()]
    }

    fn place(&mut self, atom: Atom, position: usize) {
        self.heap[position] = atom;
        self.positions[atom.index()] = Some(position as u32);
    }

    fn sift_up(&mut self, atom: Atom, mut position: usize) {
        while position > 0 && self.outranks(atom, self.heap[(position - 1) / 2]) {
            self.place(self.heap[(position - 1) / 2], position);
            position = (position - 1) / 2;
        }
        self.place(atom, position);
    }

    fn sift_down_from_root(&mut self, atom: Atom) {
        let mut position = 0;
        while let Some(&left) = self.heap.get(2 * position + 1) {
            let go_right = self.heap.get(2 * position + 2).is_some_and(|&right| self.outranks(right, left));
            let child = 2 * position + 1 + usize::from(go_right);
            if !self.outranks(self.heap[child], atom) {
                break;
            }
            self.place(self.heap[child], position);
            position = child;
        }
        self.place(atom, position);
    }
}
