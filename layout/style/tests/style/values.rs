use crate::*;

fn at(font_size: f32) -> Viewport {
    Viewport { font_size, ..Viewport::default() }
}

#[test]
fn lengths_stay_symbolic() {
    let style = declared("font-size: 1.5rem; width: calc(50% - 2em + 10vw); height: clamp(10px, 5vh, 2rem)");
    let width = Linear { font: -3.0, vw: 10.0, percent: Some(50.0), ..Linear::default() };
    assert_eq!(style.width, Size::Length(Length::from(width).max(Length::ZERO)));
    let height = style.height.length().unwrap();
    assert!(height.depends_on_viewport() && !height.has_percent());
    assert_eq!(
        [100.0, 600.0, 1000.0].map(|window| height.px(Viewport { height: window, ..at(16.0) }, 0.0)),
        [10.0, 30.0, 32.0]
    );
}

#[test]
fn font_sizes_follow_chromiums_rules() {
    for (html, at_16, at_24) in [
        ("<p id=t style='font-size: small'>", 13.0, 21.36),
        ("<code id=t>", 13.0, 21.0),
        ("<h1><code id=t>", 26.0, 42.0),
        ("<p style='font-size: 20px'><code id=t>", 20.0, 20.0),
        ("<code id=t style='font-family: monospace, monospace'>", 16.0, 24.0),
        ("<pre style='font-size: 2em'><i id=t style='font-family: serif'>", 32.0, 48.0),
        ("<p id=t style='font-size: 0.3em'>", 6.0, 7.2),
        ("<p style='font-size: 0.25em'><i id=t style='font-size: 2em'>", 8.0, 12.0),
        ("<input id=t>", 13.333, 21.333),
    ] {
        let size = style(html).font_size.clone();
        assert!(
            (size.px(at(16.0), 0.0) - at_16).abs() < 0.001 && (size.px(at(24.0), 0.0) - at_24).abs() < 0.001,
            "{html}"
        );
    }
}

#[test]
fn shorthands_reset_what_they_leave_out() {
    let style = declared(
        "font-weight: bold; font: italic 10px/2em 'A B', C  D, serif; border: 1em solid; border-top: red; flex: 2",
    );
    assert_eq!((style.font_weight, &style.line_height), (400.0, &LineHeight::Length(Length::Px(20.0))));
    assert_eq!(
        *style.font_family,
        [FontFamily::Named("A B".into()), FontFamily::Named("C D".into()), FontFamily::Serif]
    );
    assert_eq!((&style.border_width.top, &style.border_width.left), (&Length::ZERO, &Length::Px(10.0)));
    assert_eq!((style.flex_grow, &style.flex_basis), (2.0, &Size::Length(Length::Percent(0.0))));
}

#[test]
fn invalid_values_are_dropped() {
    for value in ["-1px", "5", "calc(1px+2px)", "calc(1px + 2)", "1px 2px", "none", "-moz-fit-content", ""] {
        assert_eq!(declared(&format!("width: 7px; width: {value}")).width, px(7.0), "{value}");
    }
    assert_eq!(declared("width: calc(1px - 2px)").width, px(0.0));
}

#[test]
fn quirks_mode_forgives_missing_units() {
    let html = b"<style>.A { width: 5; color: 0000ff; border: 2 solid }</style><p id=t class=a>";
    let style = style_in(&load(&[("index.html", html)], &Environment::default()).unwrap());
    assert_eq!((&style.width, style.color, &style.border_width.top), (&px(5.0), Color::rgb(0, 0, 255), &Length::ZERO));
}

#[test]
fn colours_convert_to_srgb() {
    for (text, expected) in [
        ("#0f08", Color { alpha: 136.0 / 255.0, ..Color::rgb(0, 255, 0) }),
        ("hsl(120deg 100% 25% / 50%)", Color { alpha: 0.5, ..Color::rgb(0, 128, 0) }),
        ("oklch(62.8% 0.2577 29.23)", Color::rgb(255, 0, 0)),
        ("color-mix(in srgb, currentcolor 25%, transparent)", Color { alpha: 0.25, ..Color::rgb(0, 0, 255) }),
        ("rgb(from #102030 b g calc(r * 2))", Color::rgb(48, 32, 32)),
        ("light-dark(white, black)", Color::rgb(255, 255, 255)),
    ] {
        assert_eq!(declared(&format!("color: blue; background: {text}")).background_color, expected, "{text}");
    }
}

#[test]
fn backgrounds_have_layers() {
    let style =
        declared("background: url(a.png) right 4px top / cover no-repeat, linear-gradient(to left, #000, #fff 5%)");
    let url = Image::Url(Arc::new(Url::parse("file:///a.png").unwrap()));
    assert_eq!(*style.background_image, [url, Image::Gradient([Color::BLACK, Color::rgb(255, 255, 255)].into())]);
    assert_eq!(style.background_position_x[0].px(at(16.0), 100.0), 96.0);
    assert_eq!(style.background_size[0], BackgroundSize::Cover);
}

#[test]
fn grid_templates_are_written_out() {
    let style = declared("grid: [top] 'a a .' 5px 'b c c' / repeat(2, 1fr) [x] auto; grid-area: a / 2 / span 3");
    let flexible = TrackItem::Track(TrackSize { min: Breadth::Auto, max: Breadth::Fr(1.0) });
    let columns =
        [flexible.clone(), flexible, TrackItem::Names(["x".into()].into()), TrackItem::Track(TrackSize::AUTO)];
    assert_eq!(*style.grid_template_columns.items, columns);
    assert_eq!(style.grid_template_areas.areas[2], GridArea { name: "c".into(), rows: 1..2, columns: 1..3 });
    assert_eq!(
        [&style.grid_row_start, &style.grid_column_start, &style.grid_row_end, &style.grid_column_end],
        [&GridLine::Area("a".into()), &GridLine::Line(2, None), &GridLine::Span(3, None), &GridLine::Auto]
    );
    assert_eq!(declared("grid-template-areas: 'a a' 'a b'").grid_template_areas, GridAreas::default());
    assert_eq!(declared("grid-template-rows: repeat(auto-fit, 1fr)").grid_template_rows, TrackList::default());
}

#[test]
fn individual_transforms_come_first() {
    let style = declared("transform: translateY(-50%); rotate: 0.25turn");
    let expected =
        [Transform::Linear([0.0, 1.0, -1.0, 0.0]), Transform::Translate(Length::ZERO, Length::Percent(-50.0))];
    assert!(style.transforms().eq(&expected) && style.contains_fixed());
}

#[test]
fn counters_are_spelled_in_their_style() {
    use ListStyleType::*;
    for (style, value, text) in [
        (UpperRoman, 1994, "MCMXCIV"),
        (LowerRoman, 0, "0"),
        (LowerAlpha, 28, "ab"),
        (LowerGreek, 18, "σ"),
        (Armenian, 2024, "ՍԻԴ"),
        (Georgian, 10_011, "ჵია"),
        (DecimalLeadingZero, 7, "07"),
    ] {
        assert_eq!(style.format(value), text);
    }
}

#[test]
fn a_meta_element_gives_the_colour_scheme_unless_a_sheet_does() {
    let is_dark = |head: &str| style(&format!("{head}<p id=t>")).dark_scheme;
    let meta = |content: &str| format!("<meta name=Color-Scheme content='{content}'>");
    assert!(is_dark(&meta("only dark")) && is_dark(&(meta("1") + &meta("dark") + &meta("light"))));
    assert!(!is_dark(&meta("light dark")) && !is_dark(&(meta("dark") + "<style>html { color-scheme: light }</style>")));
}
