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
fn a_date_field_as_wide_as_another_font_makes_it() {
    assert_depends("<input type=date style='font-family: @'>", ["serif", "monospace"]);
    assert_depends("<input type=date style='font-family: serif; width: @'>", ["auto", "9em"]);
}

#[test]
fn what_a_wrapping_column_lays_out_twice() {
    let outer = "<div style='display: flex; flex-flow: column wrap'>";
    assert_depends(&format!("{outer}<table><td style='padding: @'>a</table>"), ["5%", "5px"]);
    assert_depends(&format!("{outer}{outer}<p style='margin: @'>a"), ["-5px", "5px"]);
}
