//! Content as a parameter: styles in, the same styles out with lengths that follow further variables.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::{
    ComputedStyle, Document, Expr, Length, LineHeight, Linear, NodeId, Selector, SelectorError, Size, Source, Styles,
    Unsupported,
};

/// WCAG 1.4.12, in em.
const LINE_HEIGHT: f32 = 1.5;
const PARAGRAPH_SPACING: f32 = 2.0;
const LETTER_SPACING: f32 = 0.12;
const WORD_SPACING: f32 = 0.16;

/// The largest value that a range may reach.
const LARGEST: f64 = 100_000.0;

/// The place of a [`Variation`] among those of a rendering.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Parameter(pub usize);

/// What a [`Variation`] changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Varied {
    /// How wide the text in the elements is, in percent.
    Text,
    /// Their `width`, in pixels.
    Width,
    /// Their `height`, in pixels.
    Height,
    /// How far all four spacings of text have gone from the page's own to those of WCAG 1.4.12, in percent.
    Spacing,
}

impl Varied {
    fn name(self) -> &'static str {
        match self {
            Varied::Text => "text",
            Varied::Width => "width",
            Varied::Height => "height",
            Varied::Spacing => "spacing",
        }
    }

    /// What its values count.
    pub fn unit(self) -> &'static str {
        if matches!(self, Varied::Width | Varied::Height) { "px" } else { "%" }
    }
}

/// Something about some elements that may have any value in a range, as in `.price:text=100%..160%`.
#[derive(Clone, Debug, PartialEq)]
pub struct Variation {
    selector: Arc<str>,
    /// What changes.
    pub varied: Varied,
    /// Its values.
    pub range: RangeInclusive<f64>,
}

/// A [`Variation`] that cannot be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum VariationError {
    #[error("expected SELECTOR:text=100%..160%, SELECTOR:width=0..300px or SELECTOR:height=0..250px")]
    Syntax,
    #[error("`{0}` cannot vary: use `text`, `width` or `height`")]
    Quantity(String),
    #[error("expected a range from 0 to {LARGEST} in {0}, with the lesser end first")]
    Range(&'static str),
    #[error(transparent)]
    Selector(#[from] SelectorError),
}

impl FromStr for Variation {
    type Err = VariationError;

    fn from_str(text: &str) -> Result<Variation, VariationError> {
        let (subject, range) = text.rsplit_once('=').ok_or(VariationError::Syntax)?;
        let (selector, name) = subject.rsplit_once(':').ok_or(VariationError::Syntax)?;
        let mut known = [Varied::Text, Varied::Width, Varied::Height].into_iter();
        let varied = known.find(|it| it.name().eq_ignore_ascii_case(name.trim()));
        let varied = varied.ok_or_else(|| VariationError::Quantity(name.trim().to_owned()))?;
        Selector::parse(selector)?;
        let range = range.to_ascii_lowercase();
        let end = |end: &str| end.trim().trim_end_matches(varied.unit()).trim().parse::<f64>().ok();
        let (low, high) = range.split_once("..").unwrap_or((&range, &range));
        let ends = end(low).zip(end(high)).filter(|&(low, high)| 0.0 <= low && low <= high && high <= LARGEST);
        // `text=1..1.6` would otherwise be read as text of almost no width.
        let ends = ends.filter(|_| varied != Varied::Text || range.contains('%'));
        let (low, high) = ends.ok_or(VariationError::Range(varied.unit()))?;
        Ok(Variation { selector: selector.trim().into(), varied, range: low..=high })
    }
}

/// Its name: `.price:text`.
impl fmt::Display for Variation {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.varied {
            Varied::Spacing => f.write_str("text-spacing"),
            varied => write!(f, "{}:{}", self.selector, varied.name()),
        }
    }
}

impl Variation {
    /// The spacing of all text, from the page's own to the most that WCAG 1.4.12 asks a page to bear.
    pub fn text_spacing() -> Variation {
        Variation { selector: ":root".into(), varied: Varied::Spacing, range: 0.0..=100.0 }
    }

    /// The same with one value.
    pub fn at(&self, value: f64) -> Variation {
        Variation { range: value..=value, ..self.clone() }
    }

