//! Getting bytes for URLs. This crate does no I/O for a page: its embedder's [`Loader`] does.

use crate::SelectorError;
use crate::sheet::SheetCache;
use boxproof_text::FontFiles;
use std::sync::Arc;
use std::{fmt, io};
use url::Url;

/// The largest page, style sheet, font or image.
const MAX_BYTES: usize = 64 << 20;

/// Supplies the files of a page. It is never asked for `data:` URLs.
pub trait Loader: Send + Sync {
    /// The bytes at `url`, which has no fragment.
    fn load(&self, url: &Url) -> io::Result<Vec<u8>>;
}

impl<F: Fn(&Url) -> io::Result<Vec<u8>> + Send + Sync> Loader for F {
    fn load(&self, url: &Url) -> io::Result<Vec<u8>> {
        self(url)
    }
}

/// Parsed style sheets and decoded fonts, for the pages that are loaded with it or with a clone of it.
///
/// Files are still read each time and are known by their content, so a change is never missed. Its size is bounded.
#[derive(Clone, Default)]
pub struct LoadCache {
    pub(crate) sheets: Arc<SheetCache>,
    pub(crate) fonts: Arc<FontFiles>,
}

impl fmt::Debug for LoadCache {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("LoadCache").finish_non_exhaustive()
    }
}

/// Why there is no document.
#[derive(Debug, thiserror::Error)]
pub enum LoadError {
    #[error("cannot read {url}: {cause}")]
    Unreadable { url: String, cause: io::Error },
    #[error("{url}:{line}: the page has {excess}")]
    TooLarge { url: String, line: u32, excess: String },
    #[error(transparent)]
    State(#[from] SelectorError),
    #[error("`{name}={value}` is not a media feature with one of its values")]
    MediaFeature { name: String, value: String },
}

pub(crate) fn fetch(loader: &dyn Loader, url: &Url) -> io::Result<Vec<u8>> {
    let bytes = if url.scheme() == "data" {
        let data = data_url::DataUrl::process(url.as_str()).map_err(io::Error::other)?;
        data.decode_to_vec().map_err(io::Error::other)?.0
    } else {
        let mut url = url.clone();
        url.set_fragment(None);
        loader.load(&url)?
    };
    if bytes.len() > MAX_BYTES {
        return Err(io::Error::other(format!("it is larger than {} MiB", MAX_BYTES >> 20)));
    }
    Ok(bytes)
}
