//! The range of colours in each of a page's images. An image is decoded only if text may lie on it.

use std::io::Cursor;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use boxproof_layout::Document;
use boxproof_layout::style::{Color, Image, Styles, Url};
use image::{DynamicImage, ImageReader, Limits};
use rustc_hash::FxHashMap;

use super::shade::Shade;

/// An image that needs more memory than this is not judged.
const MOST_BYTES: u64 = 64 << 20;

#[derive(Default)]
pub struct Images(Mutex<FxHashMap<Url, Arc<OnceLock<Shade>>>>);

impl Images {
    pub(super) fn shade(&self, document: &Document, url: &Url) -> Shade {
        if document.image_size(url).is_some() { self.decoded(document, url) } else { Shade::CLEAR }
    }

    /// Decodes the first background image that has text on it, which tends to be a large one.
    pub fn decode_first_backdrop(&self, document: &Document, styles: &Styles) {
        let dom = &document.dom;
        let behind_text = |&element| {
            let mut images = styles.get(element)?.background_image.iter();
            let url = images.find_map(|image| if let Image::Url(url) = image { Some(url) } else { None })?;
            dom.descendants(element).any(|node| dom.text(node).is_some_and(|it| !it.trim().is_empty())).then_some(url)
        };
        if let Some(url) = dom.elements().iter().find_map(behind_text) {
            self.decoded(document, url);
        }
    }

    fn decoded(&self, document: &Document, url: &Url) -> Shade {
        let entry = self.0.lock().unwrap_or_else(PoisonError::into_inner).entry(url.clone()).or_default().clone();
        *entry.get_or_init(|| decode(document, url).and_then(shade).unwrap_or(Shade::UNKNOWN))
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
        let pixels = image.into_rgba8();
        let runs = pixels.as_chunks().0.chunk_by(|a, b| a == b).map(|run| run[0]);
        runs.for_each(|[red, green, blue, alpha]| note([red, green, blue], alpha));
    } else {
        extremes(&image.into_rgb8()).as_chunks().0.iter().for_each(|&pixel| note(pixel, u8::MAX));
    }
    let present = ranges.into_iter().zip(0..=u8::MAX).filter(|((low, high), _)| low[0] <= high[0]);
    let colours = present.flat_map(|((low, high), alpha)| {
        [low, high].map(|[red, green, blue]| Color { red, green, blue, alpha: f32::from(alpha) / 255.0 })
    });
    colours.map(Shade::from).reduce(Shade::union)
}

/// A few pixels whose channels have the same ranges as those of an RGB image. Sixteen at a time fill whole vectors.
fn extremes(bytes: &[u8]) -> Vec<u8> {
    let (blocks, rest) = bytes.as_chunks::<48>();
    let Some(&first) = blocks.first() else { return rest.to_vec() };
    let (mut low, mut high) = (first, first);
    for block in blocks {
        for (lane, &byte) in block.iter().enumerate() {
            (low[lane], high[lane]) = (low[lane].min(byte), high[lane].max(byte));
        }
    }
    [&low, &high, rest].concat()
}

#[cfg(test)]
mod tests {
    use image::{Rgb, RgbImage};

    use super::*;

    #[test]
    fn one_pixel_anywhere_widens_the_range() {
        let of = |red, green, blue| Shade::from(Color { red, green, blue, alpha: 1.0 });
        for width in [2, 16, 37] {
            for x in 0..width {
                let mut image = RgbImage::from_pixel(width, 1, Rgb([100, 110, 120]));
                image.put_pixel(x, 0, Rgb([10, 210, 120]));
                assert_eq!(shade(image.into()), Some(of(10, 110, 120).union(of(100, 210, 120))));
            }
        }
    }
}
