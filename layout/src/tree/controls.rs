//! What gives each form control its size, as Chromium has it (HTML, section 15.5).

use boxproof_style::{Appearance, Display, Dom, Element, NodeId, Pseudo};

use super::build::Builder;
use super::{BoxId, Contents, Origin, Role};

/// A form control. Unlike an image, it has a baseline and never a ratio.
pub(crate) enum Control {
    /// One line of text, as wide as so many average characters and so many pixels more.
    Field {
        characters: u32,
        extra: f32,
    },
    TextArea {
        columns: u32,
        rows: u32,
    },
    /// The field of a date or a time, with so many em of text and pixels of padding, and an icon.
    Picker {
        em: f32,
        extra: f32,
        has_clock: bool,
    },
    /// A `select` that shows one option, the widest of which takes so many em.
    Menu {
        em: f32,
        has_arrow: bool,
    },
    /// A `select` that shows several options.
    List {
        em: f32,
        rows: u32,
    },
    /// A button and room for a file's name, together so many em.
    File {
        em: f32,
        button: BoxId,
    },
    /// A size that does not depend on the font.
    Fixed {
        width: f32,
        height: f32,
    },
}

/// The width of the arrows beside a number.
const SPINNER: f32 = 15.0;

/// The parts of a date and a time in American English. The last year that Chromium takes has six digits.
const YEAR: &str = "yyyy|275760";
const DATE: &[&str] = &["mm|00", "/", "dd|00", "/", YEAR];
const TIME: &[&str] = &["00", ":", "00", "\u{202f}", "AM|PM"];

impl Builder<'_> {
    /// Chromium measures such text word by word, so that nothing kerns with a space.
    fn text_width(&self, id: BoxId, text: &str) -> f32 {
        let style = &self.node(id).style;
        let (font, text) = (self.document.font(style), style.transform_text(text, None));
        let width = |part: &str| font.shape(part, false).advances.iter().sum::<f32>();
        text.split(' ').chain(text.matches(' ')).map(width).sum()
    }

    pub fn input(&mut self, id: BoxId, element: &Element, kind: &str, size: u32) -> Control {
        let native = self.node(id).style.appearance != Appearance::None;
        match kind {
            "checkbox" | "radio" if native => Control::Fixed { width: 13.0, height: 13.0 },
            "checkbox" | "radio" => Control::Fixed { width: 0.0, height: 0.0 },
            "range" => Control::Fixed { width: 129.0, height: 16.0 },
            "color" => Control::Fixed { width: 44.0, height: 23.0 },
            "date" => self.picker(id, kind, &[DATE], 10.0),
            "time" => self.picker(id, kind, &[TIME], 20.0),
            "month" => self.picker(id, kind, &[&["September|November|December", " ", YEAR]], 8.0),
            "week" => self.picker(id, kind, &[&["Week ", "00", ", ", YEAR]], 8.0),
            "datetime-local" => self.picker(id, kind, &[DATE, &[", "], TIME], 16.0),
            "file" => Control::File { em: self.text_width(id, &"0".repeat(34)), button: self.file_button(id) },
            "number" if let Some(characters) = longest_number(element) => Control::Field { characters, extra: SPINNER },
            _ => Control::Field { characters: size, extra: 0.0 },
        }
    }

    /// Each part of the text is as wide as the widest that it can show.
    fn picker(&self, id: BoxId, kind: &str, parts: &[&[&str]], extra: f32) -> Control {
        let widest = |part: &&str| part.split('|').map(|text| self.text_width(id, text)).fold(0.0, f32::max);
        Control::Picker { em: parts.iter().copied().flatten().map(widest).sum(), extra, has_clock: kind == "time" }
    }

    fn file_button(&mut self, input: BoxId) -> BoxId {
        let node = self.node(input);
        let own = self.styles.pseudo(node.element, Pseudo::FileSelectorButton).cloned();
        let style = own.unwrap_or_else(|| node.style.anonymous_child(Display::InlineBlock).into());
        let button =
            self.push(style, Origin::Pseudo(Pseudo::FileSelectorButton), node.element, Contents::Blocks(Vec::new()));
        self.adopt(input, &[button]);
        self.button(button, Some("Choose File"), "button");
        button
    }

    pub fn select(&self, id: BoxId, rows: u32, multiple: bool) -> Control {
        let mut labels = Vec::new();
        option_labels(&self.document.dom, self.node(id).element, "", &mut labels);
        let em = labels.iter().map(|label| self.text_width(id, label)).fold(0.0, f32::max);
        match rows > 1 || multiple {
            true => Control::List { em, rows },
            false => Control::Menu { em, has_arrow: self.node(id).style.appearance != Appearance::None },
        }
    }

    /// An `input` that is a button holds its label as text.
    pub fn button(&mut self, id: BoxId, value: Option<&str>, kind: &str) -> bool {
        let label = match (value, kind) {
            (Some(value), _) => value,
            (None, "submit") => "Submit",
            (None, "reset") => "Reset",
            (None, _) => "",
        };
        self.node_mut(id).role = Role::Button;
        self.make_atomic(id);
        let (element, style) = (self.node(id).element, self.node(id).style.clone());
        // Even without a label it is one line high.
        let text = Contents::Text(if label.is_empty() { "\u{200b}" } else { label }.to_owned());
        let label = self.push(style, Origin::Text(None), element, text);
        self.arrange(id, vec![label]);
        true
    }
}

/// The characters that the values between `min` and `max` need, if the field has both.
fn longest_number(element: &Element) -> Option<u32> {
    let digits = |name: &str| {
        let text = element.attribute(name)?.trim().parse::<f64>().ok().filter(|value| value.is_finite())?.to_string();
        let (whole, fraction) = text.split_once('.').unwrap_or((&text, ""));
        Some((whole.len(), fraction.len()))
    };
    let any_step = element.attribute("step").is_some_and(|step| step.eq_ignore_ascii_case("any"));
    let all = [digits("min").filter(|_| !any_step)?, digits("max")?, digits("step").unwrap_or((1, 0))];
    let (whole, fraction) = all.into_iter().fold((0, 0), |most, own| (most.0.max(own.0), most.1.max(own.1)));
    Some((whole + fraction + usize::from(fraction > 0)) as u32)
}

fn option_labels(dom: &Dom, parent: NodeId, indent: &str, labels: &mut Vec<String>) {
    for &child in dom.children(parent) {
        match dom.element(child) {
            Some(group) if group.is("optgroup") && indent.is_empty() => option_labels(dom, child, "    ", labels),
            Some(option) if option.is("option") => {
                let text = dom.text_content(child);
                let label = option.attribute("label").filter(|label| !label.is_empty()).unwrap_or(&text);
                labels.push(format!("{indent}{}", label.split_ascii_whitespace().collect::<Vec<_>>().join(" ")));
            }
            _ => {}
        }
    }
}
