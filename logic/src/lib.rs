//! Visual logic, the built-in rules, and the prover that checks them at every window size and font size.
//!
//! [`Rule`]s compile to a [`Program`]. A [`Checker`] runs it on pages, and gives a [`Report`] for each.
//!
//! ```
//! use std::sync::Arc;
//!
//! use boxproof_logic::layout::{Document, style::Url};
//! use boxproof_logic::{Checker, Options, Program, Rule, Verdict};
//!
//! let page = "<!doctype html><body style='margin: 0'><nav style='width: 50%'>Menu</nav>";
//! let document = Document::load(&Url::parse("memory:page")?, Arc::new(move |_: &Url| Ok(page.into())))?;
//! let rules = Rule::parse("menu.vl", "rule roomy: forall b: b in $(nav) => b.width >= 200")?;
//!
//! let report = Checker::new(Program::compile(&rules)?, Options::default())?.check(&document);
//! assert_eq!(report.results[0].verdict, Verdict::Violated);
//! assert_eq!(report.results[0].violations[0].ranges[0].width.to_string(), "[320, 400)");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod language;
mod paint;
mod prove;
mod report;
mod scene;
mod search;

pub use boxproof_layout as layout;
pub use boxproof_solver as solver;
pub use language::{Error, Level, Program, Rule, nearest};
pub use prove::{Checker, Method, Options, OptionsError};
pub use report::{Culprit, FailingRange, Named, Report, Review, RuleResult, Verdict, Violation};
