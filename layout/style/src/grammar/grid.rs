//! Grid templates and placement (CSS Grid 2, sections 7 and 8).

use super::*;
use crate::properties::{Longhand, Value};
use crate::values::*;
use cssparser::Token;

/// The most entries in a track list, and the greatest line number.
const MAX_TRACKS: u32 = 10_000;

fn breadth(input: &mut Parser, cx: &Context) -> Parsed<Breadth> {
    let keywords =
        [("auto", Breadth::Auto), ("min-content", Breadth::MinContent), ("max-content", Breadth::MaxContent)];
    let fraction = |input: &mut Parser| match input.next()? {
        Token::Dimension { value, unit, .. } if unit.eq_ignore_ascii_case("fr") && (0.0..1e9).contains(value) => {
            Ok(Breadth::Fr(*value))
        }
        _ => invalid(),
    };
    let known = lookup(input, &keywords).or_else(|| input.try_parse(fraction).ok());
    known.map_or_else(|| length::extent(input, cx).map(Breadth::Length), Ok)
}

fn track_size(input: &mut Parser, cx: &Context) -> Parsed<TrackSize> {
    match optional(input, cx, breadth) {
        Some(max @ Breadth::Fr(_)) => Ok(TrackSize { min: Breadth::Auto, max }),
        Some(both) => Ok(TrackSize { min: both.clone(), max: both }),
        None => function(input, |name, input| match name {
            "fit-content" => Ok(TrackSize { min: Breadth::Auto, max: Breadth::FitContent(length::extent(input, cx)?) }),
            "minmax" => match &*comma_list(input, cx, breadth)? {
                [min, max] if !matches!(min, Breadth::Fr(_)) => Ok(TrackSize { min: min.clone(), max: max.clone() }),
                _ => invalid(),
            },
            _ => invalid(),
        }),
    }
}

fn line_name(input: &mut Parser, _: &Context) -> Parsed<Name> {
    custom_name(input, "span auto")
}

fn names(input: &mut Parser, cx: &Context) -> Parsed<TrackItem> {
    input.expect_square_bracket_block()?;
    input.parse_nested_block(|input| Ok(TrackItem::Names(one_or_more(input, cx, line_name).unwrap_or_default())))
}

/// Tracks and line names up to the next `repeat()`. A subgrid has only names.
fn plain_items(input: &mut Parser, cx: &Context, subgrid: bool) -> Vec<TrackItem> {
    let mut items = Vec::new();
    loop {
        let named = (subgrid || !matches!(items.last(), Some(TrackItem::Names(_)))).then(|| optional(input, cx, names));
        let track = |input: &mut Parser| (!subgrid).then(|| optional(input, cx, track_size))?.map(TrackItem::Track);
        match named.flatten().or_else(|| track(input)) {
            Some(item) => items.push(item),
            None => return items,
        }
    }
}

fn repetition(input: &mut Parser, cx: &Context, subgrid: bool) -> Parsed<Vec<TrackItem>> {
    function(input, |name, input| {
        let fit = lookup(input, &[("auto-fill", false), ("auto-fit", true)]);
        let count = if fit.is_some() { 1 } else { number::count(input, cx)? as usize };
        input.expect_comma()?;
        let items = plain_items(input, cx, subgrid);
        valid_if(name == "repeat" && if subgrid { !items.is_empty() } else { sizes(&items).next().is_some() }, ())?;
        Ok(match fit {
            Some(fit) => vec![TrackItem::AutoRepeat { fit, items: items.into() }],
            None if count.saturating_mul(items.len()) > MAX_TRACKS as usize => cx.not_modelled(items),
            None => std::iter::repeat_n(items, count).flatten().collect(),
        })
    })
}

fn sizes(items: &[TrackItem]) -> impl Iterator<Item = &TrackSize> {
    items.iter().filter_map(|item| if let TrackItem::Track(size) = item { Some(size) } else { None })
}

