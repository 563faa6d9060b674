//! `conform --generate`: random pages against the browser.

use anyhow::Context;
use boxproof_conformance::differential::{Conditions, Finding, Search};
use boxproof_conformance::generate::{Feature, Page};
use boxproof_conformance::{Browser, fixture};

use super::{Arguments, describe};
use crate::output::emit;
use crate::status::Status;

/// Narrow enough to crowd the boxes, odd, and wide.
const WIDTHS: [u32; 3] = [320, 517, 1000];

pub fn run(arguments: &Arguments, count: u64) -> anyhow::Result<Status> {
    let (environment, settings) = (&arguments.loading.environment()?, arguments.settings());
    let widths = if arguments.widths.is_empty() { &WIDTHS[..] } else { &arguments.widths };
    let features = if arguments.features.is_empty() { &Feature::CSS2[..] } else { &arguments.features };
    let (height, tolerance) = (arguments.height, arguments.tolerance());
    if let Some(folder) = &arguments.output {
        std::fs::create_dir_all(folder).with_context(|| format!("cannot create {}", folder.display()))?;
    }
    let mut browser = Browser::launch(&settings)?;
    let version = browser.version();
    let mut search = Search::new(&mut browser, Conditions { environment, widths, height, tolerance });
    let (mut agree, mut unsupported, mut repeats, mut cases) = (0, 0, 0, 0);
    for seed in (0..count).map(|index| arguments.seed.wrapping_add(index)) {
        let name = format!("seed-{seed}");
        match search.examine(Page::random(seed, features)).with_context(|| name.clone())? {
            Finding::Agrees => agree += 1,
            Finding::Unsupported => unsupported += 1,
            Finding::Repeat => repeats += 1,
            Finding::New(case) => {
                cases += 1;
                let (html, document) = (case.page.to_string(), case.page.document(environment));
                let difference = describe::difference(&name, &document, &case.comparison, arguments.verbose);
                let body = html.split_once('\n').map_or(&*html, |(_doctype, body)| body);
                emit(None, &format!("{difference}  {}\n\n", body.replace('\n', "&#10;")))?;
                if let Some(folder) = &arguments.output {
                    let views = widths.iter().map(|&width| settings.view(width, height));
                    let json = fixture::to_json(&version, tolerance, &views.zip(case.geometries).collect::<Vec<_>>());
                    emit(Some(&folder.join(format!("{name}.html"))), &html)?;
                    emit(Some(&folder.join(format!("{name}.json"))), &json)?;
                }
            }
        }
    }
    let differ = cases + repeats;
    let summary = format!("{agree} agree, {unsupported} unsupported, {differ} differ in {cases} distinct ways");
    emit(None, &format!("{count} pages in {version}: {summary}\n"))?;
    Ok(if differ > 0 {
        Status::Violated
    } else if unsupported > 0 {
        Status::Unknown
    } else {
        Status::Success
    })
}
