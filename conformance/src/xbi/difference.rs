//! What a comparison reports.

use serde::Serialize;

use super::{Node, Rect};

/// The detector that found a difference.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Detector {
    /// A click has another effect.
    Behaviour,
    /// A box is missing, or lies otherwise among its neighbours.
    Structure,
    /// An element has other text.
    Text,
    /// An element has other colours.
    Visual,
}

impl Detector {
    /// Its name in reports.
    pub fn name(self) -> &'static str {
        match self {
            Detector::Behaviour => "behaviour",
            Detector::Structure => "structure",
            Detector::Text => "text",
            Detector::Visual => "visual",
        }
    }
}

/// One cause, with all the elements that it affects.
#[derive(Clone, Debug, Serialize)]
pub struct Difference {
    /// Who found it.
    pub kind: Detector,
    /// The address of the first state that shows it.
    pub url: Option<String>,
    /// That state's id in the first model.
    pub state: String,
    /// That state's index in each model.
    #[serde(skip)]
    pub states: [usize; 2],
    /// The ids of further states that show it.
    pub also_in: Vec<String>,
    /// The elements, the likeliest cause first.
    pub elements: Vec<Element>,
    /// What differs.
    pub message: String,
    /// The same for each appearance of one cause, in whatever state or window.
    #[serde(skip)]
    pub cause: String,
}

/// An element that a difference is about.
#[derive(Clone, Debug, Serialize)]
pub struct Element {
    /// Its XPath, in lower case.
    pub xpath: String,
    /// A CSS selector for it.
    pub selector: String,
    /// Its id and those of its ancestors.
    pub ids: Vec<String>,
    /// Its box in each browser that shows it.
    pub rects: [Option<Rect>; 2],
}

impl Element {
    pub(super) fn new(nodes: &[Node], index: usize, rects: [Option<Rect>; 2]) -> Element {
        let chain = std::iter::successors(Some(&nodes[index]), |node| Some(&nodes[node.parent?]));
        let ids = chain.clone().map(|node| node.attribute("id").to_owned()).filter(|id| !id.is_empty()).collect();
        let mut steps = Vec::new();
        for node in chain {
            let id = node.attribute("id");
            let is_plain = id.chars().all(|letter| letter.is_alphanumeric() || matches!(letter, '-' | '_'));
            if is_plain && id.starts_with(char::is_alphabetic) {
                steps.push(format!("#{id}"));
                break;
            }
            let place = node.xpath.strip_suffix(']').and_then(|xpath| xpath.rsplit_once('['));
            steps.push(
                place.map_or_else(|| node.tag.clone(), |(_, place)| format!("{}:nth-of-type({place})", node.tag)),
            );
            if node.tag == "body" {
                break;
            }
        }
        steps.reverse();
        Element { xpath: nodes[index].xpath.to_lowercase(), selector: steps.join(" > "), ids, rects }
    }
}
