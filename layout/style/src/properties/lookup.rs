//! From a property's name to what it sets.

use super::shorthands::{ALL, LOGICAL, PHYSICAL, PREFIXED, QUIRKY};
use super::{Longhand, UNMODELLED, Value};
use crate::grammar::{Context, Parsed, combinators};
use crate::values::Name;
use cssparser::Parser;
use rustc_hash::FxHashMap;
use std::sync::LazyLock;

/// How a modelled property is read. Longhands that `parse` leaves out take their initial value.
#[derive(Clone, Copy)]
pub struct Syntax {
    pub longhands: &'static [Longhand],
    /// Whether right-to-left text swaps left and right.
    pub logical: bool,
    pub parse: fn(&mut Parser, &Context, &[Longhand]) -> Parsed<Vec<Value>>,
}

#[derive(Clone)]
pub enum Property {
    Modelled {
        syntax: Syntax,
        quirky: bool,
    },
    /// Its place in [`UNMODELLED`].
    Unmodelled(usize),
    Custom(Name),
}

static BY_NAME: LazyLock<FxHashMap<&str, Property>> = LazyLock::new(|| {
    let longhands = Longhand::ALL
        .chunks(1)
        .map(|one| (one[0].name(), Syntax { longhands: one, logical: false, parse: combinators::same }));
    let shorthands =
        PHYSICAL.iter().chain(LOGICAL).flat_map(|(names, syntax)| names.iter().map(|name| (*name, *syntax)));
    let modelled = longhands.chain(shorthands).chain([("all", ALL)]);
    let mut table = FxHashMap::with_capacity_and_hasher(400, Default::default());
    table.extend(modelled.map(|(name, syntax)| (name, Property::Modelled { syntax, quirky: false })));
    for (index, unmodelled) in UNMODELLED.iter().enumerate() {
        table.extend(unmodelled.names.iter().map(|name| (*name, Property::Unmodelled(index))));
    }
    for name in QUIRKY.split_ascii_whitespace() {
        if let Some(Property::Modelled { quirky, .. }) = table.get_mut(name) {
            *quirky = true;
        }
    }
    table
});

impl Property {
    /// `None` if Chromium does not know the property, or it cannot matter.
    pub fn named(name: &str) -> Option<Self> {
        if name.starts_with("--") {
            return Some(Self::Custom(name.into()));
        }
        if name.bytes().any(|byte| byte.is_ascii_uppercase()) {
            return Self::named(&name.to_ascii_lowercase());
        }
        let unprefixed = || name.strip_prefix("-webkit-").filter(|name| crate::grammar::is_among(name, PREFIXED));
        BY_NAME.get(name).or_else(|| BY_NAME.get(unprefixed()?)).cloned()
    }
}
