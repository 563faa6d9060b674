//! The results of `check` as SARIF 2.1.0.

use boxproof_layout::style::Url;
use boxproof_logic::{Level, Options, Rule};
use serde_json::{Value, json};

use super::{Checked, wording};
use crate::output::printable;

/// The JSON text, a result at a time.
pub fn write(checked: &[Checked], rules: &[Rule], options: &Options) -> impl Iterator<Item = String> {
    let errors = checked.iter().filter_map(|page| page.report.as_ref().err());
    let problems: Vec<_> =
        errors.map(|error| json!({"level": "error", "message": message(&printable(error))})).collect();
    let describe = |rule: &Rule| {
        let summary = if rule.summary().is_empty() { rule.name() } else { rule.summary() };
        json!({"id": rule.name(), "shortDescription": {"text": summary}})
    };
    let rules: Vec<_> = rules.iter().map(describe).collect();
    let frame = json!({
        "$schema": "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {"name": "boxproof", "version": env!("CARGO_PKG_VERSION"), "rules": rules}},
            "invocations": [{"executionSuccessful": problems.is_empty(), "toolExecutionNotifications": problems}],
            "results": [],
        }],
    });
    super::to_json_with(frame, "results", checked.iter().flat_map(|page| results(page, options)))
}

fn results(page: &Checked, options: &Options) -> Vec<Value> {
    let mut results = Vec::new();
    for result in page.results() {
        let entry = |kind: &str, level: &str, text: &str, line| {
            json!({
                "ruleId": result.rule, "kind": kind, "level": level,
                "message": message(&format!("{text}{}", page.variant)), "locations": [location(&page.page, line)],
            })
        };
        for violation in &result.violations {
            let text = format!("{}\n{}", result.summary, wording::message(page, result, violation, options));
            let level = if violation.level == Level::Failure { "error" } else { "note" };
            let line = violation.boxes.first().map_or(1, |culprit| culprit.element.line);
            let found = results.push_mut(entry("fail", level, text.trim_start(), line));
            found["partialFingerprints"] = json!({"elements/v1": page.detail(result, violation).identity});
            let related = violation.declarations.iter().enumerate().map(|(id, source)| {
                let mut place = location(&source.file, source.line);
                (place["id"], place["message"]) = (id.into(), message(&printable(&source.text)));
                place
            });
            found["relatedLocations"] = related.collect();
        }
        results.extend(result.reason.iter().map(|reason| entry("open", "none", &printable(reason), 1)));
        results.extend(result.review.iter().map(|review| {
            let line = review.elements.first().map_or(1, |element| element.line);
            entry("review", "none", &printable(&wording::review(review)), line)
        }));
    }
    results
}

/// Brackets would make a link, and braces a placeholder (SARIF 3.11.5 and 3.11.6).
fn message(text: &str) -> Value {
    let text = text.replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]");
    json!({"text": text.replace('{', "{{").replace('}', "}}")})
}

fn location(file: &str, line: u32) -> Value {
    json!({"physicalLocation": {"artifactLocation": {"uri": uri(file)}, "region": {"startLine": line.max(1)}}})
}

/// A relative path stays relative, which is how code hosts find the file.
fn uri(file: &str) -> String {
    let absolute = Url::from_file_path(file).ok().or_else(|| Url::parse(file).ok());
    let encoded = |byte: u8| match char::from(byte) {
        std::path::MAIN_SEPARATOR => "/".to_owned(),
        plain if plain.is_ascii_alphanumeric() || "-._~/".contains(plain) => plain.to_string(),
        _ => format!("%{byte:02X}"),
    };
    absolute.map_or_else(|| file.trim_start_matches("./").bytes().map(encoded).collect(), String::from)
}
