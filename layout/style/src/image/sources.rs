//! `src`, `srcset`, `sizes` and `picture` in; the image for each outcome of the media queries out.

use crate::grammar::{Parsed, is_among, length};
use crate::media::{Device, Query, QueryId, QueryTable};
use crate::values::{Length, Linear};
use crate::{Dom, Element, NodeId};
use cssparser::Parser;

/// An image that is shown if its query is the first of the element's to hold.
pub struct Choice {
    pub query: Option<QueryId>,
    pub url: String,
    pub density: Density,
}

#[derive(Clone)]
pub enum Density {
    /// Image pixels per CSS pixel.
    Fixed(f32),
    /// The image claims to be `claimed` pixels wide, and that many fill `slot`.
    Fitted { claimed: f32, slot: Length },
}

const IMAGE_TYPES: &str = "image/apng image/avif image/bmp image/gif image/jpeg image/jpg image/png image/svg+xml \
    image/webp image/x-icon image/vnd.microsoft.icon";

pub fn choices(dom: &Dom, node: NodeId, device: &Device, queries: &mut QueryTable) -> Vec<Choice> {
    let Some(element) = dom.element(node).filter(|element| element.is_html()) else { return Vec::new() };
    let attribute = match element.tag() {
        "img" | "embed" => "src",
        "input" if dom.is_input(node, "image") => "src",
        "object" => "data",
        "video" => "poster",
        _ => return Vec::new(),
    };
    let mut options = Vec::new();
    if element.tag() == "img" && dom.parent(node).is_some_and(|parent| dom.is(parent, "picture")) {
        for source in dom.siblings(node).0.iter().filter_map(|&it| dom.element(it)).filter(|it| it.is("source")) {
            if source.attribute("type").is_none_or(|kind| kind.is_empty() || is_among(kind.trim(), IMAGE_TYPES)) {
                let media = device.list(&mut Parser::new(source.attribute("media").unwrap_or("")));
                let offered = offers(source, None, device).into_iter();
                options.extend(offered.map(|(query, url, density)| (media.clone().and(query), url, density)));
            }
        }
    }
    options.extend(offers(element, element.attribute(attribute).map(str::trim).filter(|url| !url.is_empty()), device));
    options.retain(|(query, ..)| *query != Query::Constant(false));
    options.truncate(
        options.iter().position(|(query, ..)| *query == Query::Constant(true)).map_or(usize::MAX, |last| last + 1),
    );
    options
        .into_iter()
        .map(|(query, url, density)| Choice { query: queries.intern(&query), url: url.into(), density })
        .collect()
}

/// Chromium takes the least dense image that has a pixel for each device pixel, or else the densest.
fn offers<'a>(element: &'a Element, fallback: Option<&'a str>, device: &Device) -> Vec<(Query, &'a str, Density)> {
    let mut candidates = srcset(element.attribute("srcset").unwrap_or(""));
    if candidates.iter().all(|(_, _, is_width)| !is_width) {
        candidates.extend(fallback.map(|url| (url, 1.0, false)));
        candidates.sort_by(|a, b| a.1.total_cmp(&b.1));
        let best = candidates.iter().find(|(_, density, _)| *density >= 1.0).or(candidates.last());
        return best.iter().map(|&&(url, density, _)| (Query::Constant(true), url, Density::Fixed(density))).collect();
    }
    candidates.retain(|(_, _, is_width)| *is_width);
    candidates.sort_by(|a, b| a.1.total_cmp(&b.1));
    let mut offers = Vec::new();
    for (condition, slot) in sizes(element.attribute("sizes").unwrap_or(""), device) {
        for (index, &(url, claimed, _)) in candidates.iter().enumerate() {
            let enough = Query::exceeds(&Length::Px(claimed), &slot, false).filter(|_| index + 1 < candidates.len());
            let query = condition.clone().and(enough.unwrap_or(Query::Constant(true)));
            offers.push((query, url, Density::Fitted { claimed, slot: slot.clone() }));
        }
    }
    offers
}

/// Each URL with its positive descriptor, and whether that is a width rather than a density.
fn srcset(mut text: &str) -> Vec<(&str, f32, bool)> {
    let mut candidates = Vec::new();
    loop {
        text = text.trim_start_matches(|c: char| c == ',' || c.is_ascii_whitespace());
        let Some(word) = text.split_ascii_whitespace().next() else { return candidates };
        let after = &text[word.len()..];
        let (descriptors, rest) =
            if word.ends_with(',') { ("", after) } else { after.split_once(',').unwrap_or((after, "")) };
        let descriptor = descriptors.split_ascii_whitespace().next().unwrap_or("1x");
        let value = descriptor.strip_suffix(['x', 'w']).and_then(|number| number.parse::<f32>().ok());
        let value = value.filter(|value| (1e-3..1e7).contains(value));
        candidates.extend(value.map(|value| (word.trim_end_matches(','), value, descriptor.ends_with('w'))));
        text = rest;
    }
}

fn sizes(text: &str, device: &Device) -> Vec<(Query, Length)> {
    let mut sizes = Parser::new(text).parse_comma_separated_ignoring_errors(|input| {
        let slot = |input: &mut Parser| input.parse_entirely(|input| length::distance(input, &device.cx));
        match input.try_parse(slot) {
            Ok(slot) => Parsed::Ok((Query::Constant(true), slot)),
            Err(_) => Ok((device.condition(input, false)?, slot(input)?)),
        }
    });
    sizes.push((Query::Constant(true), Linear { vw: 100.0, ..Linear::default() }.into()));
    sizes
}
