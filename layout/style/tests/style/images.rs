use crate::*;

fn gif(width: u8, height: u8) -> Vec<u8> {
    [b"GIF89a", &[width, 0, height, 0][..], &[0; 16]].concat()
}

/// A header 40 wide and 20 high, to be turned by a quarter.
fn turned_jpeg() -> Vec<u8> {
    let exif = b"\xff\xe1\x00\x1eExif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0";
    [b"\xff\xd8", &exif[..], b"\xff\xc0\x00\x0b\x08\x00\x14\x00\x28\x01\x01\x11\x00"].concat()
}

fn shown(html: &str, width: f32) -> (ElementImage, Vec<String>) {
    let svg = b"<svg xmlns='http://www.w3.org/2000/svg' width='1in' height='50%' viewBox='0,0 4 1'/>";
    let (small, large, jpeg) = (gif(100, 50), gif(200, 50), turned_jpeg());
    let files =
        [("index.html", html.as_bytes()), ("s.gif", &small), ("l.gif", &large), ("a.jpg", &jpeg), ("a.svg", svg)];
    let document = load(&files, &Environment::default()).unwrap();
    let image =
        document.element_image(&document.styles_at(Viewport { width, ..Viewport::default() }), target(&document));
    (image, document.warnings())
}

fn sized(width: f32, height: f32) -> ElementImage {
    ElementImage::Loaded(NaturalSize { width: Some(width), height: Some(height), ratio: Some(width / height) })
}

#[test]
fn files_give_natural_sizes() {
    assert_eq!(shown("<img id=t src=' s.gif '>", 800.0).0, sized(100.0, 50.0));
    assert_eq!(shown("<img id=t src=a.jpg>", 800.0).0, sized(20.0, 40.0));
    let partial = NaturalSize { width: Some(96.0), height: None, ratio: Some(4.0) };
    assert_eq!(shown("<img id=t src=a.svg#view>", 800.0).0, ElementImage::Loaded(partial));
}

#[test]
fn a_missing_image_is_a_warning() {
    let warning = "cannot load the image file:///gone.png: entity not found".to_owned();
    assert_eq!(shown("<img id=t src=gone.png>", 800.0), (ElementImage::Broken, vec![warning]));
    assert_eq!(shown("<img id=t>", 800.0), (ElementImage::Absent, Vec::new()));
}

#[test]
fn the_source_follows_the_window() {
    let picture =
        "<picture><source type=image/x-unknown srcset=a.jpg><source media='(width > 500px)' srcset='l.gif 2x'>
        <img id=t src=s.gif srcset='a.jpg 2x'></picture>";
    assert_eq!([500.0, 501.0].map(|width| shown(picture, width).0), [sized(100.0, 50.0), sized(100.0, 25.0)]);
    let fluid = "<img id=t srcset='l.gif 200w, s.gif 100w' sizes='(min-width: 900px) 50px, 25vw'>";
    let quarter = Length::from(Linear { vw: 25.0, ..Linear::default() });
    let expected = [(quarter.clone(), 2.0), (quarter, 4.0), (Length::Px(50.0), 2.0)];
    assert_eq!(
        [400.0, 401.0, 900.0].map(|width| shown(fluid, width).0),
        expected.map(|(width, ratio)| ElementImage::Fluid { width, ratio })
    );
}
