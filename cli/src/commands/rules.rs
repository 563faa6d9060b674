//! `boxproof rules`: the list of built-in rules, or the source of one.

use boxproof_logic::Rule;

use crate::output::emit;
use crate::selection::position;
use crate::status::Status;

#[derive(clap::Args)]
pub struct Arguments {
    /// The rule to show
    name: Option<String>,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<Status> {
    let rules = Rule::built_in();
    let row = |rule: &Rule| {
        let runs = if rule.missing_parameters().next().is_some() {
            "needs a selector"
        } else if rule.is_default() {
            "default"
        } else {
            "on request"
        };
        format!("{:22}{:9}{runs:18}{}\n", rule.name(), rule.level(), rule.summary())
    };
    let text = match &arguments.name {
        Some(name) => rules[position(&rules, name)?].file_text().to_owned(),
        None => rules.iter().map(row).collect(),
    };
    emit(None, &text)?;
    Ok(Status::Success)
}
