//! Confirms a recorded query from its text alone.

use super::{Session, Settings};
use crate::Limits;

/// What the script's status claims, and what was found in its place.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("a query recorded as {claimed} could not be certified: the answer is {found}")]
pub struct Uncertified {
    claimed: &'static str,
    found: String,
}

/// Confirms the status of a script from [`Solver::take_recorded`](crate::Solver::take_recorded) or
/// [`to_smtlib`](crate::to_smtlib): `unsat` by a checked certificate, and `sat` by evaluating a model.
pub fn certify(script: &str, limits: &Limits) -> Result<(), Uncertified> {
    let claimed = if script.lines().any(|line| line == "(set-info :status sat)") { "sat" } else { "unsat" };
    let mut session = Session::new(Settings { limits: limits.clone(), certify: true, ..Settings::default() });
    let mut output = Vec::new();
    let found = match session.run(script.as_bytes(), &mut output) {
        Ok(()) => String::from_utf8_lossy(&output).trim_end().to_owned(),
        Err(error) => error.to_string(),
    };
    if found == claimed { Ok(()) } else { Err(Uncertified { claimed, found }) }
}
