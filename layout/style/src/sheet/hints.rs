//! Presentational attributes in, the CSS that they stand for out (HTML, section 15).

use crate::dom::integer;
use crate::grammar::is_among;
use crate::{Dom, Element, NodeId};
use std::fmt::Display;

pub fn of(dom: &Dom, node: NodeId, element: &Element) -> String {
    let mut hints = Hints { element, css: String::new() };
    if element.is_html() {
        hints.html(dom, node);
    } else if element.is_svg() && element.tag() == "svg" {
        hints.svg();
    }
    hints.css
}

struct Hints<'a> {
    element: &'a Element,
    css: String,
}

impl<'a> Hints<'a> {
    fn set(&mut self, property: &str, value: impl Display) {
        self.css += &format!("{property}: {value}; ");
    }

    /// Sets each of `properties` to what `convert` makes of the attribute.
    fn map<T: Display>(&mut self, attribute: &str, properties: &str, convert: impl Fn(&'a str) -> Option<T>) {
        if let Some(value) = self.element.attribute(attribute).and_then(convert) {
            properties.split(' ').for_each(|property| self.set(property, &value));
        }
    }

    fn html(&mut self, dom: &Dom, node: NodeId) {
        let tag = self.element.tag();
        if matches!(tag, "td" | "th") {
            self.cell(dom, node);
        }
        if node == dom.root() {
            self.color_scheme(dom);
        }
        if let Some(rtl) = dom.declares_rtl(node) {
            self.set("direction", if rtl { "rtl" } else { "ltr" });
        }
        if self.element.attributes.is_empty() {
            return;
        }
        self.map("hidden", "display", |value| (tag != "embed" && !is_among(value, "until-found")).then_some("none"));
        self.map("hidden", "content-visibility", |value| is_among(value, "until-found").then_some("hidden"));
        self.map("contenteditable", "overflow-wrap", |value| (!is_among(value, "false")).then_some("break-word"));
        match tag {
            "body" => self.body(),
            "table" => self.table(),
            "thead" | "tbody" | "tfoot" | "tr" | "td" | "th" | "col" | "colgroup" => self.table_part(),
            "caption" => self.map("align", "caption-side", |side| one_of(side, "top bottom")),
            "img" | "object" | "embed" | "iframe" | "video" | "marquee" => self.embedded(),
            "input" if dom.is_input(node, "image") => self.embedded(),
            "canvas" => self.aspect_ratio(),
            "div" | "p" => self.map("align", "text-align", block_alignment),
            "hr" => self.rule(),
            "br" => self.map("clear", "clear", |side| {
                one_of(side, "left right both").or(one_of(side, "all").and(Some("both")))
            }),
            "font" => self.font(),
            "ol" | "ul" | "li" => self.list(),
            "pre" => self.map("wrap", "white-space", |_| Some("pre-wrap")),
            "textarea" => self.map("wrap", "white-space", |wrap| one_of(wrap, "off").and(Some("pre"))),
            "input" | "button" | "select" => {}
            _ => self.map("align", "text-align", |it| {
                one_of(it, "left right center justify").or(one_of(it, "middle").and(Some("center")))
            }),
        }
    }

    fn color_scheme(&mut self, dom: &Dom) {
        let names_it = |node| {
            dom.is(node, "meta") && dom.attribute(node, "name").is_some_and(|name| is_among(name, "color-scheme"))
        };
        let contents =
            dom.elements().iter().filter(|&&node| names_it(node)).filter_map(|&node| dom.attribute(node, "content"));
        // The first valid one counts.
        contents.rev().filter_map(plain).for_each(|schemes| self.set("color-scheme", schemes));
    }

    fn svg(&mut self) {
        let length = |value: &'a str| {
            plain(value).map(|it| if it.parse::<f32>().is_ok() { format!("{it}px") } else { it.into() })
        };
        for name in ["width", "height", "font-size"] {
            self.map(name, name, length);
        }
        for name in ["display", "visibility", "overflow", "opacity", "color"] {
            self.map(name, name, plain);
        }
    }

    fn background(&mut self) {
        self.map("bgcolor", "background-color", color);
        self.map("background", "background-image", |url| {
            let mut quoted = String::new();
            cssparser::serialize_string(url.trim(), &mut quoted).ok().map(|()| format!("url({quoted})"))
        });
    }

    fn body(&mut self) {
        self.background();
        self.map("text", "color", color);
        for (attribute, properties) in [
            ("leftmargin", "margin-left margin-right"),
            ("marginwidth", "margin-left margin-right"),
            ("topmargin", "margin-top margin-bottom"),
            ("marginheight", "margin-top margin-bottom"),
        ] {
            self.map(attribute, properties, pixels);
        }
    }

