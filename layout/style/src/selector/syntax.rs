//! The pseudo-classes and pseudo-elements that Chromium knows. Any other makes a rule invalid.

use super::Pseudo;
use super::states::{STATE_NAMES, State};
use crate::grammar::{is_among, rest};
use cssparser::{ParseError, Parser, ToCss, match_ignore_ascii_case};
use selectors::parser::{ParseRelative, SelectorParseErrorKind};
use std::borrow::Borrow;
use std::fmt;

pub type SelectorList = selectors::SelectorList<Html>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Html;

impl selectors::SelectorImpl for Html {
    type ExtraMatchingData<'a> = ();
    type AttrValue = Word;
    type Identifier = Word;
    type LocalName = Word;
    type NamespaceUrl = Word;
    type NamespacePrefix = Word;
    type BorrowedNamespaceUrl = str;
    type BorrowedLocalName = str;
    type NonTSPseudoClass = PseudoClass;
    type PseudoElement = PseudoElement;
}

/// Any name or string in a selector.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Word(pub Box<str>);

/// A hash that ignores letter case, as quirks mode does.
pub fn name_hash(name: &str) -> u32 {
    let hash =
        name.bytes().fold(0x811c_9dc5u32, |hash, byte| (hash ^ u32::from(byte | 0x20)).wrapping_mul(0x0100_0193));
    hash ^ (hash >> 15)
}

impl From<&str> for Word {
    fn from(text: &str) -> Self {
        Self(text.into())
    }
}

impl Borrow<str> for Word {
    fn borrow(&self) -> &str {
        &self.0
    }
}

impl AsRef<str> for Word {
    fn as_ref(&self) -> &str {
        &self.0
    }
}

impl precomputed_hash::PrecomputedHash for Word {
    fn precomputed_hash(&self) -> u32 {
        name_hash(&self.0)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PseudoClass {
    Forced(State),
    Link,
    Default,
    Defined,
    Open,
    Indeterminate,
    PlaceholderShown,
    Disabled(bool),
    Required(bool),
    Editable(bool),
    Invalid(bool),
    InRange,
    Rtl(bool),
    Lang(Box<str>),
    /// It needs a user, a script or a history.
    Never,
}

/// `None` for those that only paint, or lie inside a control.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PseudoElement(pub Option<Pseudo>);

/// The `selectors` crate demands serialization, which nothing here uses.
macro_rules! to_css_as_debug {
    ($($name:ident),+) => {$(
        impl ToCss for $name {
            fn to_css<W: fmt::Write>(&self, out: &mut W) -> fmt::Result {
                write!(out, "{self:?}")
            }
        }
    )+};
}

to_css_as_debug!(Word, PseudoClass, PseudoElement);

impl selectors::parser::NonTSPseudoClass for PseudoClass {
    fn is_active_or_hover(&self) -> bool {
        matches!(self, Self::Forced(State::Hover | State::Active))
    }

    fn is_user_action_state(&self) -> bool {
        matches!(self, Self::Forced(_) | Self::Never | Self::Disabled(_))
    }
}

impl selectors::parser::PseudoElement for PseudoElement {
    fn accepts_state_pseudo_classes(&self) -> bool {
        matches!(self.0, None | Some(Pseudo::Scrollbar | Pseudo::FileSelectorButton | Pseudo::DetailsContent))
    }

    fn valid_after_slotted(&self) -> bool {
        self.0.is_some()
    }

    fn valid_after_before_or_after(&self) -> bool {
        self.0 == Some(Pseudo::Marker)
    }

    fn is_before_or_after(&self) -> bool {
        matches!(self.0, Some(Pseudo::Before | Pseudo::After))
    }
}

/// A style sheet's `@namespace` rules, by prefix. The default namespace has an empty one.
#[derive(Clone, Debug, Default)]
pub struct Namespaces(pub Vec<(Word, Word)>);

impl Namespaces {
    /// Reads all of the input as a selector list.
    pub fn parse(&self, input: &mut Parser, relative: ParseRelative, forgiving: bool) -> Option<SelectorList> {
        input.parse_entirely(|input| SelectorList::parse(&Syntax { namespaces: self, forgiving }, input, relative)).ok()
    }
}

struct Syntax<'a> {
    namespaces: &'a Namespaces,
    forgiving: bool,
}

type Read<T> = Result<T, ParseError<SelectorParseErrorKind>>;

fn unknown<T>() -> Read<T> {
    Err(ParseError::custom(SelectorParseErrorKind::UnsupportedPseudoClassOrElement))
}

const NEVER: &str = "visited autofill -webkit-autofill fullscreen -webkit-full-screen -webkit-full-screen-ancestor \
    -webkit-full-page-media -webkit-drag modal popover-open picture-in-picture user-valid user-invalid out-of-range \
    past current future playing paused xr-overlay target-current active-view-transition window-inactive horizontal \
    vertical decrement increment start end double-button single-button no-button corner-present";

const PAINTED: &str = "selection backdrop cue target-text spelling-error grammar-error search-text view-transition \
    checkmark picker-icon scroll-marker scroll-marker-group column";

impl<'i> selectors::Parser<'i> for Syntax<'_> {
    type Impl = Html;
    type Error = SelectorParseErrorKind;

