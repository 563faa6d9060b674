//! Where a line may break, as Chromium decides: after spaces, by its own rules between ASCII
//! characters, and by Unicode's (UAX #14) elsewhere.

use icu_segmenter::options::{LineBreakOptions, LineBreakStrictness, LineBreakWordOption};
use icu_segmenter::{GraphemeClusterSegmenter, LineSegmenter};

/// `word-break`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum WordBreak {
    #[default]
    Normal,
    BreakAll,
    KeepAll,
}

/// `line-break`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Strictness {
    #[default]
    Auto,
    Loose,
    Normal,
    Strict,
    Anywhere,
}

/// The properties that decide where lines may break.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BreakRules {
    pub word_break: WordBreak,
    pub strictness: Strictness,
    /// Whether a line may end at U+00AD.
    pub soft_hyphens: bool,
}

impl Default for BreakRules {
    fn default() -> Self {
        Self { word_break: WordBreak::Normal, strictness: Strictness::Auto, soft_hyphens: true }
    }
}

/// The byte offsets at which a line may start, in order, without 0 and the end of the text.
pub fn break_opportunities(text: &str, rules: BreakRules) -> Vec<usize> {
    if rules.strictness == Strictness::Anywhere {
        return grapheme_starts(text).into_iter().skip(1).collect();
    }
    let break_all = rules.word_break == WordBreak::BreakAll;
    let mut unicode = UnicodeBreaks { text, rules, word: 0..0, offsets: Vec::new() };
    let (mut before_last, mut last) = (' ', ' ');
    let mut offsets = Vec::with_capacity(text.len() / 5);
    for (offset, next) in text.char_indices() {
        let breaks = match (last, next) {
            _ if offset == 0 => false,
            ('\n', _) => true,
            _ if is_space(next) => false,
            _ if is_space(last) => true,
            ('\u{ad}', _) if !rules.soft_hyphens => false,
            // A minus sign stays with its number, but "ABCD-1234" may break.
            ('-', '0'..='9') => break_all || before_last.is_ascii_alphanumeric(),
            _ if last.is_ascii() && next.is_ascii() => {
                ascii_pair_breaks(last, next) || (break_all && splits_word(last, next))
            }
            ('-', _) if is_space(before_last) && next.is_alphabetic() && !break_all => false,
            _ => unicode.breaks_at(offset),
        };
        if breaks {
            offsets.push(offset);
        }
        (before_last, last) = (last, next);
    }
    offsets
}

/// The byte offset of each user-perceived character.
pub(crate) fn grapheme_starts(text: &str) -> Vec<usize> {
    if text.is_ascii() {
        return (0..text.len()).collect();
    }
    GraphemeClusterSegmenter::new().segment_str(text).filter(|&offset| offset < text.len()).collect()
}

fn is_space(character: char) -> bool {
    matches!(character, ' ' | '\t' | '\n')
}

fn ascii_pair_breaks(last: char, next: char) -> bool {
    match (last, next) {
        (_, '!' | ')' | ',' | '.' | '/' | ':' | ';' | '?' | ']' | '}') | ('-', '$') | ('?', '"' | '\'') => false,
        ('-' | '?', _) => next >= '!',
        (_, '(' | '<' | '[' | '{') => last.is_ascii_punctuation() && !"$'(/<@[^_`{".contains(last),
        _ => false,
    }
}

/// The further breaks that `word-break: break-all` allows between ASCII characters.
fn splits_word(last: char, next: char) -> bool {
    match (last, next) {
        ('"' | '\'' | '(' | '[' | '{', _)
        | (_, '!' | '"' | '\'' | ')' | ',' | '.' | '/' | ':' | ';' | '?' | ']' | '}') => false,
        ('$' | '\\', _) => next == '%',
        (_, '%') => matches!(last, '!' | '%' | '?'),
        (',' | '.' | ':' | ';', '$' | '\\') | ('-', '$') => false,
        _ => true,
    }
}

/// Runs the Unicode algorithm on just those words that need it.
struct UnicodeBreaks<'a> {
    text: &'a str,
    rules: BreakRules,
    word: std::ops::Range<usize>,
    offsets: Vec<usize>,
}

impl UnicodeBreaks<'_> {
    fn breaks_at(&mut self, offset: usize) -> bool {
        if !self.word.contains(&offset) {
            let start = self.text[..offset].rfind(is_space).unwrap_or(0);
            let end = self.text[offset..].find(is_space).map_or(self.text.len(), |length| offset + length);
            let mut options = LineBreakOptions::default();
            options.strictness = Some(match self.rules.strictness {
                Strictness::Loose => LineBreakStrictness::Loose,
                Strictness::Strict => LineBreakStrictness::Strict,
                _ => LineBreakStrictness::Normal,
            });
            options.word_option = Some(match self.rules.word_break {
                WordBreak::Normal => LineBreakWordOption::Normal,
                WordBreak::BreakAll => LineBreakWordOption::BreakAll,
                WordBreak::KeepAll => LineBreakWordOption::KeepAll,
            });
            let breaks = LineSegmenter::new_auto(options).segment_str(&self.text[start..end]);
            self.offsets = breaks.map(|within| start + within).collect();
            self.word = start..end;
        }
        self.offsets.binary_search(&offset).is_ok()
    }
}
