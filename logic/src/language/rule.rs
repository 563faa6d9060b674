//! Rules as they were written, before they are compiled.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::error::{Error, Fault, Source, nearest};
use super::syntax::{Assertion, Definition, Expr, Form};
use super::{infix, vizassert};

macro_rules! rule_files {
    ($($name:literal),* $(,)?) => {
        &[$((concat!($name, ".vl"), include_str!(concat!("../../rules/", $name, "/rule.vl")))),*]
    };
}

const BUILT_IN: &[(&str, &str)] = rule_files![
    "no-horizontal-scroll",
    "overlapping-text",
    "interactive-onscreen",
    "accessible-offscreen",
    "contrast",
    "clipped-text",
    "reflow",
    "target-size",
    "obscured-control",
    "text-size",
    "line-width",
    "line-spacing",
    "heading-size",
    "element-collision",
    "element-protrusion",
    "stray-wrap",
    "small-range",
    "no-text-on-image",
    "dropdown-hidden",
    "columns-aligned",
    "text-within",
    "button-size",
];

/// The built-in rules that run only when they are asked for.
const ON_REQUEST: &[(&str, &str)] = rule_files!["text-spacing"];

/// How much a violation matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    /// It is shown, and fails nothing.
    Advice,
    /// It fails the check.
    Failure,
}

impl std::fmt::Display for Level {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.pad(if *self == Level::Advice { "advice" } else { "failure" })
    }
}

/// Where a rule comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Provenance {
    Default,
    OnRequest,
    User,
    /// A `.vizassert` file, whose tests name every element that any page might have.
    VizAssert,
}

/// A named assertion, with its parameters.
#[derive(Clone, Debug)]
pub struct Rule {
    pub(super) source: Arc<Source>,
    pub(super) definitions: Arc<[Definition]>,
    pub(super) assertion: Assertion,
    /// The value that was set for each parameter.
    pub(super) settings: Vec<Option<(Arc<Source>, Expr)>>,
    /// Whether a finding is only advice if it needs a window that is very narrow for the font size.
    pub(super) lenient: bool,
    pub(super) provenance: Provenance,
}

impl Rule {
    /// The rules that come with boxproof.
    pub fn built_in() -> Vec<Rule> {
        let parsed = |files: &'static [(&str, &str)], provenance| {
            let rules = files.iter().flat_map(|(name, text)| Rule::parse(name, text).expect("built-in rules parse"));
            rules.map(move |rule| Rule { lenient: true, provenance, ..rule })
        };
        parsed(BUILT_IN, Provenance::Default).chain(parsed(ON_REQUEST, Provenance::OnRequest)).collect()
    }

    /// Whether it is a built-in rule that runs unless others are chosen.
    pub fn is_default(&self) -> bool {
        self.provenance == Provenance::Default && self.assertion.parameters.iter().all(|it| it.default.is_some())
    }

    /// The rules of a file. If its name ends in `.vizassert` it has that syntax, and otherwise the infix one.
    pub fn parse(file_name: &str, text: &str) -> Result<Vec<Rule>, Error> {
        let source = Source::new(file_name, text);
        let is_vizassert = file_name.to_ascii_lowercase().ends_with(".vizassert");
        let parse = if is_vizassert { vizassert::file } else { infix::file };
        let file = parse(&source.text).map_err(|fault| fault.within(&source))?;
        let mut names = FxHashSet::default();
        if let Some(twin) = file.assertions.iter().find(|assertion| !names.insert(&assertion.name)) {
            let message = format!("there is already a rule named `{}`", twin.name);
            return Err(Fault { span: twin.span.clone(), message }.within(&source));
        }
        let definitions = Arc::<[Definition]>::from(file.definitions);
        let rule = |assertion: Assertion| Rule {
            source: source.clone(),
            definitions: definitions.clone(),
            settings: vec![None; assertion.parameters.len()],
            assertion,
            lenient: false,
            provenance: if is_vizassert { Provenance::VizAssert } else { Provenance::User },
        };
        Ok(file.assertions.into_iter().map(rule).collect())
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.assertion.name
    }

    /// The first line of its documentation.
    pub fn summary(&self) -> &str {
        self.assertion.documentation.lines().next().unwrap_or_default()
    }

    /// The text of the file that it is in.
    pub fn file_text(&self) -> &str {
        &self.source.text
    }

    /// How much its violations matter.
    pub fn level(&self) -> Level {
        self.assertion.level
    }

    /// Makes every violation a failure.
    pub fn promote(&mut self) {
        (self.assertion.level, self.lenient) = (Level::Failure, false);
    }

    /// Makes every violation advice.
    pub fn demote(&mut self) {
        self.assertion.level = Level::Advice;
    }

    /// The parameters that must be [set](Rule::set) before it can run.
    pub fn missing_parameters(&self) -> impl Iterator<Item = &str> {
        let parameters = self.assertion.parameters.iter().zip(&self.settings);
        let missing = parameters.filter(|(parameter, setting)| parameter.default.is_none() && setting.is_none());
        missing.map(|(parameter, _)| parameter.name.as_str())
    }

    /// Sets a parameter: to a CSS selector if it stands for one, and otherwise to an expression.
    pub fn set(&mut self, parameter: &str, value: &str) -> Result<(), Error> {
        let parameters = &self.assertion.parameters;
        let Some(index) = parameters.iter().position(|known| known.name == parameter) else {
            let hint = nearest(parameter, parameters.iter().map(|known| known.name.as_str()));
            let message = format!("`{}` has no parameter `{parameter}`{hint}", self.name());
            return Err(Fault { span: self.assertion.span.clone(), message }.within(&self.source));
        };
        let source = Source::new(&format!("{}.{parameter}", self.name()), value);
        let expression = match parameters[index].default.as_ref().map(|default| &default.form) {
            None | Some(Form::Selector(_)) => Expr::new(Form::Selector(source.text.clone()), 0..source.text.len()),
            Some(_) => infix::expression(&source.text),
        };
        let expression = expression.map_err(|fault| fault.within(&source))?;
        self.settings[index] = Some((source, expression));
        Ok(())
    }
}
