//! Which rules to run: the built-in ones and the user's own, chosen and configured by flags and `boxproof.toml`.

use std::path::PathBuf;

use anyhow::{Context, anyhow, bail, ensure};
use boxproof_logic::{Rule, nearest};

use crate::config::{Config, Severity};

/// The flags that choose rules.
#[derive(clap::Args)]
pub struct Selection {
    /// The rules to run, or `default`, `all` or `none`. A rule that is named here always counts
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    rules: Vec<String>,
    /// A file of your own rules, in visual logic or as a .vizassert file
    #[arg(long = "assert", value_name = "FILE")]
    assertions: Vec<PathBuf>,
    /// Set a parameter of a rule, as in `text-size.minimum=12`
    #[arg(long = "set", value_name = "RULE.NAME=VALUE")]
    settings: Vec<String>,
}

/// The place of the rule with this name.
pub fn position(rules: &[Rule], name: &str) -> anyhow::Result<usize> {
    let found = rules.iter().position(|rule| rule.name() == name);
    found.ok_or_else(|| anyhow!("there is no rule named `{name}`{}", nearest(name, rules.iter().map(Rule::name))))
}

impl Selection {
    /// The chosen rules, with their parameters set.
    pub fn rules(&self, config: &Config) -> anyhow::Result<Vec<Rule>> {
        let own = self.own_rules(config)?;
        let mut all = Rule::built_in();
        all.retain(|rule| own.iter().all(|other| other.name() != rule.name()));
        let built_in = all.len();
        all.extend(own);
        // Whether a rule runs by default does not depend on what is set.
        let is_complete = |rule: &Rule| rule.missing_parameters().next().is_none();
        let defaults: Vec<_> = (0..built_in).filter(|&index| all[index].is_default()).collect();
        let mut configured = Vec::new();
        let known = |all: &[Rule], name: &str| position(all, name).with_context(|| config.name.clone());
        for name in config.ignore.iter().filter_map(|ignore| ignore.rule.as_ref()) {
            known(&all, name)?;
        }
        for (name, parameters) in &config.set {
            let index = known(&all, name)?;
            for (parameter, value) in parameters {
                all[index].set(parameter, &value.to_string()).with_context(|| config.name.clone())?;
            }
            configured.push(index);
        }
        let mut off = Vec::new();
        for (name, severity) in &config.levels {
            let index = known(&all, name)?;
            match severity {
                Severity::Failure => all[index].promote(),
                Severity::Advice => all[index].demote(),
                Severity::Off => off.push(index),
            }
            configured.push(index);
        }
        for setting in &self.settings {
            let parts = setting.split_once('=').and_then(|(key, value)| Some((key.trim().rsplit_once('.')?, value)));
            let Some(((rule, parameter), value)) = parts else { bail!("--set {setting}: expected RULE.NAME=VALUE") };
            let index = position(&all, rule)?;
            all[index].set(parameter, value)?;
            configured.push(index);
        }

        let (mut chosen, is_flagged) = (Vec::new(), !self.rules.is_empty());
        let usual = [if self.assertions.is_empty() { "default" } else { "none" }.to_owned()];
        let names = [&self.rules[..], &config.rules].into_iter().find(|names| !names.is_empty()).unwrap_or(&usual);
        for name in names.iter().map(|name| name.trim()) {
            match name {
                "none" => chosen.extend(built_in..all.len()),
                "default" => chosen.extend(defaults.iter().copied().chain(built_in..all.len())),
                "all" => chosen.extend((0..all.len()).filter(|&index| index >= built_in || is_complete(&all[index]))),
                _ if is_flagged => {
                    let index = position(&all, name)?;
                    all[index].promote();
                    off.retain(|&other| other != index);
                    chosen.push(index);
                }
                _ => chosen.push(known(&all, name)?),
            }
        }
        if !is_flagged {
            chosen.extend(configured.into_iter().chain(built_in..all.len()));
        }
        chosen.retain(|index| !off.contains(index));
        let mut rules: Vec<Rule> = Vec::new();
        for rule in chosen.into_iter().map(|index| &all[index]) {
            if let Some(parameter) = rule.missing_parameters().next() {
                bail!("`{0}` needs a selector: add --set '{0}.{parameter}=SELECTOR'", rule.name());
            }
            if rules.iter().all(|other| other.name() != rule.name()) {
                rules.push(rule.clone());
            }
        }
        Ok(rules)
    }

    fn own_rules(&self, config: &Config) -> anyhow::Result<Vec<Rule>> {
        let mut own: Vec<Rule> = Vec::new();
        for path in config.assert.iter().filter(|path| !self.assertions.contains(path)).chain(&self.assertions) {
            let name = path.display().to_string();
            let rules = Rule::parse(&name, &crate::load::read_text(path)?)?;
            ensure!(!rules.is_empty(), "there is no rule in {name}");
            if let Some(twin) = rules.iter().find(|rule| own.iter().any(|other| other.name() == rule.name())) {
                bail!("{name}: an earlier file already has a rule named `{}`", twin.name());
            }
            own.extend(rules);
        }
        Ok(own)
    }
}
