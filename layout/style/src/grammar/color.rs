//! Colours (CSS Color 4 and 5).

use super::{Context, Parsed, eat, eat_any, eat_comma, eat_slash, function, invalid, lookup, number, optional};
use super::{required, valid_if};
use crate::values::Color;
use color::{ColorSpaceTag as Space, DynamicColor, Flags, HueDirection, Srgb};
use cssparser::color::{parse_hash_color, parse_named_color};
use cssparser::{Parser, Token};

const SPACES: &[(&str, Space)] = &[
    ("srgb", Space::Srgb),
    ("srgb-linear", Space::LinearSrgb),
    ("display-p3", Space::DisplayP3),
    ("a98-rgb", Space::A98Rgb),
    ("prophoto-rgb", Space::ProphotoRgb),
    ("rec2020", Space::Rec2020),
    ("xyz", Space::XyzD65),
    ("xyz-d65", Space::XyzD65),
    ("xyz-d50", Space::XyzD50),
    ("hsl", Space::Hsl),
    ("hwb", Space::Hwb),
    ("lab", Space::Lab),
    ("lch", Space::Lch),
    ("oklab", Space::Oklab),
    ("oklch", Space::Oklch),
];

/// Chromium's system colours, light and dark.
const SYSTEM: &[(&str, u32, u32)] = &[
    ("canvas window background appworkspace menu infobackground scrollbar", 0xffffff, 0x121212),
    ("activecaption inactivecaption", 0xffffff, 0x121212),
    ("canvastext windowtext menutext infotext captiontext fieldtext buttontext buttonborder", 0x000000, 0xffffff),
    ("threeddarkshadow threedhighlight threedlightshadow threedshadow", 0x000000, 0xffffff),
    ("activeborder inactiveborder windowframe", 0x000000, 0xffffff),
    ("field", 0xffffff, 0x3b3b3b),
    ("buttonface buttonhighlight buttonshadow threedface", 0xefefef, 0x6b6b6b),
    ("linktext -webkit-link", 0x0000ee, 0x9e9eff),
    ("visitedtext", 0x551a8b, 0xd0adf0),
    ("activetext -webkit-activelink", 0xff0000, 0xff9e9e),
    ("graytext inactivecaptiontext", 0x808080, 0x808080),
    ("highlight selecteditem accentcolor", 0x1967d2, 0x99c8ff),
    ("highlighttext selecteditemtext accentcolortext", 0xffffff, 0x3b3b3b),
    ("mark", 0xffff00, 0xffff00),
    ("marktext", 0x000000, 0x000000),
    ("-webkit-focus-ring-color", 0x101010, 0xffffff),
];

pub fn color(input: &mut Parser, cx: &Context) -> Parsed<Color> {
    let start = input.state();
    let hex = |digits: &str| {
        let (red, green, blue, alpha) = required(parse_hash_color(digits.as_bytes()).ok())?;
        Ok(Color { red, green, blue, alpha })
    };
    let hashless = |digits: &str| if cx.quirky && matches!(digits.len(), 3 | 6) { hex(digits) } else { invalid() };
    match input.next()? {
        Token::Hash(digits) | Token::IDHash(digits) => hex(digits),
        Token::Ident(name) => named(name, cx).map_or_else(|| hashless(name), Ok),
        Token::Number { int_value: Some(digits), .. } => hashless(&format!("{digits:06}")),
        Token::Dimension { int_value: Some(digits), unit, .. } => {
            hashless(&format!("{:0>6}", format!("{digits}{unit}")))
        }
        Token::Function(_) => {
            input.reset(&start);
            let [red, green, blue, alpha] = precise(input, cx)?.to_alpha_color::<Srgb>().components;
            let [red, green, blue] = [red, green, blue].map(|channel| (channel * 255.0).round() as u8);
            Ok(Color { red, green, blue, alpha: if alpha > 0.0 { alpha.min(1.0) } else { 0.0 } })
        }
        _ => invalid(),
    }
}

/// `None` for `currentcolor`.
pub fn unless_current(input: &mut Parser, cx: &Context) -> Parsed<Option<Color>> {
    super::unless("currentcolor", input, cx, color)
}

/// `color-scheme`: whether the dark scheme is used.
pub fn scheme(input: &mut Parser, cx: &Context) -> Parsed<bool> {
    let names =
        super::list_unless("normal", input, cx, |input: &mut Parser, _: &Context| super::custom_name(input, ""))?;
    let has = |wanted: &str| names.iter().any(|name| name.eq_ignore_ascii_case(wanted));
    Ok(has("dark") && (!has("light") || cx.subject().page.is_some_and(|page| page.prefers_dark)))
}

fn named(name: &str, cx: &Context) -> Option<Color> {
    if let Ok((red, green, blue)) = parse_named_color(name) {
        Some(Color::rgb(red, green, blue))
    } else if name.eq_ignore_ascii_case("transparent") {
        Some(Color::TRANSPARENT)
    } else if name.eq_ignore_ascii_case("currentcolor") {
        Some(cx.subject().style.color)
    } else {
        let (_, light, dark) = SYSTEM.iter().find(|(names, ..)| super::is_among(name, names))?;
        let [_, red, green, blue] = if cx.subject().style.dark_scheme { dark } else { light }.to_be_bytes();
        Some(Color::rgb(red, green, blue))
    }
}

