//! Projects a failing condition onto the width, and picks values of the other variables at which to look at it.

use boxproof_solver::{Cond, Interrupted, Intervals, Rational, Scope, Solver, Var};

use super::witness::longest;

/// The height of a witness, where any will do.
const USUAL_HEIGHT: i64 = 800;

/// Where a condition holds.
pub struct Projection {
    /// The widths at which it does for some values of the other variables.
    pub widths: Intervals,
    /// Good values of those: the height, and then the variations.
    pub setting: Vec<Rational>,
    /// The widths at which it holds with these values.
    pub widths_there: Intervals,
}

pub struct Projector<'t> {
    pub solver: Solver<'t>,
    width: Var,
    /// Each other variable, with the values that make the plainest witness.
    others: Vec<(Var, [Rational; 2])>,
}

impl<'t> Projector<'t> {
    /// `vars` are the width, the height and the variations.
    pub fn new(terms: &'t boxproof_solver::Terms, vars: &[Var]) -> Projector<'t> {
        let store = terms.store();
        let heights = store.range(vars[1]);
        let usual = Some(Rational::from(USUAL_HEIGHT)).filter(|usual| heights.contains(usual));
        // A failure that only a scrollbar brings about is likeliest in the lowest window.
        let height = (vars[1], [usual.unwrap_or_else(|| heights.centre()), heights.sample()]);
        let ends = |&var: &Var| {
            let range = store.range(var);
            (var, [&range.end, &range.start].map(|end| end.value().cloned().unwrap_or_default()))
        };
        let others = std::iter::once(height).chain(vars[2..].iter().map(ends)).collect();
        Projector { solver: Solver::new(terms), width: vars[0], others }
    }

    /// The widths at which a condition holds for some values of the other variables.
    pub fn widths(&mut self, condition: Cond<'t>) -> Result<Intervals, Interrupted> {
        self.solver.project(condition, self.width)
    }

    /// Whether any variable but the width goes into a condition.
    pub fn depends_on_setting(&self, condition: Cond<'t>) -> bool {
        condition.scope().join(Scope::One(self.width)) == Scope::Many
    }

    /// Nothing, if the condition holds nowhere.
    pub fn project(&mut self, mut condition: Cond<'t>) -> Result<Option<Projection>, Interrupted> {
        let widths = self.widths(condition)?;
        if widths.is_empty() {
            return Ok(None);
        }
        let (mut setting, mut widths_there) = (Vec::new(), widths.clone());
        for (var, plain) in self.others.clone() {
            if !self.depends_on_setting(condition) {
                setting.push(plain[0].clone());
                continue;
            }
            let value;
            (value, widths_there) = self.fix(condition, var, plain, &widths_there)?;
            condition = condition.given(var, value.clone());
            setting.push(value);
        }
        Ok(Some(Projection { widths, setting, widths_there }))
    }

    /// A value of `var` with which the condition still holds at some of its `widths`, and those widths.
    fn fix(
        &mut self,
        condition: Cond<'t>,
        var: Var,
        plain: [Rational; 2],
        widths: &Intervals,
    ) -> Result<(Rational, Intervals), Interrupted> {
        for value in plain {
            let there = self.widths(condition.given(var, value.clone()))?;
            if there.iter().any(|run| run.centre().is_integer()) {
                return Ok((value, there));
            }
        }
        let middle = |set: &Intervals| longest(set.iter()).map(|run| run.centre()).unwrap_or_default();
        let value = middle(&self.solver.project(condition.given(self.width, middle(widths)), var)?);
        Ok((value.clone(), self.widths(condition.given(var, value))?))
    }
}
