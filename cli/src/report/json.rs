//! The results of `check` as JSON.

use std::collections::BTreeMap;

use boxproof_logic::{Named, RuleResult, Violation};
use serde::Serialize;
use serde_json::{Value, json};

use super::{Checked, Confirmation, number, rectangle};

#[derive(Serialize)]
struct Page<'a> {
    page: String,
    results: Vec<Outcome<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<&'a String>,
    warnings: &'a [String],
    solver: BTreeMap<&'static str, u64>,
}

#[derive(Serialize)]
struct Outcome<'a> {
    rule: &'a str,
    verdict: String,
    violations: Vec<Finding<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<&'a str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    review: Vec<Review<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    accepted: Option<usize>,
}

#[derive(Serialize)]
struct Finding<'a> {
    level: String,
    at: Window,
    boxes: Vec<Element<'a>>,
    ranges: Vec<Range>,
    #[serde(skip_serializing_if = "Option::is_none")]
    amount: Option<Value>,
    #[serde(skip_serializing_if = "str::is_empty")]
    unit: &'a str,
    needs_scrollbar: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    declarations: Vec<Declaration<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    confirmation: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    difference: Option<String>,
}

#[derive(Serialize)]
struct Declaration<'a> {
    text: &'a str,
    file: &'a str,
    line: u32,
}

#[derive(Serialize)]
struct Window {
    width: Value,
    height: Value,
    font_size: u32,
    scrollbar: u32,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    vary: BTreeMap<String, Value>,
}

#[derive(Serialize)]
struct Element<'a> {
    selector: &'a str,
    xpath: &'a str,
    line: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    rect: Option<[Value; 4]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<&'a str>,
}

#[derive(Serialize)]
struct Range {
    font_size: u32,
    width: [Value; 2],
}

#[derive(Serialize)]
struct Review<'a> {
    boxes: Vec<Element<'a>>,
    reason: &'a str,
}

/// The JSON text, a page at a time.
pub fn write(checked: &[Checked]) -> impl Iterator<Item = String> {
    super::to_json_with(json!({"format": 1, "pages": []}), "pages", checked.iter().map(page))
}

fn page(checked: &Checked) -> Page<'_> {
    Page {
        page: checked.name(),
        results: checked.results().iter().map(|result| outcome(checked, result)).collect(),
        error: checked.report.as_ref().err(),
        warnings: &checked.warnings,
        solver: checked.report.iter().flat_map(|report| report.stats.counters()).collect(),
    }
}

fn outcome<'a>(checked: &Checked, result: &'a RuleResult) -> Outcome<'a> {
    let review =
        result.review.iter().map(|it| Review { boxes: it.elements.iter().map(element).collect(), reason: &it.reason });
    Outcome {
        rule: &result.rule,
        verdict: result.verdict.to_string(),
        violations: result
            .violations
            .iter()
            .map(|it| finding(it, checked.detail(result, it).confirmation.as_ref()))
            .collect(),
        reason: result.reason.as_deref(),
        review: review.collect(),
        accepted: checked.suppressed.get(&result.rule).copied(),
    }
}

fn element(named: &Named) -> Element<'_> {
    Element { selector: &named.selector, xpath: &named.xpath, line: named.line, rect: None, text: None }
}

fn finding<'a>(violation: &'a Violation, confirmation: Option<&Confirmation>) -> Finding<'a> {
    let at = violation.at;
    let boxes = violation.boxes.iter().map(|it| Element {
        rect: Some(rectangle(it.rect)),
        text: it.text.as_deref(),
        ..element(&it.element)
    });
    Finding {
        level: violation.level.to_string(),
        at: Window {
            width: number(at.width),
            height: number(at.height),
            font_size: at.font_size,
            scrollbar: at.scrollbar,
            vary: violation.variations.iter().map(|it| (it.to_string(), number(*it.range.start()))).collect(),
        },
        boxes: boxes.collect(),
        ranges: violation
            .ranges
            .iter()
            .map(|range| Range { font_size: range.font_size, width: range.bounds().map(number) })
            .collect(),
        amount: violation.amount.map(number),
        unit: &violation.unit,
        needs_scrollbar: violation.needs_scrollbar,
        confirmation: confirmation.map(|confirmation| match confirmation {
            Confirmation::Confirmed => "confirmed",
            Confirmation::Differs(_) => "differs",
            Confirmation::Untried => "untried",
        }),
        difference: if let Some(Confirmation::Differs(how)) = confirmation {
            Some(format!("Chromium {how}"))
        } else {
            None
        },
        declarations: violation
            .declarations
            .iter()
            .map(|it| Declaration { text: &it.text, file: &it.file, line: it.line })
            .collect(),
    }
}
