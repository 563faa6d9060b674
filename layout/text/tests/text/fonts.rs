use boxproof_text::*;

const MONO: &[u8] = include_bytes!("../../fonts/LiberationMono-Regular.ttf");
const SANS: &[u8] = include_bytes!("../../fonts/LiberationSans-Regular.ttf");
/// Every glyph of Liberation Mono is this wide.
const MONO_ADVANCE: f32 = 1229.0 / 2048.0;

fn library(faces: Vec<WebFace>) -> FontLibrary {
    let fetch = |url: &str| match url {
        "mono" => Ok(MONO.to_vec()),
        "sans" => Ok(SANS.to_vec()),
        // The first table's length grows by 256 bytes, into the next table.
        "overlapping" => Ok([&MONO[..26], &[MONO[26] + 1], &MONO[27..]].concat()),
        "junk" => Ok(b"wOF2 but not a font".to_vec()),
        _ => Err("no such file".to_owned()),
    };
    FontLibrary::new(faces, Installed::None, Box::new(fetch), Default::default())
}

fn face(urls: &[&str]) -> WebFace {
    WebFace {
        family: "Web".into(),
        sources: urls.iter().map(|&url| FaceSource::Url(url.into())).collect(),
        ..WebFace::default()
    }
}

fn spec(family: &str) -> FontSpec {
    FontSpec { families: [FontFamily::Named(family.into())].into(), ..FontSpec::default() }
}

fn width(font: &Font, text: &str, px: f32) -> f32 {
    font.at_size(px).shape(text, false).advances.iter().sum::<f32>() * px
}

#[test]
fn widths_kern_across_spaces() {
    let library = library(Vec::new());
    for (family, expected) in [("Times New Roman", 219.22), ("arial", 220.27), ("Courier", 297.66)] {
        let measured = width(&library.font(&spec(family)), "AVATAR Type To WAY, A Y. fi ffl", 16.0);
        assert!((measured - expected).abs() < 0.02, "{family}: {measured}");
    }
}

#[test]
fn synthetic_small_capitals_have_a_whole_size() {
    let font = library(Vec::new()).font(&FontSpec { caps: Caps::Small, ..spec("Courier") });
    assert!((width(&font, "Aa", 16.0) - MONO_ADVANCE * (16.0 + 11.0)).abs() < 0.001);
}

#[test]
fn vertical_metrics_round_separately() {
    let library = library(Vec::new());
    let line = |family, px| library.font(&spec(family)).metrics().rounded(px);
    assert_eq!(line("Times", 16.0), LineMetrics { ascent: 14.0, descent: 3.0, line_gap: 1.0 });
    assert_eq!(line("Arial", 13.3333), LineMetrics { ascent: 12.0, descent: 3.0, line_gap: 0.0 });
    assert_eq!(line("Courier", 23.5), LineMetrics { ascent: 20.0, descent: 7.0, line_gap: 0.0 });
}

#[test]
fn a_mark_joins_its_base_in_either_direction() {
    let font = library(Vec::new()).font(&spec("Courier"));
    for (text, rtl) in [("xe\u{301}", false), ("xe\u{301}", true)] {
        let shaped = font.shape(text, rtl);
        assert_eq!(shaped.cluster_starts, [true, true, false, false]);
        assert_eq!(shaped.advances, [MONO_ADVANCE, MONO_ADVANCE, 0.0, 0.0]);
    }
}

#[test]
fn ink_is_measured_down_from_the_baseline() {
    let font = library(Vec::new()).font(&spec("Arial"));
    let [(0, x), (2, p)] = font.shape("x p", false).ink[..] else { panic!("a space has no ink") };
    assert_eq!((x.top, x.bottom), (-font.metrics().x_height, 0.0));
    assert!(p.bottom > 0.2 && 0.0 < p.left && p.left < p.right);
}

#[test]
fn characters_outside_a_unicode_range_fall_back() {
    let digits = WebFace { unicode_range: vec![0x30..=0x39], ..face(&["mono"]) };
    let unused = WebFace { unicode_range: vec![0x400..=0x4ff], ..face(&["missing"]) };
    let library = library(vec![face(&["sans"]), digits, unused]);
    let shaped = library.font(&spec("web")).shape("i12i", false);
    assert_eq!(shaped.advances, [455.0 / 2048.0, MONO_ADVANCE, MONO_ADVANCE, 455.0 / 2048.0]);
    assert_eq!(shaped.fallbacks, [(1..3, *library.font(&spec("Courier")).metrics())]);
    assert_eq!(library.warnings(), [""; 0]);
}

#[test]
fn weights_match_in_the_order_of_the_standard() {
    let light = WebFace { weight: Some((300.0, 300.0)), ..face(&["mono"]) };
    let library = library(vec![light, WebFace { weight: Some((600.0, 600.0)), ..face(&["sans"]) }]);
    let is_light = |weight| library.font(&FontSpec { weight, ..spec("Web") }).metrics().zero_advance == MONO_ADVANCE;
    assert_eq!([100.0, 400.0, 500.0, 501.0, 900.0].map(is_light), [true, true, true, false, false]);
}

#[test]
fn overrides_scale_with_size_adjust() {
    let adjusted = WebFace { size_adjust: Some(0.5), ascent_override: Some(1.0), ..face(&["mono"]) };
    let font = library(vec![adjusted]).font(&spec("Web"));
    assert_eq!((font.metrics().ascent, width(&font, "m", 2.0)), (0.5, MONO_ADVANCE));
}

#[test]
fn broken_files_and_substitutions_are_reported() {
    let library = library(vec![face(&["missing", "junk", "overlapping"])]);
    assert_eq!(library.font(&spec("Web")).metrics(), library.font(&spec("Times")).metrics());
    assert_eq!(
        library.warnings(),
        [
            "cannot load the font junk: it is not a valid TrueType, OpenType or WOFF font",
            "cannot load the font missing: no such file",
            "cannot load the font overlapping: it is not a valid TrueType, OpenType or WOFF font",
            "the font \"Web\" is not available: text is measured in Liberation Serif",
        ]
    );
}

#[test]
fn local_finds_a_font_in_the_given_folder() {
    let rule = WebFace { sources: vec![FaceSource::Local("Liberation Mono".into())], ..face(&[]) };
    let folder = Installed::Directory(concat!(env!("CARGO_MANIFEST_DIR"), "/fonts").into());
    let library = FontLibrary::new(vec![rule], folder, Box::new(|_| Err("no files".into())), Default::default());
    assert_eq!(library.font(&spec("Web")).metrics().zero_advance, MONO_ADVANCE);
}