    fn parse_slotted(&self) -> bool {
        true
    }

    fn parse_part(&self) -> bool {
        true
    }

    fn parse_nth_child_of(&self) -> bool {
        true
    }

    fn parse_is_and_where(&self) -> bool {
        true
    }

    fn parse_has(&self) -> bool {
        true
    }

    fn parse_parent_selector(&self) -> bool {
        true
    }

    fn parse_host(&self) -> bool {
        true
    }

    fn is_is_alias(&self, name: &str) -> bool {
        name.eq_ignore_ascii_case("-webkit-any")
    }

    fn allow_forgiving_selectors(&self) -> bool {
        self.forgiving
    }

    fn parse_non_ts_pseudo_class(&self, name: &str) -> Read<PseudoClass> {
        if let Some((_, state)) = STATE_NAMES.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)) {
            return Ok(PseudoClass::Forced(*state));
        }
        Ok(match &*name.to_ascii_lowercase() {
            "link" | "any-link" | "-webkit-any-link" => PseudoClass::Link,
            "default" => PseudoClass::Default,
            "defined" => PseudoClass::Defined,
            "open" => PseudoClass::Open,
            "indeterminate" => PseudoClass::Indeterminate,
            "placeholder-shown" => PseudoClass::PlaceholderShown,
            "disabled" => PseudoClass::Disabled(true),
            "enabled" => PseudoClass::Disabled(false),
            "required" => PseudoClass::Required(true),
            "optional" => PseudoClass::Required(false),
            "read-write" => PseudoClass::Editable(true),
            "read-only" => PseudoClass::Editable(false),
            "invalid" => PseudoClass::Invalid(true),
            "valid" => PseudoClass::Invalid(false),
            "in-range" => PseudoClass::InRange,
            _ if is_among(name, NEVER) => PseudoClass::Never,
            _ => return unknown(),
        })
    }

    fn parse_non_ts_functional_pseudo_class(&self, name: &str, input: &mut Parser<'i>, _: bool) -> Read<PseudoClass> {
        Ok(match_ignore_ascii_case! { name,
            "lang" => PseudoClass::Lang(input.expect_ident()?.to_ascii_lowercase().into()),
            "dir" => PseudoClass::Rtl(input.expect_ident()?.eq_ignore_ascii_case("rtl")),
            "state" | "host-context" | "active-view-transition-type" if !rest(input).is_empty() => PseudoClass::Never,
            _ => return unknown(),
        })
    }

    fn parse_pseudo_element(&self, name: &str) -> Read<PseudoElement> {
        Ok(PseudoElement(match &*name.to_ascii_lowercase() {
            "before" => Some(Pseudo::Before),
            "after" => Some(Pseudo::After),
            "marker" => Some(Pseudo::Marker),
            "first-line" => Some(Pseudo::FirstLine),
            "first-letter" => Some(Pseudo::FirstLetter),
            "placeholder" | "-webkit-input-placeholder" => Some(Pseudo::Placeholder),
            "file-selector-button" | "-webkit-file-upload-button" => Some(Pseudo::FileSelectorButton),
            "-webkit-scrollbar" => Some(Pseudo::Scrollbar),
            "details-content" => Some(Pseudo::DetailsContent),
            _ if name.to_ascii_lowercase().starts_with("-webkit-") || is_among(name, PAINTED) => None,
            _ => return unknown(),
        }))
    }

    fn parse_functional_pseudo_element(&self, name: &str, input: &mut Parser<'i>) -> Read<PseudoElement> {
        rest(input);
        let known = is_among(name, "cue highlight picker scroll-button") || name.starts_with("view-transition-");
        if known { Ok(PseudoElement(None)) } else { unknown() }
    }

    fn default_namespace(&self) -> Option<Word> {
        self.namespace_for_prefix(&Word::default())
    }

    fn namespace_for_prefix(&self, prefix: &Word) -> Option<Word> {
        self.namespaces.0.iter().rev().find(|(known, _)| known == prefix).map(|(_, url)| url.clone())
    }
}
