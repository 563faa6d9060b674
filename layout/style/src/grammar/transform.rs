//! Transforms. Those that leave the plane of the page are not modelled.

use super::*;
use crate::values::{Length, List, Transform};

const IDENTITY: Transform = Transform::Linear([1.0, 0.0, 0.0, 1.0]);

fn scaling(x: f32, y: f32) -> Transform {
    Transform::Linear([x, 0.0, 0.0, y])
}

fn rotation([x, y, z]: [f32; 3], degrees: f32, cx: &Context) -> Transform {
    // Quarter turns are exact.
    let snap = |value: f64| if value.abs() < 1e-12 { 0.0 } else { value as f32 };
    let (sin, cos) = f64::from(degrees).to_radians().sin_cos();
    let (sin, cos) = (snap(sin) * z.signum(), snap(cos));
    match (x != 0.0, y != 0.0, z != 0.0) {
        (false, false, false) => IDENTITY,
        (false, false, true) => Transform::Linear([cos, sin, -sin, cos]),
        _ if sin == 0.0 && cos > 0.0 => IDENTITY,
        (true, false, false) if sin == 0.0 => scaling(1.0, cos),
        (false, true, false) if sin == 0.0 => scaling(cos, 1.0),
        _ => cx.not_modelled(IDENTITY),
    }
}

fn skewing(x: f32, y: f32) -> Transform {
    Transform::Linear([1.0, y.to_radians().tan(), x.to_radians().tan(), 1.0])
}

/// Depth only shows under a perspective, which the element cannot see from here.
fn translation(lengths: &[Length], cx: &Context) -> Parsed<Transform> {
    match lengths {
        [x] => Ok(Transform::Translate(x.clone(), Length::ZERO)),
        [x, y] => Ok(Transform::Translate(x.clone(), y.clone())),
        [_, _, z] if z.is_zero() || !cx.subject().parent.has_perspective => translation(&lengths[..2], cx),
        [_, _, _] => cx.not_modelled(translation(&lengths[..2], cx)),
        _ => invalid(),
    }
}

fn matrix(numbers: &[f32], cx: &Context) -> Parsed<Vec<Transform>> {
    match *numbers {
        [a, b, c, d, x, y] | [a, b, 0.0, 0.0, c, d, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, x, y, 0.0, 1.0] => {
            Ok(vec![Transform::Translate(Length::Px(x), Length::Px(y)), Transform::Linear([a, b, c, d])])
        }
        _ => valid_if(numbers.len() == 16, cx.not_modelled(vec![IDENTITY])),
    }
}

fn step(name: &str, input: &mut Parser, cx: &Context) -> Parsed<Transform> {
    let axis = |input: &mut Parser| number::number(input, cx).and_then(|value| valid_if(eat_comma(input), value));
    Ok(match name {
        "translate" | "translate3d" => {
            let lengths = comma_list(input, cx, length::signed)?;
            valid_if((lengths.len() == 3) == (name == "translate3d"), translation(&lengths, cx)?)?
        }
        "translatex" => Transform::Translate(length::signed(input, cx)?, Length::ZERO),
        "translatey" => Transform::Translate(Length::ZERO, length::signed(input, cx)?),
        "translatez" => translation(&[Length::ZERO, Length::ZERO, length::absolute(input, cx)?], cx)?,
        "scale" | "scalex" | "scaley" | "scalez" | "scale3d" => {
            match (name, &*comma_list(input, cx, number::factor)?) {
                ("scale", &[both]) => scaling(both, both),
                ("scale", &[x, y]) | ("scale3d", &[x, y, _]) => scaling(x, y),
                ("scalex", &[x]) => scaling(x, 1.0),
                ("scaley", &[y]) => scaling(1.0, y),
                ("scalez", [_]) => IDENTITY,
                _ => return invalid(),
            }
        }
        "rotate" | "rotatez" => rotation([0.0, 0.0, 1.0], number::angle(input, cx)?, cx),
        "rotatex" => rotation([1.0, 0.0, 0.0], number::angle(input, cx)?, cx),
        "rotatey" => rotation([0.0, 1.0, 0.0], number::angle(input, cx)?, cx),
        "rotate3d" => rotation([axis(input)?, axis(input)?, axis(input)?], number::angle(input, cx)?, cx),
        "skew" | "skewx" | "skewy" => match (name, &*comma_list(input, cx, number::angle)?) {
            ("skew" | "skewx", &[x]) => skewing(x, 0.0),
            ("skewy", &[y]) => skewing(0.0, y),
            ("skew", &[x, y]) => skewing(x, y),
            _ => return invalid(),
        },
        "perspective" => perspective(input, cx).map(|_| cx.not_modelled(IDENTITY))?,
        _ => return invalid(),
    })
}

pub fn list(input: &mut Parser, cx: &Context) -> Parsed<List<Transform>> {
    let steps = list_unless("none", input, cx, |input: &mut Parser, cx: &Context| {
        function(input, |name, input| match name {
            "matrix" | "matrix3d" => matrix(&comma_list(input, cx, number::number)?, cx),
            _ => Ok(vec![step(name, input, cx)?]),
        })
    })?;
    Ok(steps.concat().into())
}

pub fn translate(input: &mut Parser, cx: &Context) -> Parsed<Option<Transform>> {
    let lengths = list_unless("none", input, cx, length::signed)?;
    (!lengths.is_empty()).then(|| translation(&lengths, cx)).transpose()
}

pub fn scale(input: &mut Parser, cx: &Context) -> Parsed<Option<Transform>> {
    match *list_unless("none", input, cx, number::factor)? {
        [] => Ok(None),
        [both] => Ok(Some(scaling(both, both))),
        [x, y] | [x, y, _] => Ok(Some(scaling(x, y))),
        _ => invalid(),
    }
}

pub fn rotate(input: &mut Parser, cx: &Context) -> Parsed<Option<Transform>> {
    let axis = |input: &mut Parser, cx: &Context| {
        let named = lookup(input, &[("x", [1.0, 0.0, 0.0]), ("y", [0.0, 1.0, 0.0]), ("z", [0.0, 0.0, 1.0])]);
        let mut next = || number::number(input, cx);
        named.map_or_else(|| Ok([next()?, next()?, next()?]), Ok)
    };
    unless("none", input, cx, |input: &mut Parser, cx: &Context| {
        let before = optional(input, cx, axis);
        let degrees = number::angle(input, cx)?;
        Ok(rotation(before.or_else(|| optional(input, cx, axis)).unwrap_or([0.0, 0.0, 1.0]), degrees, cx))
    })
}

pub fn origin(input: &mut Parser, cx: &Context) -> Parsed<(Length, Length)> {
    let origin = background::position(input, cx, false)?;
    optional(input, cx, length::absolute);
    Ok(origin)
}

pub fn perspective(input: &mut Parser, cx: &Context) -> Parsed<bool> {
    Ok(unless("none", input, cx, length::distance)?.is_some())
}
