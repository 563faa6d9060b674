//! Generated pages. Their words and sizes vary as on real ones, and are the same on every run.

use std::ops::Range;
use std::sync::Arc;

use boxproof_logic::layout::Document;
use boxproof_logic::layout::style::{Environment, Url};
use boxproof_text::Installed;

const WORDS: &[&str] =
    &["every", "window", "of", "a", "page", "has", "paragraphs", "that", "wrap", "differently", "as", "it", "narrows"];

struct Dice(usize);

impl Dice {
    fn roll(&mut self, range: Range<usize>) -> usize {
        self.0 = self.0 * 48_271 % 0x7fff_ffff;
        range.start + self.0 % range.len()
    }

    fn words(&mut self, count: usize) -> String {
        (0..count).map(|_| WORDS[self.roll(0..WORDS.len())]).collect::<Vec<_>>().join(" ")
    }
}

/// A kind of page that stresses one part of layout.
pub struct Kind {
    /// What it has much of.
    pub name: &'static str,
    style: &'static str,
    /// How many parts a page of the usual size has.
    usual: usize,
    part: fn(&mut Dice, usize) -> String,
}

impl Kind {
    /// The page at so many times the usual size.
    pub fn page(&self, times: usize) -> String {
        self.with_parts(self.usual * times)
    }

    fn with_parts(&self, count: usize) -> String {
        let mut dice = Dice(1);
        let parts: String = (0..count).map(|index| (self.part)(&mut dice, index) + "\n").collect();
        format!(
            "<!doctype html><style>body {{ margin: 0; font: 1rem/1.4 sans-serif }} {}</style><main>{parts}",
            self.style
        )
    }
}

const ARTICLE: Kind = Kind {
    name: "long text",
    style: "main { padding: 1em; background: #fafafa } h2 { clear: both }
        aside { float: right; width: 30%; margin: 0 0 1em 1em; background: #dde }
        @media (max-width: 600px) { aside { float: none; width: auto } }",
    usual: 4,
    part: |dice, _| {
        let [title, aside, first, link, second] = [3, 8, 30, 2, 40].map(|count| dice.words(count));
        format!("<h2>{title}</h2><aside>{aside}</aside><p>{first} <a href=x>{link}</a></p><p>{second}</p>")
    },
};

/// Every kind.
pub const KINDS: &[Kind] = &[
    ARTICLE,
    Kind { name: "text with forced breaks", style: "", usual: 4, part: |dice, _| dice.words(25) + "<br>" },
    Kind {
        name: "many floats",
        style: "div { float: left; width: 9em; height: 5em; margin: 4px; background: #eee }",
        usual: 12,
        part: |dice, _| format!("<div>{}</div>", dice.words(2)),
    },
    Kind {
        name: "floats of uneven sizes",
        style: "div { float: left; margin: 4px; background: #eee }",
        usual: 4,
        part: |dice, _| {
            let [width, height] = [7..12, 2..6].map(|range| dice.roll(range));
            format!("<div style='width: {width}em; height: {height}em'>{}</div>", dice.words(1))
        },
    },
    Kind {
        name: "deep nesting",
        style: "div { padding-bottom: 1px }",
        usual: 4,
        part: |dice, _| format!("<div>{}", dice.words(8)),
    },
    Kind {
        name: "a wide flex row",
        style: "main { display: flex; overflow: auto } div { padding: 4px }",
        usual: 6,
        part: |dice, _| format!("<div>{}</div>", dice.words(3)),
    },
    Kind {
        name: "flex rows that wrap",
        style: "main { display: flex; flex-wrap: wrap; gap: 8px } div { flex: 1 1 12em; background: #eee }",
        usual: 8,
        part: |dice, _| format!("<div>{}</div>", dice.words(6)),
    },
    Kind {
        name: "flex items of uneven widths that wrap",
        style: "main { display: flex; flex-wrap: wrap; gap: 4px } div { padding: 4px; background: #eee }",
        usual: 4,
        part: |dice, index| format!("<div>{}</div>", dice.words(1 + index % 3)),
    },
    Kind {
        name: "a large grid",
        style: "main { display: grid; grid-template-columns: repeat(auto-fill, minmax(14em, 1fr)); gap: 8px }
            div { background: #eee }",
        usual: 8,
        part: |dice, _| format!("<div><h3>{}</h3><p>{}</p></div>", dice.words(2), dice.words(12)),
    },
    Kind {
        name: "a large table",
        style: "main { display: table } div { display: table-row } p { display: table-cell; border: 1px solid }",
        usual: 10,
        part: |dice, _| {
            format!("<div>{}</div>", [1, 2, 4, 1, 3].map(|count| format!("<p>{}", dice.words(count))).concat())
        },
    },
    Kind {
        name: "media queries on 12 breakpoints",
        style: "",
        usual: 4,
        part: |dice, index| {
            responsive(
                dice,
                index,
                [360, 480, 576, 640, 768, 900, 992, 1024, 1200, 1280, 1400, 1600][index % 12],
                "padding",
            )
        },
    },
    Kind {
        name: "media queries, each on its own breakpoint",
        style: "",
        usual: 2,
        part: |dice, index| responsive(dice, index, 330 + index * 383 % 1500, "padding"),
    },
    Kind {
        name: "the same, changing font sizes",
        style: "",
        usual: 2,
        part: |dice, index| responsive(dice, index, 330 + index * 383 % 1500, "font-size"),
    },
];

/// A paragraph with a property that changes at a breakpoint.
fn responsive(dice: &mut Dice, index: usize, breakpoint: usize, property: &str) -> String {
    let rule = format!("@media (min-width: {breakpoint}px) {{ #p{index} {{ {property}: {}px }} }}", dice.roll(14..22));
    format!("<style>{rule}</style><p id=p{index}>{}</p>", dice.words(10))
}

/// An article with this many sections, each of a heading, a float and two paragraphs that all wrap differently.
pub fn article(sections: usize) -> String {
    ARTICLE.with_parts(sections)
}

/// Loads a page from memory, with the embedded fonts only.
pub fn load(html: &str) -> Document {
    let (bytes, url) = (html.as_bytes().to_vec(), Url::parse("memory:page").expect("it is a URL"));
    let environment = Environment { fonts: Installed::None, ..Environment::default() };
    Document::load_with(&url, Arc::new(move |_: &Url| Ok(bytes.clone())), &environment)
        .expect("the page is within limits")
}
