//! Generated pages of any size, for benchmarks.

use std::sync::Arc;

use boxproof_logic::layout::Document;
use boxproof_logic::layout::style::{Environment, Url};
use boxproof_text::Installed;

const STYLE: &str =
    "body { margin: 0; font: 1rem/1.4 sans-serif } main { overflow: hidden; padding: 1em; background: #fafafa }
    aside { float: right; width: 30%; margin: 0 0 1em 1em; background: #dde } h2 { clear: both }
    @media (max-width: 600px) { aside { float: none; width: auto } }";

const WORDS: &[&str] =
    &["every", "window", "of", "a", "page", "has", "paragraphs", "that", "wrap", "differently", "as", "it", "narrows"];

/// An article with this many sections, each of a heading, a float and two paragraphs that all wrap differently.
pub fn article(sections: usize) -> String {
    let mut state = 1_usize;
    let mut words = |count: usize| {
        let next = |_| {
            state = state * 48_271 % 0x7fff_ffff;
            WORDS[state % WORDS.len()]
        };
        (0..count).map(next).collect::<Vec<_>>().join(" ")
    };
    let section = |_| {
        let [title, aside, first, link, second] = [3, 8, 30, 2, 40].map(&mut words);
        format!("<h2>{title}</h2><aside>{aside}</aside><p>{first} <a href=x>{link}</a></p><p>{second}</p>\n")
    };
    format!(
        "<!doctype html><style>{STYLE}</style><main><h1>Title</h1>{}</main>",
        (0..sections).map(section).collect::<String>()
    )
}

/// Loads a page from memory, with the embedded fonts only.
pub fn load(html: &str) -> Document {
    let (bytes, url) = (html.as_bytes().to_vec(), Url::parse("memory:page").expect("it is a URL"));
    let environment = Environment { fonts: Installed::None, ..Environment::default() };
    Document::load_with(&url, Arc::new(move |_: &Url| Ok(bytes.clone())), &environment)
        .expect("the page is within limits")
}