pub fn track_list(input: &mut Parser, cx: &Context) -> Parsed<TrackList> {
    if eat(input, "none") {
        return Ok(TrackList::default());
    }
    let subgrid = eat(input, "subgrid");
    let mut items = plain_items(input, cx, subgrid);
    while let Ok(repeated) = input.try_parse(|input| repetition(input, cx, subgrid)) {
        items.extend(repeated);
        items.extend(plain_items(input, cx, subgrid));
        if items.len() > MAX_TRACKS as usize {
            items.truncate(cx.not_modelled(MAX_TRACKS as usize));
        }
    }
    let is_fixed = |size: &TrackSize| matches!(size.min, Breadth::Length(_)) || matches!(size.max, Breadth::Length(_));
    let mut automatic =
        items.iter().filter_map(|item| if let TrackItem::AutoRepeat { items, .. } = item { Some(items) } else { None });
    let valid = match (automatic.next(), automatic.next()) {
        (None, _) => subgrid || sizes(&items).next().is_some(),
        (Some(repeated), None) => sizes(&items).chain(sizes(repeated)).all(is_fixed),
        _ => false,
    };
    valid_if(valid, TrackList { subgrid, items: items.into() })
}

pub fn auto_tracks(input: &mut Parser, cx: &Context) -> Parsed<List<TrackSize>> {
    one_or_more(input, cx, track_size)
}

/// The cells of one string of `grid-template-areas`; `None` for a run of dots.
fn cells(row: &str) -> Parsed<Vec<Option<&str>>> {
    let is_name = |c: char| c.is_ascii_alphanumeric() || matches!(c, '-' | '_') || !c.is_ascii();
    let mut cells = Vec::new();
    let mut row = row.trim_ascii_start();
    while !row.is_empty() {
        let dots = row.starts_with('.');
        let (cell, after) = row.split_at(row.find(|c| if dots { c != '.' } else { !is_name(c) }).unwrap_or(row.len()));
        cells.push(valid_if(!cell.is_empty(), (!dots).then_some(cell))?);
        row = after.trim_ascii_start();
    }
    valid_if(!cells.is_empty(), cells)
}

fn areas_of(rows: &[Name]) -> Parsed<GridAreas> {
    let mut areas: Vec<(GridArea, usize)> = Vec::new();
    let mut columns = 0;
    for (row, text) in (0..).zip(rows) {
        let cells = cells(text)?;
        columns = valid_if(row == 0 || columns == cells.len() as u32, cells.len() as u32)?;
        for (column, name) in (0..).zip(cells).filter_map(|(column, name)| Some((column, name?))) {
            match areas.iter_mut().find(|(area, _)| *area.name == *name) {
                Some((area, count)) => {
                    area.rows.end = row + 1;
                    area.columns = area.columns.start.min(column)..area.columns.end.max(column + 1);
                    *count += 1;
                }
                None => {
                    areas.push((GridArea { name: name.into(), rows: row..row + 1, columns: column..column + 1 }, 1))
                }
            }
        }
    }
    let rectangular = areas.iter().all(|(area, count)| area.rows.len() * area.columns.len() == *count);
    let areas = areas.into_iter().map(|(area, _)| area).collect();
    valid_if(rectangular, GridAreas { rows: rows.len() as u32, columns, areas })
}

pub fn areas(input: &mut Parser, cx: &Context) -> Parsed<GridAreas> {
    areas_of(&list_unless("none", input, cx, string)?)
}

pub fn auto_flow(input: &mut Parser, _: &Context) -> Parsed<GridAutoFlow> {
    let dense_first = eat(input, "dense");
    let column = lookup(input, &[("row", false), ("column", true)]);
    let dense = dense_first || eat(input, "dense");
    valid_if(dense || column.is_some(), GridAutoFlow { column: column.unwrap_or(false), dense })
}

