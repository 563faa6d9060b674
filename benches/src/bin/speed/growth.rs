//! How time and memory grow with the size of a page, and with the number of pages.

use boxproof_benches::{KINDS, article};

use crate::subject::{Cost, Subject};
use crate::{heading, row};

const TIMES: [usize; 3] = [1, 10, 100];

fn cell(cost: Cost) -> String {
    format!("{:.2} s, {:.0} MB", cost.seconds, cost.megabytes)
}

pub fn by_kind(subject: &Subject) -> anyhow::Result<()> {
    heading(&["Kind", "1×", "10×", "100×", "Worst step in time", "In memory"]);
    for kind in KINDS {
        let cost = |times| subject.check(&subject.write("grown.html", &kind.page(times))?, "--timeout 600");
        let costs = TIMES.into_iter().map(cost).collect::<anyhow::Result<Vec<_>>>()?;
        let worst = |of: fn(&Cost) -> f64| costs.windows(2).map(|pair| of(&pair[1]) / of(&pair[0])).fold(0.0, f64::max);
        let steps = [worst(|it| it.seconds), worst(|it| it.megabytes)].map(|step| format!("{step:.1}×"));
        row(&[&[kind.name.to_owned()], &costs.iter().copied().map(cell).collect::<Vec<_>>()[..], &steps].concat());
    }
    Ok(())
}

pub fn of_a_site(subject: &Subject) -> anyhow::Result<()> {
    let page = article(2);
    let (head, rest) = page.split_once("<style>").unwrap_or_default();
    let (style, body) = rest.split_once("</style>").unwrap_or_default();
    // A site's sheet is mostly about other pages than the one at hand.
    let unused = (0..2000)
        .map(|index| format!(".widget-{index} > .part {{ margin: {index}px; color: #{:03} }}\n", index % 1000));
    let style: String = std::iter::once(style.to_owned()).chain(unused).collect();
    heading(&["Pages", "One core", "Two cores", "Gain"]);
    for count in [100, 1000] {
        let folder = format!("site-{count}");
        subject.write(&format!("{folder}/site.css"), &style)?;
        for index in 0..count {
            let html = format!("{head}<link rel=stylesheet href=/site.css><h1>Page {index}</h1>{body}");
            subject.write(&format!("{folder}/{index}.html"), &html)?;
        }
        let [one, two] = [1, 2].map(|jobs| subject.check(&subject.path(&folder), &format!("--jobs {jobs}")));
        let (one, two) = (one?, two?);
        row(&[count.to_string(), cell(one), cell(two), format!("{:.2}×", one.seconds / two.seconds)]);
    }
    Ok(())
}
