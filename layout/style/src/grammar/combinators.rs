//! The shapes that many shorthands share. Each takes the longhands to read values for.

use super::{Context, Parsed, four_sides, required, valid_if};
use crate::properties::{Longhand, Value};
use cssparser::Parser;

/// One value for all of the longhands.
pub fn same(input: &mut Parser, cx: &Context, longhands: &[Longhand]) -> Parsed<Vec<Value>> {
    let start = input.state();
    let read = |longhand: &Longhand| {
        input.reset(&start);
        longhand.parse(input, cx)
    };
    longhands.iter().map(read).collect()
}

/// Two values, or one for both.
pub fn pair(input: &mut Parser, cx: &Context, longhands: &[Longhand]) -> Parsed<Vec<Value>> {
    let start = input.state();
    let first = longhands[0].parse(input, cx)?;
    if input.is_exhausted() {
        input.reset(&start);
    }
    Ok(vec![first, longhands[1].parse(input, cx)?])
}

/// One to four values for top, right, bottom and left.
pub fn sides(input: &mut Parser, cx: &Context, longhands: &[Longhand]) -> Parsed<Vec<Value>> {
    let mut starts = Vec::with_capacity(4);
    while !input.is_exhausted() {
        starts.push(input.state());
        longhands[0].parse(input, cx)?;
    }
    let end = input.state();
    let read = |(start, longhand): (_, &Longhand)| {
        input.reset(start);
        longhand.parse(input, cx)
    };
    let values = four_sides(&starts)?.iter().zip(longhands).map(read).collect();
    input.reset(&end);
    values
}

/// At least one of the longhands, in any order.
pub fn any_order(input: &mut Parser, cx: &Context, longhands: &[Longhand]) -> Parsed<Vec<Value>> {
    let mut values: Vec<Value> = Vec::new();
    while !input.is_exhausted() {
        let mut missing = longhands.iter().filter(|longhand| values.iter().all(|value| value.longhand() != **longhand));
        let value = required(missing.find_map(|longhand| input.try_parse(|input| longhand.parse(input, cx)).ok()))?;
        values.push(value);
    }
    valid_if(!values.is_empty(), values)
}

/// A width, a style and a colour for each three longhands.
pub fn borders(input: &mut Parser, cx: &Context, longhands: &[Longhand]) -> Parsed<Vec<Value>> {
    let start = input.state();
    let mut values = Vec::new();
    for side in longhands.chunks(3) {
        input.reset(&start);
        values.extend(any_order(input, cx, side)?);
    }
    Ok(values)
}
