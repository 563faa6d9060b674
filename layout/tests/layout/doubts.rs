//! Where Chromium is known to differ from the model, layout says so, and nowhere near it.

/// The page is in doubt with the first value in place of its last `@`, and not with the second.
#[track_caller]
fn assert_depends(page: &str, values: [&str; 2]) {
    let (before, after) = page.rsplit_once('@').unwrap();
    assert_eq!(
        values.map(|value| !crate::snapshot(&[before, value, after].concat()).unsupported.is_empty()),
        [true, false]
    );
}

#[test]
fn a_negative_margin_that_pulls_a_line_back_into_its_room() {
    assert_depends("<p style='width: @'>wide<span style='margin-left: -12px'>margin</span> text", ["25px", "200px"]);
}

#[test]
fn a_time_field_that_is_as_wide_as_its_seconds_make_it() {
    assert_depends("<input type=time value=@>", ["10:20:30", "10:20"]);
    assert_depends("<input type=time step=1 style='width: @'>", ["auto", "9em"]);
}

#[test]
fn what_a_wrapping_column_lays_out_twice() {
    let outer = "<div style='display: flex; flex-flow: column wrap'>";
    assert_depends(&format!("{outer}<table><td style='padding: @'>a</table>"), ["5%", "5px"]);
    assert_depends(&format!("{outer}{outer}<p style='margin: @'>a"), ["-5px", "5px"]);
}

#[test]
fn automatic_columns_that_no_item_parts() {
    let page = "<div style='display: grid'>a<p style='grid-column: 2 / span 2'>b</p><p style='grid-column: @'>c";
    assert_depends(page, ["1", "2"]);
}

#[test]
fn what_has_no_box_to_carry_its_doubt() {
    assert_depends("<style>p { display: none } @scope (body) { p { @ } }</style><p>a", ["display: block", "width: 0"]);
    assert_depends("<p><span style='display: contents; zoom: @'>a", ["2", "1"]);
    assert_depends("<p><span style='display: contents; font-size-adjust: @'>a", ["1", "none"]);
    assert_depends("<style>@scope (body) { @ { display: none } }</style>a<br>b", ["br", "hr"]);
    for pseudo in ["marker", "first-line", "first-letter"] {
        assert_depends(&format!("<style>li::{pseudo} {{ font-size: @ }}</style><li>a"), ["round(40px, 7px)", "40px"]);
    }
}

#[test]
fn a_limit_on_the_height_that_follows_the_content() {
    assert_depends("<p style='min-height: fit-content; height: @'>a", ["5px", "auto"]);
    assert_depends("<p style='min-height: min-content; max-height: @'>a", ["5px", "none"]);
    assert_depends("<div style='display: @'><p style='max-height: max-content'>a", ["flex", "block"]);
}

#[test]
fn a_video_that_takes_its_size_from_its_film() {
    assert_depends("<video src=a.mp4 preload=@></video>", ["metadata", "none"]);
    assert_depends("<video width=200 @><source src=a.mp4></video>", ["controls", "height=100"]);
}

#[test]
fn a_doubt_about_a_part_of_a_table_reaches_the_table() {
    for part in ["td", "tr", "tbody", "col"] {
        let page = format!("<style>@scope (body) {{ {part} {{ height: 90px }} }}</style><table><col><td>a</table><p>b");
        crate::with_rendering(&page, |rendering| {
            let last = |parent: &boxproof_layout::Fragment<'_>| parent.children().last().unwrap().1.offset.y.unknown();
            let body = rendering.root.content[0].children[0].fragment.content[0].children[0].fragment;
            assert!(last(body).is_some(), "the place of the paragraph does not depend on the {part}");
        });
    }
}
