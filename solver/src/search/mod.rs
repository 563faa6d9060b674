//! Decides formulas of the term graph by CDCL with two theories, the simplex and the tables.

mod encode;
mod tables;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::Rational;
use crate::limits::{Context, Interrupted};
use crate::sat::{Lit, Outcome, Sat};
use crate::simplex::{Simplex, Sum, Unknown};
use crate::term::{Cut, Formula, Intervals, NodeId, Point, Store, Var};

/// The answer of a search.
pub enum Found {
    Model(Point),
    /// The assumptions that cannot hold together.
    Core(Vec<Formula>),
}

/// An incremental search. It keeps what it has encoded and learned from one call to the next.
pub struct Search {
    sat: Sat,
    simplex: Simplex,
    /// Absent if terms of one variable are encoded like any other.
    tables: Option<tables::Tables>,
    lits: FxHashMap<NodeId, Lit>,
    unknowns: FxHashMap<NodeId, Unknown>,
    vars: Vec<(Var, Unknown)>,
    booleans: Vec<(u32, Lit)>,
    demanded: FxHashSet<encode::Demand>,
    pending: Vec<encode::Demand>,
}

impl Search {
    pub fn new(use_tables: bool, branching: Box<dyn crate::Branching>) -> Self {
        Self {
            sat: Sat::new(branching),
            simplex: Simplex::default(),
            tables: use_tables.then(tables::Tables::default),
            lits: FxHashMap::default(),
            unknowns: FxHashMap::default(),
            vars: Vec::new(),
            booleans: Vec::new(),
            demanded: FxHashSet::default(),
            pending: Vec::new(),
        }
    }

    /// Makes `formula` part of every later query.
    pub fn assert(&mut self, store: &mut Store, formula: Formula) {
        self.sat.backtrack(0, &mut self.simplex);
        let lit = self.lit(store, formula);
        self.sat.add_clause([lit]);
    }

    /// Keeps `var` within `set` in every later query.
    pub fn restrict(&mut self, store: &mut Store, var: Var, set: Intervals) {
        self.sat.backtrack(0, &mut self.simplex);
        let unknown = self.unknown(store, store.var_term(var).node());
        self.require_member(Lit::TRUE, unknown, set.into());
    }

    pub fn solve(
        &mut self,
        store: &mut Store,
        assumptions: &[Formula],
        cx: &mut Context,
    ) -> Result<Found, Interrupted> {
        self.sat.backtrack(0, &mut self.simplex);
        let lits: Vec<Lit> = assumptions.iter().map(|&formula| self.lit(store, formula)).collect();
        self.encode_pending(store);
        loop {
            if let Outcome::Unsat(failed) = self.sat.solve(&lits, &mut self.simplex, cx)? {
                let failed: FxHashSet<Lit> = failed.into_iter().collect();
                let core = assumptions.iter().zip(&lits).filter(|(_, lit)| failed.contains(lit));
                return Ok(Found::Core(core.map(|(&formula, _)| formula).collect()));
            }
            let values = self.simplex.solution();
            let lemmas = self.tables.as_ref().map_or(Vec::new(), |tables| tables.objections(&self.sat.trail, &values));
            if lemmas.is_empty() {
                return Ok(Found::Model(self.point(&values)));
            }
            cx.stats.table_lemmas += lemmas.len() as u64;
            self.sat.backtrack(0, &mut self.simplex);
            lemmas.into_iter().for_each(|lemma| self.add_lemma(lemma));
        }
    }

    fn point(&self, values: &[Rational]) -> Point {
        let mut point = Point::default();
        self.vars.iter().for_each(|&(var, unknown)| point.set(var, values[unknown.index()].clone()));
        self.booleans
            .iter()
            .for_each(|&(index, lit)| point.set_boolean(index, self.sat.trail.value(lit) == Some(true)));
        point
    }

    /// The literal which says that `unknown` lies below `cut`.
    fn below(&mut self, unknown: Unknown, cut: &Cut) -> Lit {
        match cut {
            Cut::Bottom => Lit::FALSE,
            Cut::At(value, after) => {
                self.simplex.at_most(&mut self.sat, Sum::from_iter([(unknown, Rational::ONE)]), value, !after)
            }
            Cut::Top => Lit::TRUE,
        }
    }
}
