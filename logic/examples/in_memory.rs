//! Proves an assertion about a page that is held in memory, at every window size and font size.

use std::sync::Arc;

use boxproof_logic::layout::Document;
use boxproof_logic::layout::style::Url;
use boxproof_logic::{Checker, Options, Program, Rule, Verdict};

const PAGE: &str = "<!doctype html><nav style='width: 50%; min-width: 200px'>Menu</nav>";
const RULE: &str = "rule roomy: forall b: b in $(nav) => b.width >= 200";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let document = Document::load(&Url::parse("memory:page")?, Arc::new(|_: &Url| Ok(PAGE.into())))?;
    let checker = Checker::new(Program::compile(&Rule::parse("menu.vl", RULE)?)?, Options::default())?;
    let result = checker.check(&document).results.remove(0);
    assert_eq!(result.verdict, Verdict::Proved);
    println!("{}: {}", result.rule, result.verdict);
    Ok(())
}
