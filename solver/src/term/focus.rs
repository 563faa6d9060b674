//! Comparisons that need only be right where some condition holds. Within a narrow one, most are constants.

use super::cond::Cond;
use super::intervals::Interval;
use super::node::{Scope, Var};
use super::real::Real;

/// Where a condition of one variable can hold. The default is everywhere.
#[derive(Clone, Debug, Default)]
pub struct Focus(Option<(Var, Interval)>);

impl Focus {
    /// The focus on a condition.
    pub fn on(condition: Cond) -> Focus {
        let (Some(graph), Scope::One(var)) = (condition.graph(), condition.scope()) else { return Focus(None) };
        let set = graph.with_store(|store| store.fold_with_tables.then(|| store.intervals(condition.formula(), var)));
        Focus(set.and_then(|set| {
            let (start, end) = (set.cuts().first()?.clone(), set.cuts().last()?.clone());
            Some((var, Interval { start, end }))
        }))
    }

    /// A condition that agrees with `a < b` wherever the one in focus holds.
    #[inline]
    pub fn lt<'t>(&self, a: Real<'t>, b: Real<'t>) -> Cond<'t> {
        match &self.0 {
            Some((var, interval)) if a.term().node != b.term().node => {
                let difference = a - b;
                is_negative(difference, *var, interval).map_or_else(|| difference.lt(Real::ZERO), Cond::from)
            }
            _ => a.lt(b),
        }
    }

    /// A term that agrees with the greater of two wherever the condition in focus holds.
    pub fn max<'t>(&self, a: Real<'t>, b: Real<'t>) -> Real<'t> {
        match &self.0 {
            Some((var, interval)) if a.term().node != b.term().node => match is_negative(a - b, *var, interval) {
                Some(is_less) => {
                    if is_less {
                        b
                    } else {
                        a
                    }
                }
                None => a.max(b),
            },
            _ => a.max(b),
        }
    }
}

fn is_negative(value: Real, var: Var, within: &Interval) -> Option<bool> {
    let term = value.term();
    value.graph()?.with_store(|store| {
        store.bounds(term).is_negative(true).or_else(|| {
            let table = (store.scope(term.node) == Scope::One(var)).then(|| store.table(term.node, var))?;
            table.is_below(&-term.offset(), within)
        })
    })
}
