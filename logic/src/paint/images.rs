//! The range of colours in each of a page's images. An image is decoded only if text may lie on it.

use std::io::Cursor;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use boxproof_layout::Document;
use boxproof_layout::style::{Color, Url};
use image::{DynamicImage, ImageReader, Limits};
use rustc_hash::FxHashMap;

use super::shade::Shade;

/// An image that needs more memory than this is not judged.
const MOST_BYTES: u64 = 64 << 20;

#[derive(Default)]
pub struct Images(Mutex<FxHashMap<Url, Arc<OnceLock<Shade>>>>);

impl Images {
    pub(super) fn shade(&self, document: &Document, url: &Url) -> Shade {
        let entry = self.0.lock().unwrap_or_else(PoisonError::into_inner).entry(url.clone()).or_default().clone();
        *entry.get_or_init(|| match document.image_size(url) {
            None => Shade::CLEAR,
            Some(_) => decode(document, url).and_then(shade).unwrap_or(Shade::UNKNOWN),
        })
    }
}

fn decode(document: &Document, url: &Url) -> Option<DynamicImage> {
    let mut reader = ImageReader::new(Cursor::new(document.bytes(url).ok()?)).with_guessed_format().ok()?;
    let mut limits = Limits::default();
    limits.max_alloc = Some(MOST_BYTES);
    reader.limits(limits);
    reader.decode().ok()
}

fn shade(image: DynamicImage) -> Option<Shade> {
    // For each alpha, the least and the greatest of each channel.
    let mut ranges = [([u8::MAX; 3], [0; 3]); 256];
    let mut note = |pixel: [u8; 3], alpha: u8| {
        let (low, high) = &mut ranges[usize::from(alpha)];
        (*low, *high) = ([0, 1, 2].map(|it| low[it].min(pixel[it])), [0, 1, 2].map(|it| high[it].max(pixel[it])));
    };
    if image.color().has_alpha() {
        image.into_rgba8().as_chunks().0.iter().for_each(|&[red, green, blue, alpha]| note([red, green, blue], alpha));
    } else {
        image.into_rgb8().as_chunks().0.iter().for_each(|&pixel| note(pixel, u8::MAX));
    }
    let present = ranges.into_iter().zip(0..=u8::MAX).filter(|((low, high), _)| low[0] <= high[0]);
    let colours = present.flat_map(|((low, high), alpha)| {
        [low, high].map(|[red, green, blue]| Color { red, green, blue, alpha: f32::from(alpha) / 255.0 })
    });
    colours.map(Shade::from).reduce(Shade::union)
}