    fn table(&mut self) {
        self.background();
        self.map("width", "width", nonzero_dimension);
        self.map("height", "height", dimension);
        self.map("cellspacing", "border-spacing", pixels);
        self.map("bordercolor", "border-color", color);
        self.map("align", "float", |side| one_of(side, "left right"));
        self.map("align", "margin-inline", |side| one_of(side, "center").and(Some("auto")));
        self.map("rules", "border-collapse", |rules| one_of(rules, RULES).and(Some("collapse")));
        let border = table_border(self.element);
        if self.element.attribute("border").is_some() {
            self.set("border-width", format_args!("{border}px"));
        }
        let frames = [
            ("void", "hidden"),
            ("above", "solid hidden hidden"),
            ("below", "hidden hidden solid"),
            ("hsides", "solid hidden"),
            ("vsides", "hidden solid"),
            ("lhs", "hidden hidden hidden solid"),
            ("rhs", "hidden solid hidden hidden"),
            ("box border", "solid"),
        ];
        if let Some(styles) = self.element.attribute("frame").and_then(|frame| translate(frame, &frames)) {
            self.css.insert_str(0, "border-width: thin; ");
            self.set("border-style", styles);
        } else if border > 0 {
            self.set("border-style", if self.element.attribute("bordercolor").is_some() { "solid" } else { "outset" });
        } else {
            self.map("rules", "border-style", |rules| one_of(rules, RULES).and(Some("hidden")));
        }
    }

    /// What a cell takes from the attributes of its table.
    fn cell(&mut self, dom: &Dom, node: NodeId) {
        let table = dom.ancestors(node).find(|&outer| dom.is(outer, "table"));
        let Some(table) = table.and_then(|table| dom.element(table)) else { return };
        if let Some(padding) = table.attribute("cellpadding").filter(|padding| !padding.is_empty()) {
            self.set("padding", format_args!("{}px", integer::<i32>(padding).unwrap_or(0).max(0)));
        }
        let border = match table.attribute("rules").and_then(|rules| one_of(rules, RULES)) {
            Some("cols") => "border-inline: 1px solid",
            Some("rows") => "border-block: 1px solid",
            Some("all") => "border: 1px solid",
            None if table_border(table) > 0 && table.attribute("bordercolor").is_some() => "border: 1px solid",
            None if table_border(table) > 0 => "border: 1px inset",
            _ => return,
        };
        self.css += border;
        self.css += "; border-color: inherit; ";
    }

    fn table_part(&mut self) {
        self.background();
        self.map("align", "text-align", block_alignment);
        self.map("valign", "vertical-align", |value| one_of(value, "top middle bottom baseline"));
        match self.element.tag() {
            "td" | "th" => {
                self.map("width", "width", nonzero_dimension);
                self.map("height", "height", nonzero_dimension);
                self.map("nowrap", "white-space", |_| Some("nowrap"));
            }
            "col" | "colgroup" => self.map("width", "width", dimension),
            _ => self.map("height", "height", dimension),
        }
    }

    fn embedded(&mut self) {
        let tag = self.element.tag();
        self.map("width", "width", dimension);
        self.map("height", "height", dimension);
        if matches!(tag, "img" | "video" | "input") {
            self.aspect_ratio();
        }
        if tag == "iframe" {
            self.map("frameborder", "border-width", |value| (integer::<i32>(value).unwrap_or(0) == 0).then_some(0));
        } else if tag != "video" {
            self.map("hspace", "margin-left margin-right", dimension);
            self.map("vspace", "margin-top margin-bottom", dimension);
            self.map("border", "border", |width| {
                Some(format!("{}px solid", integer::<i32>(width).unwrap_or(0).max(0)))
            });
        }
        let alignments = [
            ("left right top", "top"),
            ("absmiddle abscenter", "middle"),
            ("middle center", "-webkit-baseline-middle"),
            ("absbottom", "bottom"),
            ("bottom", "baseline"),
            ("texttop", "text-top"),
        ];
        self.map("align", "float", |side| one_of(side, "left right"));
        self.map("align", "vertical-align", |value| translate(value, &alignments));
    }

    fn aspect_ratio(&mut self) {
        let side = |name| self.element.attribute(name).and_then(number).filter(|(_, rest)| !rest.starts_with('%'));
        if let (Some((width, _)), Some((height, _))) = (side("width"), side("height")) {
            self.set("aspect-ratio", format_args!("auto {width} / {height}"));
        }
    }

    fn rule(&mut self) {
        self.map("width", "width", dimension);
        self.map("align", "margin-left", |side| Some(if is_among(side, "left") { "0" } else { "auto" }));
        self.map("align", "margin-right", |side| Some(if is_among(side, "right") { "0" } else { "auto" }));
        self.map("noshade", "border-color background-color", |_| Some("gray"));
        self.map("color", "border-color background-color", color);
        self.map("noshade", "border-style", |_| Some("solid"));
        self.map("color", "border-style", |_| Some("solid"));
        match self.element.attribute("size").map(|size| integer::<i32>(size).unwrap_or(0)) {
            Some(..=1) => self.set("border-bottom-width", 0),
            Some(size) => self.set("height", format_args!("{}px", size - 2)),
            None => {}
        }
    }

