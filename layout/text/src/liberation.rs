//! The embedded Liberation fonts, which stand in for the generic families, Arial, Times and Courier.

use crate::FontFamily;

/// One of the three embedded families.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Liberation {
    Serif,
    Sans,
    Mono,
}

macro_rules! faces {
    ($family:literal) => {
        [
            include_bytes!(concat!("../fonts/Liberation", $family, "-Regular.ttf")),
            include_bytes!(concat!("../fonts/Liberation", $family, "-Bold.ttf")),
            include_bytes!(concat!("../fonts/Liberation", $family, "-Italic.ttf")),
            include_bytes!(concat!("../fonts/Liberation", $family, "-BoldItalic.ttf")),
        ]
    };
}

static FILES: [[&[u8]; 4]; 3] = [faces!("Serif"), faces!("Sans"), faces!("Mono")];

impl Liberation {
    /// The family that has the metrics of `family`.
    pub fn standing_in_for(family: &FontFamily) -> Option<Self> {
        Some(match family {
            FontFamily::Serif | FontFamily::Cursive | FontFamily::Fantasy => Self::Serif,
            FontFamily::SansSerif | FontFamily::SystemUi => Self::Sans,
            FontFamily::Monospace => Self::Mono,
            FontFamily::Named(name) => match name.to_ascii_lowercase().as_str() {
                "liberation serif" | "times" | "times new roman" | "tinos" => Self::Serif,
                "liberation sans" | "arial" | "arimo" | "helvetica" => Self::Sans,
                "liberation mono" | "courier" | "courier new" | "cousine" => Self::Mono,
                _ => return None,
            },
        })
    }

    /// Whether `name` is an embedded family, so that an installed copy need not be read.
    pub fn is_embedded(name: &str) -> bool {
        ["Liberation Serif", "Liberation Sans", "Liberation Mono"].iter().any(|own| own.eq_ignore_ascii_case(name))
    }

    /// One of the family's four files.
    pub fn file(self, bold: bool, italic: bool) -> &'static [u8] {
        FILES[self as usize][usize::from(bold) + 2 * usize::from(italic)]
    }
}

/// The font in one of the embedded files.
pub(crate) fn parse(file: &'static [u8]) -> harfrust::Font {
    harfrust::Font::new(file, 0).expect("the embedded fonts are valid")
}
