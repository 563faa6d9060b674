//! `text-spacing-trim: normal`: the blank half of full-width punctuation collapses beside more of it.

/// The side on which a character loses half an em.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Side {
    Left,
    Right,
}

#[derive(Clone, Copy)]
enum Class {
    Opening,
    Closing,
    Middle,
    NarrowOpening,
    NarrowClosing,
}

fn class(character: char) -> Option<Class> {
    Some(match character {
        '〈' | '《' | '「' | '『' | '【' | '〔' | '〖' | '〘' | '〚' | '〝' | '（' | '［' | '｛' | '｟' => {
            Class::Opening
        }
        '〉' | '》' | '」' | '』' | '】' | '〕' | '〗' | '〙' | '〛' | '〞' | '〟' | '）' | '］' | '｝' | '｠' => {
            Class::Closing
        }
        '、' | '。' | '，' | '．' => Class::Closing,
        '\u{3000}' | '・' | '·' | '：' | '；' => Class::Middle,
        '(' | '[' | '{' | '｢' | '‘' | '“' => Class::NarrowOpening,
        ')' | ']' | '}' | '｣' | '’' | '”' => Class::NarrowClosing,
        _ => return None,
    })
}

/// How the character at `offset` is trimmed (CSS Text 4, section 8.5.1).
pub(crate) fn trimmed_side(text: &str, offset: usize) -> Option<Side> {
    use Class::*;
    let mut onwards = text[offset..].chars().map(class);
    match (text[..offset].chars().next_back().and_then(class), onwards.next()??, onwards.next().flatten()) {
        (Some(Opening | Middle | Closing | NarrowOpening), Opening, _) => Some(Side::Left),
        (_, Closing, Some(Closing | Middle | NarrowClosing)) => Some(Side::Right),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_neighbouring_punctuation_is_trimmed() {
        let text = "「あ」。「い」";
        let sides: Vec<_> = text.char_indices().map(|(offset, _)| trimmed_side(text, offset)).collect();
        assert_eq!(sides, [None, None, Some(Side::Right), None, Some(Side::Left), None, None]);
    }
}
