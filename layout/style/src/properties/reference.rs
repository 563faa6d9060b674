//! The list of supported CSS, written from the property tables.

use super::shorthands::{LOGICAL, PHYSICAL, PREFIXED};
use super::{Effect, Longhand, UNMODELLED, UNMODELLED_FUNCTIONS};

/// The modelled and unmodelled properties, as Markdown sections.
pub fn supported_css() -> String {
    let longhands =
        |effect| Longhand::ALL.iter().filter(move |it| it.effect() == effect).map(|it| it.name().to_owned()).collect();
    let shorthands = PHYSICAL.iter().chain(LOGICAL).flat_map(|(names, _)| *names).chain(&["all"]);
    let sections: [(&str, Vec<String>); 6] = [
        ("Properties that affect layout", longhands(Effect::Layout)),
        ("Properties that rules read for colour, clipping and paint order", longhands(Effect::Paint)),
        ("Shorthands, logical properties and older names", shorthands.map(|name| name.to_string()).collect()),
        ("Also read with the `-webkit-` prefix", PREFIXED.split_ascii_whitespace().map(str::to_owned).collect()),
        (
            "Properties that are not modelled",
            UNMODELLED.iter().flat_map(|it| it.names).map(|name| name.to_string()).collect(),
        ),
        ("Functions that are not modelled", UNMODELLED_FUNCTIONS.iter().map(|name| format!("{name}()")).collect()),
    ];
    sections.map(|(title, names)| format!("## {title}\n\n{}\n", paragraph(names))).join("\n")
}

fn paragraph(mut names: Vec<String>) -> String {
    names.sort_by_key(|name| (name.starts_with('-'), name.clone()));
    let lines = names.chunks(4).map(|line| format!("`{}`", line.join("`, `")));
    lines.collect::<Vec<_>>().join(",\n")
}
