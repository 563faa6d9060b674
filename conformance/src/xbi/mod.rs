//! Cross-browser differences, after X-PERT: [`crawl`] records a [`Model`] of a site in one browser, and [`compare`]
//! finds the [`Difference`]s between two models.

mod appearance;
mod compare;
mod crawl;
mod difference;
mod model;

pub use compare::{Compared, compare};
pub use crawl::{Plan, Scope, crawl};
pub use difference::{Detector, Difference, Element};
pub use model::{Aspect, Model, Node, Rect, State, Transition, Viewport};

/// Why a model could not be recorded, read or compared.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A file of a model is missing, damaged or cannot be written.
    #[error("{}: {cause}", .path.display())]
    File { path: std::path::PathBuf, cause: String },
    /// The browser failed.
    #[error(transparent)]
    Browser(#[from] crate::browser::Error),
}

impl Error {
    fn file(path: &std::path::Path, cause: impl ToString) -> Error {
        Error::File { path: path.to_owned(), cause: cause.to_string() }
    }
}
