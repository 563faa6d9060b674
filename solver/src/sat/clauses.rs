//! The arena that holds clauses of three or more literals.

use super::Lit;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ClauseId(pub(super) u32);

#[derive(Clone, Copy)]
pub struct Header {
    start: u32,
    len: u32,
    /// The number of decision levels that a learned clause spanned; 0 for a given clause.
    pub lbd: u32,
    /// Whether it took part in a conflict since the last reduction.
    pub used: bool,
}

#[derive(Default)]
pub struct Clauses {
    pub headers: Vec<Header>,
    lits: Vec<Lit>,
}

impl Clauses {
    pub fn add(&mut self, lits: &[Lit], lbd: u32) -> ClauseId {
        self.headers.push(Header { start: self.lits.len() as u32, len: lits.len() as u32, lbd, used: true });
        self.lits.extend_from_slice(lits);
        ClauseId(self.headers.len() as u32 - 1)
    }

    #[inline]
    pub fn lits(&mut self, id: ClauseId) -> &mut [Lit] {
        let header = self.headers[id.0 as usize];
        &mut self.lits[header.start as usize..][..header.len as usize]
    }

    pub fn footprint(&self) -> usize {
        2 * size_of_val(&self.headers[..]) + size_of_val(&self.lits[..])
    }

    pub fn mark_used(&mut self, id: ClauseId) {
        self.headers[id.0 as usize].used = true;
    }
}
