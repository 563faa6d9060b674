//! Ranges of colour, how paint composites over them, and their contrast.

use boxproof_layout::style::Color;

/// The colours whose channels, from 0 to 1, lie between those of two others.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gamut {
    low: [f32; 3],
    high: [f32; 3],
}

impl Gamut {
    pub const fn grey(level: f32) -> Gamut {
        Gamut { low: [level; 3], high: [level; 3] }
    }

    fn zip(self, other: Gamut, low: impl Fn(f32, f32) -> f32, high: impl Fn(f32, f32) -> f32) -> Gamut {
        Gamut {
            low: [0, 1, 2].map(|it| low(self.low[it], other.low[it])),
            high: [0, 1, 2].map(|it| high(self.high[it], other.high[it])),
        }
    }

    fn union(self, other: Gamut) -> Gamut {
        self.zip(other, f32::min, f32::max)
    }

    /// These colours with this opacity, over others.
    pub fn faded(self, opacity: f32, under: Gamut) -> Gamut {
        let mix = |top, under| opacity * top + (1.0 - opacity) * under;
        self.zip(under, mix, mix)
    }

    /// The least and the greatest contrast ratio between a colour of each (WCAG 2).
    pub fn contrast(self, other: Gamut) -> (f32, f32) {
        let [(a_low, a_high), (b_low, b_high)] = [self, other].map(|it| {
            let low = luminance(it.low) + 0.05;
            (low, if it.high == it.low { low } else { luminance(it.high) + 0.05 })
        });
        ((a_low / b_high).max(b_low / a_high).max(1.0), (a_high / b_low).max(b_high / a_low))
    }
}

/// Relative luminance, as WCAG 2 defines it.
fn luminance(channels: [f32; 3]) -> f32 {
    let [red, green, blue] =
        channels.map(|it| if it <= 0.04045 { it / 12.92 } else { ((it + 0.055) / 1.055).powf(2.4) });
    0.2126 * red + 0.7152 * green + 0.0722 * blue
}

/// Paint that may be translucent and may vary from place to place, by what it gives over black and over white.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shade {
    on_black: Gamut,
    on_white: Gamut,
    pub opaque: bool,
}

impl Shade {
    pub const CLEAR: Shade = Shade { on_black: Gamut::grey(0.0), on_white: Gamut::grey(1.0), opaque: false };
    pub const UNKNOWN: Shade = {
        let any = Gamut { low: [0.0; 3], high: [1.0; 3] };
        Shade { on_black: any, on_white: any, opaque: false }
    };

    /// Paint that is one or the other.
    pub fn union(self, other: Shade) -> Shade {
        let opaque = self.opaque && other.opaque;
        Shade { on_black: self.on_black.union(other.on_black), on_white: self.on_white.union(other.on_white), opaque }
    }

    pub fn faded(self, opacity: f32) -> Shade {
        let (on_black, on_white) =
            (self.on_black.faded(opacity, Gamut::grey(0.0)), self.on_white.faded(opacity, Gamut::grey(1.0)));
        Shade { on_black, on_white, opaque: self.opaque && opacity >= 1.0 }
    }

    pub fn over(self, under: Gamut) -> Gamut {
        let mix = |black: [f32; 3], white: [f32; 3], under: [f32; 3]| {
            [0, 1, 2].map(|it| black[it] + (white[it] - black[it]) * under[it])
        };
        Gamut {
            low: mix(self.on_black.low, self.on_white.low, under.low),
            high: mix(self.on_black.high, self.on_white.high, under.high),
        }
    }
}

impl From<Color> for Shade {
    fn from(colour: Color) -> Shade {
        let channels = [colour.red, colour.green, colour.blue].map(|byte| f32::from(byte) / 255.0);
        let solid = Gamut { low: channels, high: channels };
        Shade { on_black: solid, on_white: solid, opaque: true }.faded(colour.alpha)
    }
}
