//! The switches of the generator.

use std::str::FromStr;

/// What a random page may have besides nested blocks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Feature {
    /// Nothing more: margins, padding, borders, sizes and overflow are always there.
    Blocks,
    /// Floats and clearance.
    Floats,
    /// Text, inline boxes, inline blocks and images.
    Inlines,
    /// `direction` and `unicode-bidi`.
    Direction,
    /// Relative, absolute and fixed positions.
    Positioned,
    /// Tables, and stray parts of them.
    Tables,
    /// Flex containers and their items.
    Flex,
    /// Grid containers and their items.
    Grid,
}

impl Feature {
    /// Those of CSS 2.1.
    pub const CSS2: [Feature; 6] =
        [Self::Blocks, Self::Floats, Self::Inlines, Self::Direction, Self::Positioned, Self::Tables];
}

impl FromStr for Feature {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Feature, Self::Err> {
        Ok(match name.trim().to_ascii_lowercase().as_str() {
            "blocks" => Self::Blocks,
            "floats" => Self::Floats,
            "inlines" => Self::Inlines,
            "direction" => Self::Direction,
            "positioned" => Self::Positioned,
            "tables" => Self::Tables,
            "flex" => Self::Flex,
            "grid" => Self::Grid,
            _ => return Err("expected blocks, floats, inlines, direction, positioned, tables, flex or grid"),
        })
    }
}
