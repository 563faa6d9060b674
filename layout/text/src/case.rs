//! `text-transform: capitalize`.

use icu_segmenter::WordSegmenter;
use icu_segmenter::options::WordBreakInvariantOptions;

/// Puts the first letter of each word in upper case. `previous` is the character before the text.
pub fn capitalize(text: &str, previous: Option<char>) -> String {
    // Chromium's words end at full stops and colons between letters; Unicode's do not.
    let whole = format!("{}{text}", previous.unwrap_or(' '));
    let words = whole.replace(['.', ':'], " ");
    let segmenter = WordSegmenter::new_for_non_complex_scripts(WordBreakInvariantOptions::default());
    let starts: Vec<usize> = segmenter.segment_str(&words).collect();
    let convert = |(offset, character): (usize, char)| {
        let mut upper = character.to_uppercase();
        let converts = upper.len() == 1 && starts.binary_search(&offset).is_ok();
        upper.next().filter(|_| converts).unwrap_or(character)
    };
    whole.char_indices().skip(1).map(convert).collect()
}
