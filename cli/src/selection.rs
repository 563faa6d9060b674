//! Which rules to run: the built-in ones and the user's own, chosen and configured by flags and `boxproof.toml`.

use std::ops::Range;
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

/// Every rule that may be chosen, the built-in ones first.
struct Catalogue {
    all: Vec<Rule>,
    /// The places of the user's own.
    own: Range<usize>,
    /// Those that run by default, whatever is set.
    defaults: Vec<usize>,
    /// Those that were given a parameter or a level.
    configured: Vec<usize>,
    off: Vec<usize>,
}

impl Catalogue {
    /// A rule of the user's replaces the built-in one of its name.
    fn new(own: Vec<Rule>) -> Catalogue {
        let mut all = Rule::built_in();
        all.retain(|rule| own.iter().all(|other| other.name() != rule.name()));
        let built_in = all.len();
        let defaults = (0..built_in).filter(|&index| all[index].is_default()).collect();
        all.extend(own);
        Catalogue { own: built_in..all.len(), all, defaults, configured: Vec::new(), off: Vec::new() }
    }

    /// Takes in the parameters and the levels of `boxproof.toml`, and checks the names in its ignores.
    fn configure(&mut self, config: &Config) -> anyhow::Result<()> {
        for name in config.ignore.iter().filter_map(|ignore| ignore.rule.as_ref()) {
            position(&self.all, name)?;
        }
        for (name, parameters) in &config.set {
            let index = position(&self.all, name)?;
            for (parameter, value) in parameters {
                self.all[index].set(parameter, &value.to_string())?;
            }
            self.configured.push(index);
        }
        for (name, severity) in &config.levels {
            let index = position(&self.all, name)?;
            match severity {
                Severity::Failure => self.all[index].promote(),
                Severity::Advice => self.all[index].demote(),
                Severity::Off => self.off.push(index),
            }
            self.configured.push(index);
        }
        Ok(())
    }

    /// Takes in one `--set`.
    fn set(&mut self, setting: &str) -> anyhow::Result<()> {
        let parts = setting.split_once('=').and_then(|(key, value)| Some((key.trim().rsplit_once('.')?, value)));
        let Some(((rule, parameter), value)) = parts else { bail!("--set {setting}: expected RULE.NAME=VALUE") };
        let index = position(&self.all, rule)?;
        self.all[index].set(parameter, value)?;
        self.configured.push(index);
        Ok(())
    }

    /// The rules that `default`, `all` or `none` stands for. The user's own are in each.
    fn group(&self, name: &str) -> Option<Vec<usize>> {
        let is_complete = |index: &usize| self.all[*index].missing_parameters().next().is_none();
        let built_in = match name {
            "none" => Vec::new(),
            "default" => self.defaults.clone(),
            "all" => (0..self.own.start).filter(is_complete).collect(),
            _ => return None,
        };
        Some(built_in.into_iter().chain(self.own.clone()).collect())
    }

    /// Makes a rule count whatever its level, and returns its place.
    fn insist_on(&mut self, name: &str) -> anyhow::Result<usize> {
        let index = position(&self.all, name)?;
        self.all[index].promote();
        self.off.retain(|&other| other != index);
        Ok(index)
    }

    /// Each of the chosen rules once, but for those that are off.
    fn pick(&self, chosen: &[usize]) -> anyhow::Result<Vec<Rule>> {
        let mut rules: Vec<Rule> = Vec::new();
        for rule in chosen.iter().filter(|index| !self.off.contains(index)).map(|&index| &self.all[index]) {
            if let Some(parameter) = rule.missing_parameters().next() {
                bail!("`{0}` needs a selector: add --set '{0}.{parameter}=SELECTOR'", rule.name());
            }
            if rules.iter().all(|other| other.name() != rule.name()) {
                rules.push(rule.clone());
            }
        }
        Ok(rules)
    }
}

impl Selection {
    /// The chosen rules, with their parameters set.
    pub fn rules(&self, config: &Config) -> anyhow::Result<Vec<Rule>> {
        let mut catalogue = Catalogue::new(self.own_rules(config)?);
        catalogue.configure(config).with_context(|| config.name.clone())?;
        self.settings.iter().try_for_each(|setting| catalogue.set(setting))?;

        let (mut chosen, is_flagged) = (Vec::new(), !self.rules.is_empty());
        let usual = [if self.assertions.is_empty() { "default" } else { "none" }.to_owned()];
        let names = [&self.rules[..], &config.rules].into_iter().find(|names| !names.is_empty()).unwrap_or(&usual);
        for name in names.iter().map(|name| name.trim()) {
            match catalogue.group(name) {
                Some(group) => chosen.extend(group),
                None if is_flagged => chosen.push(catalogue.insist_on(name)?),
                None => chosen.push(position(&catalogue.all, name).with_context(|| config.name.clone())?),
            }
        }
        if !is_flagged {
            chosen.extend(catalogue.configured.iter().copied().chain(catalogue.own.clone()));
        }
        catalogue.pick(&chosen)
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
