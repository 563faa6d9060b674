use crate::*;

/// Each case is a style sheet under which `order` must come out as 1.
#[track_caller]
fn order_is_one(sheets: &[&str]) {
    for css in sheets {
        let html =
            format!("<style>{css}</style><main lang=en-GB><b></b><p id=t class='a B' data-x=y><i></i></p></main>");
        assert_eq!(style(&html).order, 1, "{css}");
    }
}

#[test]
fn importance_beats_specificity_beats_order() {
    order_is_one(&[
        "p { order: 2 } p { order: 1 }",
        "#t { order: 1 } p.a { order: 2 }",
        "p { order: 1 !important } #t { order: 2 }",
        "P { ORDER: 1; order: 2px; order: 3 ! ie; *order: 4 }",
        "p { order: 1 } :where(#t) { order: 2 }",
        "p { order: 1 } p, :-moz-focusring { order: 2 } .b { order: 3 }",
    ]);
    assert_eq!(style("<style>#t { order: 2 }</style><p id=t style='order: 1'>").order, 1);
    assert_eq!(style("<style>img { width: 1px }</style><img id=t width=2>").width, px(1.0));
}

#[test]
fn layers_reverse_for_important_declarations() {
    order_is_one(&[
        "p { order: 1 } @layer x { #t { order: 2 } }",
        "@layer x, y; @layer y { p { order: 1 } } @layer x { #t { order: 2 } }",
        "@layer x { p { order: 1 !important } } p { order: 2 !important }",
        "@layer x { p { order: 1 } } @layer x.y { #t { order: 2 } }",
        "@layer x { p { order: 1 } } p { order: 2; order: revert-layer }",
    ]);
}

#[test]
fn modern_selectors_and_nesting_match() {
    order_is_one(&[
        ":is(h1, .a):not(.c):has(> i) { order: 1 }",
        "b + [data-x=Y i]:lang(en):nth-child(1 of .a) { order: 1 }",
        "main { color: red; p:last-child { order: 1 } }",
        "p { order: 2; main > & { order: 1 } }",
        "p { order: 3; @media screen { order: 2 } order: 1 }",
        "@supports (display: grid) and (not (display: run-in)) and (border-radius: 0) { p { order: 1 } }",
        "p { order: 1 } @supports (-moz-appearance: none) or selector(:nonsense) { p { order: 2 } }",
    ]);
}

#[test]
fn custom_properties_are_substituted() {
    order_is_one(&[
        "main { --a: var(--b); --b: 1 } p { --b: 2; order: var(--a) }",
        "p { --a: var(--b, 2); --b: var(--a, 3); order: var(--a, 1) }",
        "p { --c: var(--a, 1); --a: var(--b); --b: var(--a); order: var(--c) }",
        "main { --a: 2 } p { --a: initial; order: var(--a, 1) }",
        "p { --empty: ; order: var(--empty, 2) 1 }",
        "@property --a { syntax: '<integer>'; inherits: false; initial-value: 1 } main { --a: 2 } p { order: var(--a) }",
    ]);
    assert_eq!(declared("--n: 5; width: 1px; width: var(--n)px").width, Size::Auto);
    assert_eq!(
        declared("--m: 1px 2px; margin: var(--m); margin-left: env(safe-area-inset-left)").margin.each(),
        [1.0, 2.0, 1.0, 0.0].map(|side| Some(Length::Px(side))).each_ref()
    );
}

#[test]
fn wide_keywords_reach_for_the_right_value() {
    assert_eq!(declared("display: flex; display: revert").display, Display::Block);
    assert_eq!(declared("all: unset").display, Display::Inline);
    assert_eq!(style("<div style='width: 5px'><p id=t style='width: inherit'>").width, px(5.0));
    assert_eq!(style("<b><i id=t style='font-weight: initial'>").font_weight, 400.0);
}

