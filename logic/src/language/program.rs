//! Compiles rules together, so that they share their selectors and filters.

use std::sync::Arc;

use super::claim::{Claim, shortfall};
use super::elaborate::{Elaborator, MOST_VARIABLES, Scope, Value};
use super::error::{Checked, Error, Fault, fault};
use super::filter::Filters;
use super::formula::{Place, SelectorId, Selectors, Slot};
use super::rule::{Level, Provenance, Rule};
use super::syntax::{Blame, Domain};

/// Rules that are ready to be checked on any number of pages.
#[derive(Default)]
pub struct Program {
    pub(crate) rules: Vec<Compiled>,
    /// What the rules assert, and what they leave to a person.
    pub(crate) claims: Vec<Claim>,
    pub(crate) selectors: Selectors,
    pub(crate) filters: Filters,
    /// Whether any rule uses `span`, which takes some work.
    pub(crate) reads_span: bool,
    /// Whether any rule uses a contrast, for which images are decoded.
    pub(crate) reads_contrast: bool,
}

/// A claim's place in [`Program::claims`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct ClaimId(pub usize);

pub(crate) struct Compiled {
    pub name: String,
    pub summary: Arc<str>,
    pub level: Level,
    pub lenient: bool,
    pub domain: Domain,
    pub wider: bool,
    pub blame: Blame,
    /// The selectors that the user wrote.
    pub written: Vec<SelectorId>,
    /// Whether one of them that matches nothing is taken for a mistake.
    pub needs_matches: bool,
    pub claim: ClaimId,
    pub unit: String,
    /// The claim that no box needs a person's look, and why one would.
    pub review: Option<(ClaimId, String)>,
}

impl Compiled {
    /// What it asserts, and what it leaves to a person.
    pub fn claims(&self) -> impl Iterator<Item = ClaimId> {
        std::iter::once(self.claim).chain(self.review.as_ref().map(|(claim, _)| *claim))
    }
}

fn is_users(rule: &Rule) -> bool {
    matches!(rule.provenance, Provenance::User | Provenance::VizAssert)
}

impl Program {
    /// Checks the sorts and the linearity of the rules, and prepares them.
    pub fn compile(rules: &[Rule]) -> Result<Program, Error> {
        let mut program = Program::default();
        for rule in rules {
            let (mut scope, mut written) = (Scope::new(), Vec::new());
            for (parameter, setting) in rule.assertion.parameters.iter().zip(&rule.settings) {
                let (source, expression) = match (setting, &parameter.default) {
                    (Some((source, expression)), _) => (source, expression),
                    (None, Some(default)) => (&rule.source, default),
                    (None, None) => {
                        let message = format!("`{}.{}` must be set to a selector", rule.name(), parameter.name);
                        return Err(Fault { span: parameter.span.clone(), message }.within(&rule.source));
                    }
                };
                // A value from elsewhere cannot use the file's definitions, whose faults would point into it.
                let definitions = if setting.is_some() { &[][..] } else { &rule.definitions };
                let mut elaborator = Elaborator::new(definitions, &mut program.selectors, MOST_VARIABLES);
                let value = elaborator.value(expression, &mut Scope::new()).map_err(|fault| fault.within(source))?;
                if setting.is_some() || is_users(rule) {
                    written.append(&mut elaborator.written);
                }
                program.reads_span |= elaborator.reads_span;
                program.reads_contrast |= elaborator.reads_contrast;
                scope.push((&parameter.name, value));
            }
            program.add(rule, scope, written).map_err(|fault| fault.within(&rule.source))?;
        }
        Ok(program)
    }

    fn add<'a>(&mut self, rule: &'a Rule, parameters: Scope<'a>, mut written: Vec<SelectorId>) -> Checked<()> {
        let assertion = &rule.assertion;
        let variables = assertion.variables.len();
        if variables > MOST_VARIABLES {
            return fault(&assertion.span, format!("a rule may range over at most {MOST_VARIABLES} boxes"));
        }
        let bound = assertion.variables.iter().enumerate();
        let bound = bound.map(|(slot, name)| (name.as_str(), Value::Place(Place::Bound(Slot(slot)).into())));
        let mut scope: Scope = parameters.into_iter().chain(bound).collect();
        let mut elaborator = Elaborator::new(&rule.definitions, &mut self.selectors, variables);
        let body = elaborator.single(&assertion.body, &mut scope)?.test(0)?;
        let (amount, unit) = match &assertion.amount {
            Some((amount, unit)) => (Some(elaborator.single(amount, &mut scope)?.quantity(0)?), unit.clone()),
            None => (shortfall(&body), String::new()),
        };
        let review =
            assertion.review.as_ref().map(|(test, why)| Ok((elaborator.single(test, &mut scope)?.test(0)?, why)));
        let review = review.transpose()?;
        if is_users(rule) {
            written.append(&mut elaborator.written);
        }
        written.sort_unstable_by_key(|selector| selector.0);
        written.dedup();
        self.reads_span |= elaborator.reads_span;
        self.reads_contrast |= elaborator.reads_contrast;

        let mut never = |condition, amount| {
            self.claims.push(Claim::never(condition, variables, amount, &mut self.filters));
            ClaimId(self.claims.len() - 1)
        };
        self.rules.push(Compiled {
            name: assertion.name.clone(),
            summary: rule.summary().into(),
            level: assertion.level,
            lenient: rule.lenient,
            domain: assertion.domain,
            claim: never(!body, amount),
            unit,
            written,
            wider: assertion.wider,
            blame: assertion.blame.clone(),
            needs_matches: rule.provenance != Provenance::VizAssert,
            review: review.map(|(test, why)| (never(test, None), why.clone())),
        });
        Ok(())
    }
}