    /// The selector as it was written.
    pub fn selector(&self) -> &str {
        &self.selector
    }

    /// The elements that it selects.
    pub fn elements(&self, document: &Document) -> Vec<NodeId> {
        Selector::parse(&self.selector).map(|selector| selector.select(&document.dom)).unwrap_or_default()
    }

    /// Makes the styles follow `parameter`.
    pub fn apply(&self, parameter: Parameter, document: &Document, styles: &mut Styles) {
        let dom = &document.dom;
        let (mut pending, mut chosen) = (self.elements(document), vec![false; dom.node_count()]);
        let is_inherited = matches!(self.varied, Varied::Text | Varied::Spacing);
        while let Some(node) = pending.pop() {
            if !std::mem::replace(&mut chosen[node.index()], true) && is_inherited {
                pending.extend(dom.flat_children(node));
            }
        }
        // Elements that shared a style go on sharing one. The old style is kept, so that its address stays its own.
        let mut changed = FxHashMap::default();
        for (node, pseudo, style) in styles.iter_mut() {
            if chosen[node.index()] && (is_inherited || pseudo.is_none()) {
                let is_paragraph = pseudo.is_none() && dom.is(node, "p");
                let change = || (style.clone(), Arc::new(self.changed(style, parameter, is_paragraph, document)));
                *style = changed.entry((Arc::as_ptr(style), is_paragraph)).or_insert_with(change).1.clone();
            }
        }
    }

    fn changed(&self, old: &ComputedStyle, parameter: Parameter, is_paragraph: bool, page: &Document) -> ComputedStyle {
        let mut style = old.clone();
        let pixels = || Size::Length(Expr::Varied(parameter, Length::Px(1.0)).into());
        let em = |count: f32| old.font_size.clone() * count;
        match self.varied {
            Varied::Width => style.width = pixels(),
            Varied::Height => style.height = pixels(),
            // The width of such text would be a product of two variables.
            Varied::Text if old.font_size.depends_on_viewport() || old.text_scale.is_some() => {
                let text = format!("{self} on text that already varies in size");
                let source = Arc::new(Source { text, file: page.url.as_str().into(), line: 1 });
                style.unsupported.push(Unsupported { property: "font-size", inherited: true, source });
            }
            Varied::Text => style.text_scale = Some(parameter),
            Varied::Spacing => {
                let line_height = match &old.line_height {
                    LineHeight::Normal => {
                        let metrics = *page.font(old).metrics();
                        em(metrics.ascent + metrics.descent + metrics.line_gap)
                    }
                    LineHeight::Number(factor) => em(*factor),
                    LineHeight::Length(length) => length.of(&old.font_size),
                };
                style.line_height = LineHeight::Length(grown(line_height, em(LINE_HEIGHT), parameter));
                style.letter_spacing = grown(old.letter_spacing.of(&old.font_size), em(LETTER_SPACING), parameter);
                style.word_spacing = grown(old.word_spacing.of(&old.font_size), em(WORD_SPACING), parameter);
                if is_paragraph {
                    let margin = old.margin.bottom.clone().unwrap_or(Length::ZERO);
                    style.margin.bottom = Some(grown(margin, em(PARAGRAPH_SPACING), parameter));
                }
            }
        }
        style
    }
}

/// A length that goes from `own` to `limit`, if that is greater, as a parameter goes from 0 to 100.
///
/// The way between them is measured in one large window, so that no two variables are multiplied. In a smaller one,
/// a length that follows the window waits at `own` before it sets out.
fn grown(own: Length, limit: Length, parameter: Parameter) -> Length {
    let in_large_window = |leaf| match leaf {
        Expr::Linear(Linear { px, font, vw, vh, .. }) => {
            Linear { px: px + 19.2 * vw + 10.8 * vh, font, ..Linear::default() }.into()
        }
        Expr::Container(..) => Length::Px(19.2),
        other => other.into(),
    };
    let way = (limit.clone() + own.clone() * -1.0).map_leaves(&in_large_window).max(Length::ZERO);
    if way.is_zero() {
        return own.max(limit);
    }
    own.max(limit + way.clone() * -1.0 + Expr::Varied(parameter, way * 0.01).into())
}
