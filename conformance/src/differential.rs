//! Compares random pages with a browser: a page in, a small case that differs out.

use std::collections::{BTreeSet, HashSet};

use boxproof_layout::style::Environment;

use crate::browser::{Browser, Error};
use crate::generate::Page;
use crate::{Comparison, Geometry};

/// A run of comparisons in one browser, which remembers the cases that it has found.
pub struct Search<'a> {
    browser: &'a mut Browser,
    conditions: Conditions<'a>,
    seen: HashSet<BTreeSet<String>>,
}

/// How each page is compared.
#[derive(Clone, Copy)]
pub struct Conditions<'a> {
    /// The model's fonts and screen, which should be the browser's.
    pub environment: &'a Environment,
    /// The widths of the window.
    pub widths: &'a [u32],
    /// Its height.
    pub height: u32,
    /// How far an edge may be off, in pixels.
    pub tolerance: f64,
}

/// What came of one page.
pub enum Finding {
    /// It agrees at every width.
    Agrees,
    /// It differs only where the model says that it does not cover the page.
    Unsupported,
    /// It differs, and shrinks to much the same as an earlier case.
    Repeat,
    /// It differs in a new way.
    New(Case),
}

/// A small page that differs.
pub struct Case {
    /// The page.
    pub page: Page,
    /// How it differs, at one of the widths.
    pub comparison: Comparison,
    /// The browser's geometry at each of the widths.
    pub geometries: Vec<Geometry>,
}

impl<'a> Search<'a> {
    /// A search in a browser that is still on its blank tab.
    pub fn new(browser: &'a mut Browser, conditions: Conditions<'a>) -> Search<'a> {
        Search { browser, conditions, seen: HashSet::new() }
    }

    /// Compares a page at each width, and shrinks it if it differs.
    pub fn examine(&mut self, page: Page) -> Result<Finding, Error> {
        let widths = self.conditions.widths;
        let comparisons = self.compare(&page, widths)?;
        let Some(index) = comparisons.iter().position(is_fault) else {
            let agrees = comparisons.iter().all(|comparison| comparison.differences().next().is_none());
            return Ok(if agrees { Finding::Agrees } else { Finding::Unsupported });
        };
        let width = &widths[index..=index];
        let page = page.shrink(|smaller| Ok::<_, Error>(self.compare(smaller, width)?.iter().any(is_fault)))?;
        if !self.seen.insert(page.signature()) {
            return Ok(Finding::Repeat);
        }
        let comparison = self.compare(&page, width)?.remove(0);
        let geometries = self.measure(&page, widths)?;
        Ok(Finding::New(Case { page, comparison, geometries }))
    }

    fn measure(&mut self, page: &Page, widths: &[u32]) -> Result<Vec<Geometry>, Error> {
        self.browser.geometry_of_markup(&page.to_string(), widths, self.conditions.height)
    }

    fn compare(&mut self, page: &Page, widths: &[u32]) -> Result<Vec<Comparison>, Error> {
        let Conditions { environment, height, tolerance, .. } = self.conditions;
        let (document, geometries) = (page.document(environment), self.measure(page, widths)?);
        let views = widths.iter().map(|&width| self.browser.settings().view(width, height));
        views.zip(geometries).map(|(view, geometry)| Comparison::new(&document, view, &geometry, tolerance)).collect()
    }
}

fn is_fault(comparison: &Comparison) -> bool {
    comparison.unsupported.is_empty() && comparison.differences().next().is_some()
}