pub fn line(input: &mut Parser, cx: &Context) -> Parsed<GridLine> {
    if eat(input, "auto") {
        return Ok(GridLine::Auto);
    }
    let span_first = eat(input, "span");
    let (mut number, mut name) = (None, None);
    while fill(&mut number, input, cx, number::integer) || fill(&mut name, input, cx, line_name) {}
    let limit = MAX_TRACKS as i32;
    let number = number.map(|n| if n.unsigned_abs() > MAX_TRACKS { cx.not_modelled(n.signum() * limit) } else { n });
    match (span_first || eat(input, "span"), number, name) {
        (_, None, None) | (_, Some(0), _) | (true, Some(..0), _) => invalid(),
        (true, count, name) => Ok(GridLine::Span(count.unwrap_or(1).unsigned_abs(), name)),
        (false, Some(number), name) => Ok(GridLine::Line(number, name)),
        (false, None, Some(name)) => Ok(GridLine::Area(name)),
    }
}

/// `grid-row`, `grid-column` and `grid-area`. A missing line repeats a bare name from the opposite side.
pub fn placement(input: &mut Parser, cx: &Context, longhands: &[Longhand]) -> Parsed<Vec<Value>> {
    let mut lines = vec![line(input, cx)?];
    for index in 1..longhands.len() {
        let opposite = &lines[index.saturating_sub(2)];
        let default = if matches!(opposite, GridLine::Area(_)) { opposite.clone() } else { GridLine::Auto };
        lines.push(if eat_slash(input) { line(input, cx)? } else { default });
    }
    let value = |(longhand, line): (&Longhand, _)| match longhand {
        Longhand::GridRowStart => Value::GridRowStart(line),
        Longhand::GridRowEnd => Value::GridRowEnd(line),
        Longhand::GridColumnStart => Value::GridColumnStart(line),
        _ => Value::GridColumnEnd(line),
    };
    Ok(longhands.iter().zip(lines).map(value).collect())
}

pub fn template(input: &mut Parser, cx: &Context, _: &[Longhand]) -> Parsed<Vec<Value>> {
    let both = |input: &mut Parser, cx: &Context| {
        let rows = track_list(input, cx)?;
        input.expect_delim('/')?;
        Ok(vec![Value::GridTemplateRows(rows), Value::GridTemplateColumns(track_list(input, cx)?)])
    };
    if let Some(values) = optional(input, cx, both).or_else(|| eat(input, "none").then(Vec::new)) {
        return Ok(values);
    }
    let (mut strings, mut rows) = (Vec::new(), Vec::new());
    let mut columns = TrackList::default();
    while !input.is_exhausted() {
        rows.extend(optional(input, cx, names));
        strings.push(string(input, cx)?);
        rows.push(TrackItem::Track(optional(input, cx, track_size).unwrap_or(TrackSize::AUTO)));
        rows.extend(optional(input, cx, names));
        if eat_slash(input) {
            columns = track_list(input, cx)?;
            break;
        }
    }
    Ok(vec![
        Value::GridTemplateAreas(areas_of(&strings)?),
        Value::GridTemplateRows(TrackList { subgrid: false, items: rows.into() }),
        Value::GridTemplateColumns(columns),
    ])
}

pub fn shorthand(input: &mut Parser, cx: &Context, longhands: &[Longhand]) -> Parsed<Vec<Value>> {
    if let Ok(values) = input.try_parse(|input| input.parse_entirely(|input| template(input, cx, longhands))) {
        return Ok(values);
    }
    let flow = |input: &mut Parser, column| {
        let dense_first = eat(input, "dense");
        input.expect_ident_matching("auto-flow")?;
        let flow = Value::GridAutoFlow(GridAutoFlow { column, dense: dense_first || eat(input, "dense") });
        Parsed::Ok((flow, auto_tracks(input, cx).unwrap_or_default()))
    };
    if let Ok((flow, rows)) = input.try_parse(|input| flow(input, false)) {
        input.expect_delim('/')?;
        return Ok(vec![flow, Value::GridAutoRows(rows), Value::GridTemplateColumns(track_list(input, cx)?)]);
    }
    let rows = track_list(input, cx)?;
    input.expect_delim('/')?;
    let (flow, columns) = flow(input, true)?;
    Ok(vec![flow, Value::GridAutoColumns(columns), Value::GridTemplateRows(rows)])
}