/// A colour before it is rounded to sRGB bytes.
fn precise(input: &mut Parser, cx: &Context) -> Parsed<DynamicColor> {
    let start = input.state();
    let is_function = input.expect_function().is_ok();
    input.reset(&start);
    if !is_function {
        let Color { red, green, blue, alpha } = color(input, cx)?;
        let [red, green, blue] = [red, green, blue].map(|channel| f32::from(channel) / 255.0);
        return Ok(DynamicColor { cs: Space::Srgb, flags: Flags::default(), components: [red, green, blue, alpha] });
    }
    function(input, |name, input| match name {
        "color-mix" => mix(input, cx),
        "light-dark" => {
            let [light, dark] = input.parse_comma_separated(|input| precise(input, cx))?[..] else { return invalid() };
            Ok(if cx.subject().style.dark_scheme { dark } else { light })
        }
        _ => {
            let outer = cx.channels.get();
            let result = channels(name, input, cx);
            cx.channels.set(outer);
            result
        }
    })
}

fn channels(function: &str, input: &mut Parser, cx: &Context) -> Parsed<DynamicColor> {
    let origin = if eat(input, "from") { Some(precise(input, cx)?) } else { None };
    // What 100% is in each channel; zero marks a hue.
    let (space, names, wholes) = match function {
        "rgb" | "rgba" => (Space::Srgb, ["r", "g", "b"], [255.0; 3]),
        "hsl" | "hsla" => (Space::Hsl, ["h", "s", "l"], [0.0, 100.0, 100.0]),
        "hwb" => (Space::Hwb, ["h", "w", "b"], [0.0, 100.0, 100.0]),
        "lab" => (Space::Lab, ["l", "a", "b"], [100.0, 125.0, 125.0]),
        "lch" => (Space::Lch, ["l", "c", "h"], [100.0, 150.0, 0.0]),
        "oklab" => (Space::Oklab, ["l", "a", "b"], [1.0, 0.4, 0.4]),
        "oklch" => (Space::Oklch, ["l", "c", "h"], [1.0, 0.4, 0.0]),
        "color" => match required(lookup(input, SPACES))? {
            space @ (Space::XyzD50 | Space::XyzD65) => (space, ["x", "y", "z"], [1.0; 3]),
            space => (space, ["r", "g", "b"], [1.0; 3]),
        },
        _ => return invalid(),
    };
    let unit = if function.starts_with("rgb") { 255.0 } else { 1.0 };
    let mut components = origin.map_or([0.0, 0.0, 0.0, 1.0], |origin| origin.convert(space).components);
    if origin.is_some() {
        let [a, b, c, alpha] = components;
        cx.channels.set(Some(([names[0], names[1], names[2], "alpha"], [a * unit, b * unit, c * unit, alpha])));
    }
    let channel = |input: &mut Parser, whole: f32| match whole {
        _ if eat(input, "none") => Ok(0.0),
        0.0 => optional(input, cx, number::angle).map_or_else(|| number::number(input, cx), Ok),
        _ => number::share_of(whole, input, cx),
    };
    components[0] = channel(input, wholes[0])? / unit;
    let commas = eat_comma(input);
    components[1] = channel(input, wholes[1])? / unit;
    valid_if(commas == eat_comma(input), ())?;
    components[2] = channel(input, wholes[2])? / unit;
    if if commas { eat_comma(input) } else { eat_slash(input) } {
        components[3] = channel(input, 1.0)?.clamp(0.0, 1.0);
    }
    if space == Space::Hsl {
        components[1] = components[1].clamp(0.0, 100.0);
    }
    Ok(DynamicColor { cs: space, flags: Flags::default(), components })
}

fn mix(input: &mut Parser, cx: &Context) -> Parsed<DynamicColor> {
    let (mut space, mut hue) = (Space::Oklab, HueDirection::Shorter);
    if eat(input, "in") {
        use HueDirection::*;
        space = required(lookup(input, SPACES))?;
        let ways = [("shorter", Shorter), ("longer", Longer), ("increasing", Increasing), ("decreasing", Decreasing)];
        hue = lookup(input, &ways).unwrap_or(hue);
        eat_any(input, "hue");
        input.expect_comma()?;
    }
    let part = |input: &mut Parser| {
        let share = optional(input, cx, number::percentage);
        Ok((precise(input, cx)?, share.or_else(|| optional(input, cx, number::percentage))))
    };
    let [(first, a), (second, b)] = input.parse_comma_separated(part)?[..] else { return invalid() };
    let a = a.or(b.map(|b| 100.0 - b)).unwrap_or(50.0);
    let b = b.unwrap_or(100.0 - a);
    valid_if(a >= 0.0 && b >= 0.0 && a + b > 0.0, ())?;
    Ok(first.interpolate(second, space, hue).eval(b / (a + b)).multiply_alpha(((a + b) / 100.0).min(1.0)))
}
