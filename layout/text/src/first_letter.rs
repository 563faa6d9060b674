//! What `::first-letter` takes of a text (CSS Pseudo-Elements 4, section 2.2).

use crate::breaks::grapheme_starts;
use icu_properties::CodePointMapData;
use icu_properties::props::{GeneralCategory, GeneralCategoryGroup};

fn category(character: char) -> GeneralCategory {
    CodePointMapData::<GeneralCategory>::new().get(character)
}

fn is_punctuation(character: char) -> bool {
    GeneralCategoryGroup::Punctuation.contains(category(character))
}

fn stays_with_letter(character: char) -> bool {
    is_punctuation(character)
        && !matches!(category(character), GeneralCategory::OpenPunctuation | GeneralCategory::DashPunctuation)
}

/// The length of the first letter with the white space and punctuation before it and the punctuation after it.
pub fn first_letter_length(text: &str) -> Option<usize> {
    let letter = text.trim_start_matches(|character: char| character.is_whitespace() || is_punctuation(character));
    let length = grapheme_starts(letter).into_iter().find(|&start| start > 0).unwrap_or(letter.len());
    (length > 0).then(|| text.len() - letter[length..].trim_start_matches(stays_with_letter).len())
}
