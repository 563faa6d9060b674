//! Numbers, integers and angles.

use super::calc::{Quantity, quantity};
use super::{Context, Parsed, invalid, unless, valid_if};
use crate::values::Length;
use cssparser::Parser;

fn finite(value: f32) -> f32 {
    if value.is_nan() { 0.0 } else { value.clamp(-1e9, 1e9) }
}

/// A literal outside the range is invalid; a calculation is clamped to it.
pub fn in_range(input: &mut Parser, cx: &Context, low: f32, high: f32) -> Parsed<f32> {
    let (Quantity::Number(value), literal) = quantity(input, cx)? else { return invalid() };
    valid_if(!literal || (low..=high).contains(&value), finite(value).clamp(low, high))
}

pub fn number(input: &mut Parser, cx: &Context) -> Parsed<f32> {
    in_range(input, cx, f32::MIN, f32::MAX)
}

pub fn non_negative(input: &mut Parser, cx: &Context) -> Parsed<f32> {
    in_range(input, cx, 0.0, f32::MAX)
}

pub fn integer(input: &mut Parser, cx: &Context) -> Parsed<i32> {
    if let Ok(value) = input.try_parse(Parser::expect_integer) {
        return Ok(value);
    }
    let (Quantity::Number(value), false) = quantity(input, cx)? else { return invalid() };
    Ok((value + 0.5).floor() as i32)
}

pub fn integer_or_auto(input: &mut Parser, cx: &Context) -> Parsed<Option<i32>> {
    unless("auto", input, cx, integer)
}

/// A positive integer.
pub fn count(input: &mut Parser, cx: &Context) -> Parsed<u32> {
    match input.try_parse(Parser::expect_integer) {
        Ok(value) => valid_if(value > 0, value.unsigned_abs()),
        Err(_) => Ok(integer(input, cx)?.max(1).unsigned_abs()),
    }
}

pub fn count_or_auto(input: &mut Parser, cx: &Context) -> Parsed<Option<u32>> {
    unless("auto", input, cx, count)
}

pub fn count_or_none(input: &mut Parser, cx: &Context) -> Parsed<Option<u32>> {
    unless("none", input, cx, count)
}

/// A percentage, in percent.
pub fn percentage(input: &mut Parser, cx: &Context) -> Parsed<f32> {
    let Quantity::Length(Length::Percent(percent)) = quantity(input, cx)?.0 else { return invalid() };
    Ok(percent)
}

/// A number, or a percentage of `whole`.
pub fn share_of(whole: f32, input: &mut Parser, cx: &Context) -> Parsed<f32> {
    match quantity(input, cx)?.0 {
        Quantity::Number(value) => Ok(finite(value)),
        Quantity::Length(Length::Percent(percent)) => Ok(percent * whole / 100.0),
        _ => invalid(),
    }
}

pub fn factor(input: &mut Parser, cx: &Context) -> Parsed<f32> {
    share_of(1.0, input, cx)
}

pub fn opacity(input: &mut Parser, cx: &Context) -> Parsed<f32> {
    Ok(factor(input, cx)?.clamp(0.0, 1.0))
}

/// An angle in degrees, or a bare zero.
pub fn angle(input: &mut Parser, cx: &Context) -> Parsed<f32> {
    match quantity(input, cx)? {
        (Quantity::Degrees(degrees), _) | (Quantity::Number(degrees @ 0.0), true) => Ok(finite(degrees)),
        _ => invalid(),
    }
}

/// `<ratio>`.
pub fn ratio(input: &mut Parser, cx: &Context) -> Parsed<(f32, f32)> {
    Ok((non_negative(input, cx)?, if super::eat_slash(input) { non_negative(input, cx)? } else { 1.0 }))
}
