//! An image file in, its natural size out.

use crate::Element;
use crate::grammar::{Context, length};
use crate::values::Viewport;
use cssparser::Parser;
use imagesize::ImageType;

/// The size that an image has by itself. An SVG image may lack any of the three.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct NaturalSize {
    pub width: Option<f32>,
    pub height: Option<f32>,
    /// Width over height.
    pub ratio: Option<f32>,
}

impl NaturalSize {
    /// The size that the attributes of an `svg` element give.
    pub fn of_svg_element(element: &Element) -> Self {
        Self::of_svg(|name| element.attribute(name))
    }

    /// `None` unless the bytes are in a format that Chromium shows.
    pub(crate) fn of_file(bytes: &[u8]) -> Option<Self> {
        use ImageType::*;
        match imagesize::image_type(bytes) {
            Ok(kind @ (Png | Jpeg | Gif | Webp | Bmp | Ico | Heif(imagesize::Compression::Av1))) => {
                let size = imagesize::blob_size(bytes).ok()?;
                let (width, height) = (Some(size.width as f32), Some(size.height as f32));
                let turned = kind == Jpeg && exif_orientation(bytes).is_some_and(|code| (5..=8).contains(&code));
                Some(if turned { Self::new(height, width, None) } else { Self::new(width, height, None) })
            }
            _ => {
                let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
                let text = encoding_rs::UTF_8.decode(bytes).0;
                let document = roxmltree::Document::parse_with_options(&text, options).ok()?;
                let root = document.root_element();
                root.has_tag_name(("http://www.w3.org/2000/svg", "svg"))
                    .then(|| Self::of_svg(|name| root.attribute(name)))
            }
        }
    }

    fn new(width: Option<f32>, height: Option<f32>, view_box: Option<(f32, f32)>) -> Self {
        let proper = |(width, height): (f32, f32)| {
            Some(width / height).filter(|ratio| ratio.is_normal() && width > 0.0 && height > 0.0)
        };
        Self { width, height, ratio: width.zip(height).and_then(proper).or_else(|| view_box.and_then(proper)) }
    }

    fn of_svg<'a>(attribute: impl Fn(&str) -> Option<&'a str>) -> Self {
        let base = url::Url::parse("about:blank").expect("it is a valid URL");
        let mut cx = Context::new(&base);
        cx.quirky = true;
        let side = |name| {
            let length = Parser::new(attribute(name)?).parse_entirely(|input| length::distance(input, &cx)).ok()?;
            (!length.depends_on_viewport()).then(|| length.px(Viewport::default(), 0.0))
        };
        let view_box = attribute("viewBox").and_then(|text| {
            let words = text.split(|c: char| c == ',' || c.is_ascii_whitespace()).filter(|word| !word.is_empty());
            let [_, _, width, height] = words.map(|word| word.parse().ok()).collect::<Option<Vec<f32>>>()?[..] else {
                return None;
            };
            Some((width, height))
        });
        Self::new(side("width"), side("height"), view_box)
    }

    pub(crate) fn at_density(self, density: f32) -> Self {
        Self {
            width: self.width.map(|width| width / density),
            height: self.height.map(|height| height / density),
            ..self
        }
    }
}

fn exif_orientation(jpeg: &[u8]) -> Option<u32> {
    let read = exif::Reader::new().continue_on_error(true).read_from_container(&mut std::io::Cursor::new(jpeg));
    let fields = read.or_else(|error| error.distill_partial_result(drop)).ok()?;
    fields.get_field(exif::Tag::Orientation, exif::In::PRIMARY)?.value.get_uint(0)
}
