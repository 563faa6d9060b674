//! Contrast against what is really behind text. The expected ratios are those of WCAG's formula.

use std::io::Cursor;

use boxproof_logic::Verdict::{self, Proved, Violated};
use image::{ImageFormat, RgbImage};

use crate::harness::{PLAIN, assert_verdict, result, rule, run, simple, site};

#[track_caller]
fn assert_ratio(body: &str, ratio: f64) {
    assert_verdict(
        body,
        &format!(
            "forall t: t.visible-text => abs(t.best-contrast - {ratio}) < 0.04 and t.worst-contrast = t.best-contrast"
        ),
        Proved,
    );
    assert_verdict(body, "forall t: not t.visible-text", Violated);
}

#[test]
fn colours_composite() {
    assert_ratio("<p>x</p>", 21.0);
    assert_ratio("<p style='color: #767676'>x</p>", 4.54);
    assert_ratio("<p style='color: rgb(0 0 0 / 50%)'>x</p>", 3.98);
    assert_ratio("<p style='background: rgb(0 0 0 / 50%)'>x</p>", 5.28);
    assert_ratio("<p style='color: white'><span style='background: black'>x</span></p>", 21.0);
    // Opacity fades the text and its background as one: white on mid grey.
    assert_ratio("<p style='color: white; background: black; opacity: 0.5'>x</p>", 3.98);
}

#[test]
fn the_canvas_lies_under_everything() {
    assert_ratio("<body style='background: black; height: 0'><p style='color: white; margin-top: 2000px'>x</p>", 21.0);
}

#[test]
fn paint_order_decides_what_is_behind() {
    let cover =
        |style| format!("<p>x</p><div style='height: 30px; margin-top: -30px; background: #767676; {style}'></div>");
    assert_ratio(&cover(""), 4.62);
    assert_ratio(&cover("position: relative"), 21.0);
    assert_ratio(&cover("position: relative; z-index: -1"), 4.62);
}

#[test]
fn a_background_does_not_follow_text_that_overflows_unless_it_scrolls() {
    let body = |style| format!("<p style='height: 30px; color: white; background: black; {style}'>One<br>Two</p>");
    assert_verdict(&body(""), "contrast", Violated);
    assert_ratio(&body("overflow: auto"), 21.0);
}

#[test]
fn what_is_off_the_page_is_not_judged() {
    assert_ratio("<p style='color: white; background: black; text-indent: -40px'>Partly cut off</p>", 21.0);
}

#[test]
fn text_fails_where_it_slides_off_its_background() {
    let body = "<div style='position: absolute; width: 500px; height: 30px; background: black'></div>\
        <p style='position: relative; color: white; text-align: right'>H</p>";
    let [from, to] = result(body, "contrast").violations[0].ranges[0].ends();
    assert!((from - 506.0).abs() < 0.5 && to == 1920.0, "{from} to {to}");
}

#[test]
fn large_text_needs_less() {
    for (font, verdict) in [("font-size: 23px", Violated), ("font-size: 24px", Proved), ("font-weight: bold", Proved)] {
        assert_verdict(&format!("<p style='color: #888; {font}'>x</p>"), "contrast", verdict);
    }
}

#[test]
fn images_and_gradients_are_judged_where_their_colours_decide() {
    let png = |greys: [u8; 2]| {
        let mut bytes = Cursor::new(Vec::new());
        RgbImage::from_fn(2, 2, |x, _| [greys[x as usize]; 3].into()).write_to(&mut bytes, ImageFormat::Png).unwrap();
        bytes.into_inner()
    };
    let judge = |background: &str| -> (Verdict, usize) {
        let files = vec![("light.png", png([200, 255])), ("dark.png", png([0, 40])), ("both.png", png([0, 255]))];
        let document = site(&format!("{PLAIN}<p style='padding-left: 9px; background: {background}'>x</p>"), files);
        let result = run(&document, &[rule("contrast")], simple()).results.remove(0);
        (result.verdict, result.review.len())
    };
    assert_eq!(judge("url(light.png) black"), (Proved, 0));
    assert_eq!(judge("url(dark.png)"), (Violated, 0));
    assert_eq!(judge("url(both.png)"), (Proved, 1));
    assert_eq!(judge("url(dark.png) no-repeat left"), (Proved, 0));
    assert_eq!(judge("url(missing.png) black"), (Violated, 0));
    assert_eq!(judge("linear-gradient(#000, #222)"), (Violated, 0));
    assert_eq!(judge("linear-gradient(#000, #fff)"), (Proved, 1));
}
