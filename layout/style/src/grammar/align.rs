//! The alignment properties (CSS Box Alignment 3).

use super::*;
use crate::properties::{Longhand, Value};
use crate::values::Align::{self, *};
use crate::values::Alignment;

const DISTRIBUTIONS: [Align; 3] = [SpaceBetween, SpaceAround, SpaceEvenly];

fn alignment(input: &mut Parser, cx: &Context, excluded: &[&[Align]]) -> Parsed<Alignment> {
    let safe = lookup(input, &[("safe", true), ("unsafe", false)]);
    let keyword = match lookup(input, &[("first", Baseline), ("last", LastBaseline)]) {
        Some(baseline) => valid_if(eat(input, "baseline"), baseline)?,
        None if eat(input, "anchor-center") => cx.not_modelled(Center),
        None => keyword(input, cx)?,
    };
    let positional = matches!(keyword, Start | End | Center | FlexStart | FlexEnd | SelfStart | SelfEnd | Left | Right);
    let allowed = !excluded.iter().any(|group| group.contains(&keyword));
    valid_if(allowed && (positional || safe.is_none()), Alignment { keyword, safe })
}

pub fn justify_content(input: &mut Parser, cx: &Context) -> Parsed<Alignment> {
    alignment(input, cx, &[&[Auto, SelfStart, SelfEnd, Baseline, LastBaseline]])
}

pub fn align_content(input: &mut Parser, cx: &Context) -> Parsed<Alignment> {
    alignment(input, cx, &[&[Auto, SelfStart, SelfEnd, Left, Right, LastBaseline]])
}

pub fn justify_self(input: &mut Parser, cx: &Context) -> Parsed<Alignment> {
    alignment(input, cx, &[&DISTRIBUTIONS])
}

pub fn align_self(input: &mut Parser, cx: &Context) -> Parsed<Alignment> {
    alignment(input, cx, &[&DISTRIBUTIONS, &[Left, Right]])
}

pub fn justify_items(input: &mut Parser, cx: &Context) -> Parsed<Alignment> {
    let legacy = eat(input, "legacy");
    if legacy && input.is_exhausted() {
        return Ok(Normal.into());
    }
    let value = alignment(input, cx, &[&DISTRIBUTIONS, &[Auto]])?;
    Ok(if legacy || eat(input, "legacy") { cx.not_modelled(value) } else { value })
}

pub fn align_items(input: &mut Parser, cx: &Context) -> Parsed<Alignment> {
    alignment(input, cx, &[&DISTRIBUTIONS, &[Auto, Left, Right]])
}

pub fn place_content(input: &mut Parser, cx: &Context, _: &[Longhand]) -> Parsed<Vec<Value>> {
    let block = align_content(input, cx)?;
    let default = if block.keyword == Baseline { Start.into() } else { block };
    Ok(vec![Value::AlignContent(block), Value::JustifyContent(optional(input, cx, justify_content).unwrap_or(default))])
}
