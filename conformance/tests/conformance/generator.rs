use boxproof_conformance::generate::{Feature, Page};

#[test]
fn a_seed_gives_one_page_with_the_chosen_features() {
    let pages = |features: &[Feature]| (0..50).map(|seed| Page::random(seed, features).to_string()).collect::<String>();
    assert_eq!(pages(&Feature::CSS2), pages(&Feature::CSS2));
    assert_ne!(Page::random(1, &Feature::CSS2), Page::random(2, &Feature::CSS2));
    for (feature, mark) in [
        (Feature::Floats, "float: "),
        (Feature::Inlines, "<img"),
        (Feature::Direction, "rtl"),
        (Feature::Positioned, "position: "),
        (Feature::Tables, "<td"),
        (Feature::Flex, "flex-basis"),
        (Feature::Grid, "grid-column"),
    ] {
        assert!(pages(&[feature]).contains(mark) && !pages(&[Feature::Blocks]).contains(mark), "{feature:?}");
    }
}

#[test]
fn shrinking_leaves_only_what_fails() {
    let fails = |page: &Page| page.to_string().contains("clear: both");
    let pages = (0..60).map(|seed| Page::random(seed, &[Feature::Floats])).filter(fails);
    let shrunk: Vec<_> = pages.map(|page| page.shrink(|page| Ok::<_, ()>(fails(page))).unwrap().to_string()).collect();
    assert!(shrunk.len() > 3);
    for html in shrunk {
        assert_eq!(html, "<!DOCTYPE html>\n<body><div style=\"clear: both\"></div></body>");
    }
}