#[test]
fn logical_properties_compete_with_physical_ones() {
    let style = style("<p id=t dir=rtl style='padding-right: 1px; padding-inline: 2px 3px; padding-left: 4px'>");
    assert_eq!((&style.padding.right, &style.padding.left), (&Length::Px(2.0), &Length::Px(4.0)));
}

#[test]
fn floats_and_items_are_blockified() {
    assert_eq!(declared("display: inline-flex; float: left").display, Display::Flex);
    let absolute = declared("display: inline; position: absolute; float: left");
    assert_eq!(
        (absolute.display, absolute.original_display, absolute.float),
        (Display::Block, Display::Inline, Float::None)
    );
    assert_eq!(style("<div style='display: grid'><b style='display: contents'><i id=t>").display, Display::Block);
}

#[test]
fn generated_content_reads_each_elements_attributes() {
    let document =
        page("<style>p::before { content: attr(title) } p::after { color: red }</style><p title=a><p id=t title=b>");
    let (styles, node) = (document.styles_at(Viewport::default()), target(&document));
    assert_eq!(
        styles.pseudo(node, Pseudo::Before).unwrap().content,
        Content::Items([ContentItem::Text("b".into())].into())
    );
    assert!(styles.pseudo(node, Pseudo::After).is_none());
}

#[test]
fn a_forced_state_reaches_the_ancestors() {
    let html = "<style>nav:hover p { order: 1 } p:hover { order: 2 }</style><nav><a></a><p id=t></nav>";
    assert_eq!(
        style_in(&page_in(&Environment { states: vec!["nav a:hover".into()], ..Default::default() }, html)).order,
        1
    );
    assert_eq!(style(html).order, 0);
}

#[test]
fn only_the_last_radio_button_of_a_group_is_checked() {
    let html = "<style>:checked { order: 1 }</style><input id=t type=radio name=a checked>";
    assert_eq!(style(html).order, 1);
    assert_eq!(style(&format!("{html}<input type=radio name=a checked>")).order, 0);
}

#[test]
fn shadow_trees_have_their_own_rules() {
    let host = |outer: &str, inner: &str, light: &str| {
        style(&format!("<style>{outer}</style><x-y><template shadowrootmode=open>{inner}</template>{light}</x-y>"))
    };
    assert_eq!(host("p { order: 2 !important }", "<style>:host > p { order: 1 }</style><p id=t>", "").order, 1);
    assert_eq!(host("x-y::part(a) { order: 1 }", "<style>#t { order: 2 }</style><p id=t part=a>", "").order, 1);
    assert_eq!(host("", "<style>:host { widows: 5 }</style><p id=t>", "").widows, 5);
    let slotted = host("", "<style>::slotted(i) { order: 1 }</style><b><slot></slot></b>", "<i id=t></i>");
    assert_eq!((slotted.order, slotted.font_weight), (1, 700.0));
}

#[test]
fn presentational_attributes_become_styles() {
    let cell = style("<table border=2 cellpadding=3><tr valign=top><td id=t width=25% bgcolor=chucknorris nowrap>");
    assert_eq!((&cell.padding.top, &cell.border_width.top), (&Length::Px(3.0), &Length::Px(1.0)));
    assert_eq!((&cell.width, &cell.vertical_align), (&Size::Length(Length::Percent(25.0)), &VerticalAlign::Top));
    assert_eq!((cell.background_color, cell.text_wrap_mode), (Color::rgb(192, 0, 0), TextWrapMode::Nowrap));
    assert_eq!(
        style("<img id=t width=4 height=3px>").aspect_ratio,
        AspectRatio { auto: true, ratio: Some((4.0, 3.0)) }
    );
    assert_eq!(style("<font id=t face='a; order: 1'>").order, 0);
}

#[test]
fn a_source_names_the_winning_declaration() {
    let document = page("<style>\nbody {\n  font:  12px  serif;\n}</style><p id=t>");
    let source = document.source(&document.styles_at(Viewport::default()), target(&document), None, Longhand::FontSize);
    assert_eq!(source.unwrap().to_string(), "`font: 12px serif` at file:///index.html:3");
}
