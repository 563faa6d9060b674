use crate::*;

fn site(files: &[(&str, &[u8])]) -> Document {
    load(files, &Environment::default()).unwrap()
}

#[test]
fn sheets_load_relative_to_what_names_them() {
    let document = site(&[
        (
            "index.html",
            b"<base href=css/><LINK REL='StyleSheet' href=a.css><link rel='alternate stylesheet' href=no.css><p id=t>",
        ),
        ("css/a.css", b"@import 'more/b.css' layer(x) screen; @import 'a.css'; p { order: 1 } @import 'late.css';"),
        ("css/more/b.css", b"@import url('data:text/css,p{widows:7}');\r\n#t { order: 2; orphans: 5 }"),
    ]);
    let style = style_in(&document);
    assert_eq!((style.order, style.orphans, style.widows, document.missing_sheets.len()), (1, 5, 7, 0));
}

#[test]
fn missing_files_are_named() {
    let document = page("<link rel=stylesheet href=gone.css><link rel=stylesheet href=print.css media=print>");
    assert_eq!(document.missing_sheets, ["file:///gone.css: entity not found"]);
    let nothing = Arc::new(|_: &Url| Err(std::io::ErrorKind::NotFound.into()));
    let error = Document::load(&document.url, nothing).err().unwrap();
    assert_eq!(error.to_string(), "cannot read file:///index.html: entity not found");
}

#[test]
fn encodings_come_from_the_mark_or_the_declaration() {
    let utf16: Vec<u8> = "\u{feff}<meta charset=latin1><p id=t>é".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let declared = b"<meta http-equiv=Content-Type content='text/html; charset=ISO-8859-1'><p id=t>\xe9";
    for bytes in [&utf16[..], declared, "<p id=t>é".as_bytes()] {
        let document = site(&[("index.html", bytes)]);
        assert_eq!(document.dom.text_content(target(&document)), "é");
    }
    let html = "<meta charset=utf-8><link rel=stylesheet href=a.css><p id=t class=é>".as_bytes();
    assert_eq!(
        style_in(&site(&[("index.html", html), ("a.css", b"@charset \"latin1\"; .\xe9 { order: 1 }")])).order,
        1
    );
}

#[test]
fn elements_are_in_the_order_of_query_selector_all() {
    let document =
        page("<template><u></u></template><body><noscript><s></s></noscript><table><i></i><td></table><b><p></b>");
    let tags: Vec<_> = document.dom.elements().iter().map(|&node| document.dom.element(node).unwrap().tag()).collect();
    assert_eq!(tags.join(" "), "html head template body noscript i table tbody tr td b p b");
}

#[test]
fn paths_and_selectors_name_one_element() {
    let document = page("<nav><b></b><a></a><a></a></nav><div id=1><a id=x></a><a id=x></a><svg><a/></svg></div>");
    let dom = &document.dom;
    let second = Selector::parse("nav a + a").unwrap().select(dom)[0];
    assert_eq!([dom.xpath(second), dom.selector(second)], ["/html/body/nav/a[2]", "nav > a:nth-child(3)"]);
    for &node in dom.elements() {
        assert_eq!(Selector::parse(&dom.selector(node)).unwrap().select(dom), [node]);
    }
    assert_eq!(Selector::parse("a >").unwrap_err(), SelectorError::Invalid("a >".into()));
}

#[test]
fn closed_details_render_only_their_summary() {
    for (open, expected) in [("", "s"), ("open", "s a")] {
        let document = page(&format!("<details id=t {open}>a<summary>s</summary></details>"));
        let children = document.dom.flat_children(target(&document)).iter();
        assert_eq!(children.map(|&child| document.dom.text_content(child)).collect::<Vec<_>>().join(" "), expected);
    }
}

#[test]
fn web_fonts_load_when_they_are_used() {
    let css = "@font-face { font-family: A; src: url(a.eot); src: url(a.svg) format('svg'), url(a.ttf) }
        @font-face { font-family: Unused; src: url(gone.woff) } p { font: 2048px A; width: 1ch }";
    let font = include_bytes!("../../../text/fonts/LiberationMono-Regular.ttf");
    let document = site(&[("index.html", format!("<style>{css}</style><p id=t>").as_bytes()), ("a.ttf", font)]);
    assert_eq!((&style_in(&document).width, document.warnings()), (&px(1229.0), Vec::new()));
}

#[test]
fn pages_that_share_a_cache_see_each_change_of_a_sheet_or_of_the_device() {
    let shared = Environment::default();
    let dark = Environment { features: vec![("prefers-color-scheme".into(), "dark".into())], ..shared.clone() };
    let order = |environment: &Environment, usual: u8| {
        let css = format!("p {{ order: {usual} }} @media (prefers-color-scheme: dark) {{ p {{ order: 9 }} }}");
        let files = [("index.html", &b"<link rel=stylesheet href=a.css><p id=t>"[..]), ("a.css", css.as_bytes())];
        style_in(&load(&files, environment).unwrap()).order
    };
    assert_eq!([order(&shared, 1), order(&shared, 2), order(&dark, 2), order(&shared, 1)], [1, 2, 9, 1]);
}
