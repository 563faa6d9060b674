//! Writes a query as an SMT-LIB 2.6 script in QF_LRA, with one definition for each node so that sharing is kept.

use std::fmt;

use crate::Rational;
use crate::term::{Cond, Cut, Formula, Interval, Intervals, Node, NodeId, Store, Term, Terms, Var};

/// A script that asks whether `condition` can hold within the variables' ranges. `status` is the expected answer.
pub fn to_smtlib(terms: &Terms, condition: Cond, status: Option<bool>) -> String {
    Script { store: &terms.store(), formula: condition.formula(), excluded: None, status }.to_string()
}

pub(crate) struct Script<'a> {
    pub store: &'a Store,
    pub formula: Formula,
    /// Values that a variable may not take.
    pub excluded: Option<(Var, &'a Intervals)>,
    pub status: Option<bool>,
}

impl fmt::Display for Script<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let status = self.status.map_or("unknown", |satisfiable| if satisfiable { "sat" } else { "unsat" });
        writeln!(f, "(set-info :smt-lib-version 2.6)\n(set-logic QF_LRA)\n(set-info :status {status})")?;
        let mut nodes = self.store.postorder(self.formula.node(), |id| id == NodeId::TRIVIAL);
        if let Some(id) = self.excluded.map(|(var, _)| self.store.var_term(var).node()).filter(|id| !nodes.contains(id))
        {
            nodes.push(id);
        }
        for id in nodes {
            let (name, node) = (self.name(id), self.store.node(id));
            let sort = if node.is_boolean() { "Bool" } else { "Real" };
            match self.definition(node) {
                Some(body) => writeln!(f, "(define-fun {name} () {sort} {body})")?,
                None => writeln!(f, "(declare-fun {name} () {sort})")?,
            }
            if let Node::Var(var) = *node {
                writeln!(f, "(assert {})", self.within(var, self.store.range(var)))?;
            }
        }
        if let Some((var, set)) = self.excluded {
            set.iter().try_for_each(|interval| writeln!(f, "(assert (not {}))", self.within(var, &interval)))?;
        }
        writeln!(f, "(assert {})\n(check-sat)\n(exit)", self.formula(self.formula))
    }
}

impl Script<'_> {
    /// A symbol made unique by the node's number. Of a variable's name, it keeps what is safe in a symbol.
    fn name(&self, id: NodeId) -> String {
        let given = match *self.store.node(id) {
            Node::Var(var) => self.store.name(var),
            Node::BoolVar(index) => self.store.boolean_name(index),
            _ => return format!("n{}", id.index()),
        };
        format!("v{}_{}", id.index(), given.replace(|c: char| !c.is_ascii_alphanumeric(), "_"))
    }

    fn formula(&self, formula: Formula) -> String {
        match formula.as_constant() {
            Some(value) => value.to_string(),
            None if formula.is_negated() => format!("(not {})", self.name(formula.node())),
            None => self.name(formula.node()),
        }
    }

    fn term(&self, term: Term) -> String {
        match term.offset() {
            offset if term.node() == NodeId::TRIVIAL => number(&offset),
            offset if offset.is_zero() => self.name(term.node()),
            offset => format!("(+ {} {})", self.name(term.node()), number(&offset)),
        }
    }

    fn within(&self, var: Var, interval: &Interval) -> String {
        let name = self.term(self.store.var_term(var));
        let side = |cut: &Cut, if_before: &str, if_after: &str| match cut {
            Cut::At(value, after) => {
                format!("({} {name} {})", if *after { if_after } else { if_before }, number(value))
            }
            _ => "true".into(),
        };
        format!("(and {} {})", side(&interval.start, ">=", ">"), side(&interval.end, "<", "<="))
    }

    fn definition(&self, node: &Node) -> Option<String> {
        Some(match node {
            Node::Trivial | Node::Var(_) | Node::BoolVar(_) => return None,
            Node::Linear { monomials, constant } => {
                let products = monomials.iter().map(|(id, factor)| match factor.is_one() {
                    true => self.name(*id),
                    false => format!("(* {} {})", number(factor), self.name(*id)),
                });
                apply("+", products.chain((!constant.is_zero()).then(|| number(constant))))
            }
            Node::Group(inner) => self.name(*inner),
            Node::Max(a, b) => format!("(ite (>= {a} {b}) {a} {b})", a = self.term(*a), b = self.term(*b)),
            Node::Min(a, b) => format!("(ite (<= {a} {b}) {a} {b})", a = self.term(*a), b = self.term(*b)),
            Node::Ite(test, a, b) => format!("(ite {} {} {})", self.formula(*test), self.term(*a), self.term(*b)),
            Node::Select(cases) => {
                let (last, others) = cases.split_last()?;
                let open =
                    |&(test, term): &(Formula, Term)| format!("(ite {} {} ", self.formula(test), self.term(term));
                others.iter().map(open).chain([self.term(last.1), ")".repeat(others.len())]).collect()
            }
            Node::Negative { term, strict } => {
                format!("({} {} 0.0)", if *strict { "<" } else { "<=" }, self.term(*term))
            }
            Node::And(parts) => apply("and", parts.iter().map(|&part| self.formula(part))),
            Node::Iff(a, b) => format!("(= {} {})", self.formula(*a), self.formula(*b)),
        })
    }
}

/// An associative operator applied to one operand or more.
fn apply(operator: &str, operands: impl Iterator<Item = String>) -> String {
    let operands: Vec<String> = operands.collect();
    if operands.len() == 1 { operands.concat() } else { format!("({operator} {})", operands.join(" ")) }
}

pub(super) fn number(value: &Rational) -> String {
    let digits = value.abs().to_string();
    let size = digits.split_once('/').map_or(format!("{digits}.0"), |(num, den)| format!("(/ {num}.0 {den}.0)"));
    if value.is_negative() { format!("(- {size})") } else { size }
}
