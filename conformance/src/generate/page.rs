//! A generated page as a tree, and as HTML.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::Arc;

use boxproof_layout::Document;
use boxproof_layout::style::{Environment, Url};

use super::Feature;
use super::elements::Generator;

/// A random page. It links to nothing, and displays as HTML.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Page {
    pub(super) body: Element,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Node {
    /// A word or some white space.
    Text(&'static str),
    Element(Element),
}

/// A declaration or an attribute.
pub(super) type Setting = (&'static str, String);

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Element {
    pub tag: &'static str,
    pub attributes: Vec<Setting>,
    pub style: Vec<Setting>,
    pub children: Vec<Node>,
}

impl Page {
    /// The page of a seed, which is the same on every machine.
    pub fn random(seed: u64, features: &[Feature]) -> Page {
        Page { body: Generator::new(seed, features).body() }
    }

    /// The page as the model reads it.
    pub fn document(&self, environment: &Environment) -> Document {
        let html = self.to_string();
        let url = Url::parse("file:///generated.html").expect("the URL is valid");
        let loader = Arc::new(move |_: &Url| Ok(html.clone().into_bytes()));
        Document::load_with(&url, loader, environment).expect("a generated page is within every limit")
    }

    /// The tags, properties and keywords in the page. Small pages that have the same mostly show the same fault.
    pub fn signature(&self) -> BTreeSet<String> {
        let mut signature = BTreeSet::new();
        let mut pending = vec![&self.body];
        while let Some(element) = pending.pop() {
            signature.insert(element.tag.to_owned());
            for (name, value) in element.style.iter().chain(&element.attributes) {
                let sides = ["-top", "-right", "-bottom", "-left"];
                let name = sides.iter().find_map(|side| name.strip_suffix(side)).unwrap_or(name);
                let is_keyword = !value.contains(|c: char| c.is_ascii_digit());
                let kind = if is_keyword {
                    value
                } else if value.ends_with('%') {
                    "%"
                } else {
                    ""
                };
                signature.insert(format!("{name}:{kind}"));
            }
            pending.extend(element.children.iter().filter_map(|child| match child {
                Node::Element(child) => Some(child),
                Node::Text(_) => None,
            }));
        }
        signature
    }
}

impl fmt::Display for Page {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        // A line end after the body would become part of its text.
        write!(f, "<!DOCTYPE html>\n{}", self.body)
    }
}

impl fmt::Display for Element {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "<{}", self.tag)?;
        self.attributes.iter().try_for_each(|(name, value)| write!(f, " {name}=\"{value}\""))?;
        if !self.style.is_empty() {
            let declarations: Vec<_> = self.style.iter().map(|(name, value)| format!("{name}: {value}")).collect();
            write!(f, " style=\"{}\"", declarations.join("; "))?;
        }
        f.write_str(">")?;
        self.children.iter().try_for_each(|child| match child {
            Node::Text(text) => f.write_str(text),
            Node::Element(element) => element.fmt(f),
        })?;
        if matches!(self.tag, "img" | "br" | "col") { Ok(()) } else { write!(f, "</{}>", self.tag) }
    }
}