    fn font(&mut self) {
        const SIZES: [&str; 7] = ["x-small", "small", "medium", "large", "x-large", "xx-large", "xxx-large"];
        self.map("color", "color", color);
        self.map("face", "font-family", plain);
        self.map("size", "font-size", |size| {
            let base = if size.trim_start().starts_with(['+', '-']) { 3 } else { 0 };
            Some(SIZES[integer::<i32>(size)?.saturating_add(base).clamp(1, 7) as usize - 1])
        });
    }

    fn list(&mut self) {
        let tag = self.element.tag();
        self.map("type", "list-style-type", |kind| match kind {
            "1" if tag != "ul" => Some("decimal"),
            "a" if tag != "ul" => Some("lower-alpha"),
            "A" if tag != "ul" => Some("upper-alpha"),
            "i" if tag != "ul" => Some("lower-roman"),
            "I" if tag != "ul" => Some("upper-roman"),
            _ => one_of(kind, "disc circle square none").filter(|_| tag != "ol"),
        });
        let step = if self.element.attribute("reversed").is_some() { -1 } else { 1 };
        match tag {
            "ol" => self.map("start", "counter-reset", |start| {
                Some(format!("list-item {}", integer::<i32>(start)?.saturating_sub(step)))
            }),
            "li" => self.map("value", "counter-set", |value| Some(format!("list-item {}", integer::<i32>(value)?))),
            _ => {}
        }
    }
}

const RULES: &str = "none groups rows cols all";

fn table_border(table: &Element) -> i32 {
    table.attribute("border").map_or(0, |width| integer::<i32>(width).filter(|width| *width >= 0).unwrap_or(1))
}

fn one_of(value: &str, words: &'static str) -> Option<&'static str> {
    words.split(' ').find(|word| word.eq_ignore_ascii_case(value))
}

fn translate(value: &str, table: &[(&str, &'static str)]) -> Option<&'static str> {
    table.iter().find(|(words, _)| is_among(value, words)).map(|(_, css)| *css)
}

fn block_alignment(value: &str) -> Option<&'static str> {
    let table = [
        ("center middle", "-webkit-center"),
        ("left", "-webkit-left"),
        ("right", "-webkit-right"),
        ("justify", "justify"),
    ];
    translate(value, &table)
}

/// An attribute that is CSS already, unless it would reach beyond its own declaration.
fn plain(value: &str) -> Option<&str> {
    let paired = |open, close| value.matches(open).count() == value.matches(close).count();
    let closed = paired('(', ')') && ['"', '\''].iter().all(|&quote| value.matches(quote).count().is_multiple_of(2));
    (closed && !value.contains([';', '{', '[', '!', '\\']) && !value.contains("/*")).then(|| value.trim())
}

/// The non-negative number at the start, and what follows it.
fn number(value: &str) -> Option<(f32, &str)> {
    let value = value.trim_ascii_start();
    let digits = |from: usize| from + value[from..].bytes().take_while(u8::is_ascii_digit).count();
    let whole = Some(digits(0)).filter(|&end| end > 0)?;
    let (number, rest) = value.split_at(if value[whole..].starts_with('.') { digits(whole + 1) } else { whole });
    Some((number.parse().ok()?, rest))
}

fn pixels(value: &str) -> Option<String> {
    number(value).map(|(px, _)| format!("{px}px"))
}

fn dimension(value: &str) -> Option<String> {
    let (number, rest) = number(value).filter(|(_, rest)| !rest.starts_with('*'))?;
    Some(format!("{number}{}", if rest.starts_with('%') { "%" } else { "px" }))
}

fn nonzero_dimension(value: &str) -> Option<String> {
    dimension(value).filter(|_| number(value).is_some_and(|(number, _)| number > 0.0))
}

/// HTML's rules for parsing a legacy colour value, which make a colour of anything.
fn color(value: &str) -> Option<String> {
    let value = Some(value.trim_ascii()).filter(|value| !value.is_empty() && !is_among(value, "transparent"))?;
    let short_hex =
        value.len() == 4 && value.strip_prefix('#').is_some_and(|it| it.bytes().all(|c| c.is_ascii_hexdigit()));
    if short_hex || cssparser::color::parse_named_color(value).is_ok() {
        return Some(value.to_owned());
    }
    let digit = |unit: u16| char::from_u32(unit.into()).and_then(|c| c.to_digit(16)).unwrap_or(0);
    let mut digits: Vec<u32> = value.encode_utf16().take(128).skip(value.starts_with('#').into()).map(digit).collect();
    digits.resize(digits.len().max(1).next_multiple_of(3), 0);
    let mut parts: Vec<&[u32]> =
        digits.chunks(digits.len() / 3).map(|part| &part[part.len().saturating_sub(8)..]).collect();
    while parts.iter().all(|part| part.len() > 2 && part[0] == 0) {
        parts.iter_mut().for_each(|part| *part = &part[1..]);
    }
    let channel = |part: &[u32]| part.iter().take(2).fold(0, |sum, digit| sum * 16 + digit);
    Some(format!("#{:02x}{:02x}{:02x}", channel(parts[0]), channel(parts[1]), channel(parts[2])))
}
