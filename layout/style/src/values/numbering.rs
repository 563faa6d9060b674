//! Counter values as text (CSS Counter Styles 3).

use super::ListStyleType;

impl ListStyleType {
    /// A counter's value in this style. Values outside a style's range are decimal.
    pub fn format(&self, value: i32) -> String {
        match (self, value) {
            (Self::None, _) => String::new(),
            (Self::Text(text), _) => text.to_string(),
            (Self::Disc, _) => "•".into(),
            (Self::Circle, _) => "◦".into(),
            (Self::Square, _) => "■".into(),
            (Self::DisclosureOpen, _) => "▾".into(),
            (Self::DisclosureClosed, _) => "▸".into(),
            (Self::DecimalLeadingZero, _) => format!("{value:02}"),
            (Self::LowerRoman, 1..4000) => roman(value),
            (Self::UpperRoman, 1..4000) => roman(value).to_uppercase(),
            (Self::LowerAlpha, 1..) => alphabetic(value, 'a'..='z'),
            (Self::UpperAlpha, 1..) => alphabetic(value, 'A'..='Z'),
            (Self::LowerGreek, 1..) => alphabetic(value, ('α'..='ω').filter(|&letter| letter != 'ς')),
            (Self::Armenian, 1..10_000) => letter_per_digit(value, 'Ա'..='Ք'),
            (Self::Georgian, 1..20_000) => letter_per_digit(value, "აბგდევზჱთიკლმნჲოპჟრსტჳფქღყშჩცძწჭხჴჯჰჵ".chars()),
            _ => value.to_string(),
        }
    }

    /// The text of a list item's marker.
    pub fn marker_text(&self, value: i32) -> String {
        let suffix = match self {
            Self::None | Self::Text(_) => "",
            Self::Disc | Self::Circle | Self::Square | Self::DisclosureOpen | Self::DisclosureClosed => " ",
            _ => ". ",
        };
        self.format(value) + suffix
    }
}

fn roman(mut value: i32) -> String {
    let weights = [1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1];
    let mut text = String::new();
    for (weight, symbol) in weights.into_iter().zip("m cm d cd c xc l xl x ix v iv i".split(' ')) {
        text += &symbol.repeat((value / weight) as usize);
        value %= weight;
    }
    text
}

fn alphabetic(value: i32, letters: impl Iterator<Item = char>) -> String {
    let letters: Vec<char> = letters.collect();
    let (mut value, mut text) = (value as usize, String::new());
    while value > 0 {
        text.insert(0, letters[(value - 1) % letters.len()]);
        value = (value - 1) / letters.len();
    }
    text
}

/// Nine letters for the units, nine for the tens, and so on.
fn letter_per_digit(value: i32, letters: impl Iterator<Item = char> + Clone) -> String {
    let letter = |place: u32| {
        let digit = (value as u32 / 10u32.pow(place) % 10).checked_sub(1)?;
        letters.clone().nth((place * 9 + digit) as usize)
    };
    (0..5).rev().filter_map(letter).collect()
}
