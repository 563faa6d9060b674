//! Where Chromium is known to differ from the model, layout says so, and nowhere near it.

/// The page is in doubt with the first value in place of `@`, and not with the second.
#[track_caller]
fn assert_depends(page: &str, values: [&str; 2]) {
    assert_eq!(values.map(|value| !crate::snapshot(&page.replace('@', value)).unsupported.is_empty()), [true, false]);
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
