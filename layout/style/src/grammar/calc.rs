//! Numeric tokens and math functions (CSS Values 4, section 10).

use super::{Context, Parsed, eat, function, invalid, length, lookup, required};
use crate::values::Length;
use cssparser::{Parser, Token};
use std::f32::consts::{E, PI};

#[derive(Clone)]
pub enum Quantity {
    Number(f32),
    /// Percentages too.
    Length(Length),
    Degrees(f32),
}

use Quantity::{Degrees, Number};

/// A literal or a math function, and whether it was a literal. Only literals are range-checked when parsed.
pub fn quantity(input: &mut Parser, cx: &Context) -> Parsed<(Quantity, bool)> {
    let start = input.state();
    let literal = match *input.next()? {
        Token::Number { value, .. } => Number(value),
        Token::Percentage { unit_value, int_value, .. } => {
            Quantity::Length(Length::Percent(1.0) * int_value.map_or(unit_value * 100.0, |whole| whole as f32))
        }
        Token::Dimension { value, ref unit, .. } => dimension(value, unit, cx)?,
        Token::Ident(ref name) => {
            let (names, values) = required(cx.channels.get())?;
            Number(values[required(names.iter().position(|known| known.eq_ignore_ascii_case(name)))?])
        }
        Token::Function(_) => {
            input.reset(&start);
            return Ok((function(input, |name, input| math_function(name, input, cx))?, false));
        }
        _ => return invalid(),
    };
    Ok((literal, true))
}

fn dimension(value: f32, unit: &str, cx: &Context) -> Parsed<Quantity> {
    if let Some(unit) = length::unit(unit, cx) {
        return Ok(Quantity::Length(unit * value));
    }
    let angles = [("deg", 1.0), ("grad", 0.9), ("rad", 180.0 / PI), ("turn", 360.0)];
    Ok(Degrees(value * required(angles.iter().find(|(name, _)| name.eq_ignore_ascii_case(unit)))?.1))
}

fn math_function(name: &str, input: &mut Parser, cx: &Context) -> Parsed<Quantity> {
    let min = |a, b| combine(a, b, cx, f32::min, Length::min);
    let max = |a, b| combine(a, b, cx, f32::max, Length::max);
    match name {
        "calc" | "-webkit-calc" => sum(input, cx),
        "min" | "max" => {
            let mut arguments = input.parse_comma_separated(|input| sum(input, cx))?.into_iter();
            let first = required(arguments.next())?;
            arguments.try_fold(first, |a, b| if name == "min" { min(a, b) } else { max(a, b) })
        }
        "clamp" => {
            let bound = |input: &mut Parser| if eat(input, "none") { Ok(None) } else { sum(input, cx).map(Some) };
            let Ok([low, Some(value), high]) = <[_; 3]>::try_from(input.parse_comma_separated(bound)?) else {
                return invalid();
            };
            low.into_iter().try_fold(high.into_iter().try_fold(value, min)?, max)
        }
        "abs" => {
            let value = sum(input, cx)?;
            max(scale(value.clone(), -1.0), value)
        }
        "sin" | "cos" | "tan" | "sqrt" | "pow" => {
            let arguments = input.parse_comma_separated(|input| sum(input, cx))?;
            Ok(Number(match (name, &arguments[..]) {
                ("sqrt", [Number(value)]) => value.sqrt(),
                ("pow", [Number(base), Number(exponent)]) => base.powf(*exponent),
                (_, [Number(radians)]) => trigonometry(name, *radians)?,
                (_, [Degrees(degrees)]) => trigonometry(name, degrees.to_radians())?,
                _ => return invalid(),
            }))
        }
        _ => invalid(),
    }
}

fn trigonometry(name: &str, radians: f32) -> Parsed<f32> {
    match name {
        "sin" => Ok(radians.sin()),
        "cos" => Ok(radians.cos()),
        "tan" => Ok(radians.tan()),
        _ => invalid(),
    }
}

fn sum(input: &mut Parser, cx: &Context) -> Parsed<Quantity> {
    let mut total = product(input, cx)?;
    let operator = |input: &mut Parser| {
        input.expect_whitespace()?;
        let sign = match input.next()? {
            Token::Delim('+') => 1.0,
            Token::Delim('-') => -1.0,
            _ => return invalid(),
        };
        input.expect_whitespace()?;
        Ok(sign)
    };
    while let Ok(sign) = input.try_parse(operator) {
        total = combine(total, scale(product(input, cx)?, sign), cx, |a, b| a + b, |a, b| a + b)?;
    }
    Ok(total)
}

fn product(input: &mut Parser, cx: &Context) -> Parsed<Quantity> {
    let mut total = operand(input, cx)?;
    let operator = |input: &mut Parser| match input.next()? {
        Token::Delim(sign @ ('*' | '/')) => Ok(*sign),
        _ => invalid(),
    };
    while let Ok(sign) = input.try_parse(operator) {
        total = match (total, sign, operand(input, cx)?) {
            (value, '*', Number(factor)) | (Number(factor), '*', value) => scale(value, factor),
            (value, '/', Number(divisor)) => scale(value, divisor.recip()),
            (Quantity::Length(Length::Px(a)), '/', Quantity::Length(Length::Px(b))) | (Degrees(a), '/', Degrees(b)) => {
                Number(a / b)
            }
            (Quantity::Length(_), '/', Quantity::Length(_)) => cx.not_modelled(Number(1.0)),
            _ => return invalid(),
        };
    }
    Ok(total)
}

fn operand(input: &mut Parser, cx: &Context) -> Parsed<Quantity> {
    let constants = [("pi", PI), ("e", E), ("infinity", f32::MAX), ("-infinity", f32::MIN), ("nan", 0.0)];
    if let Some(constant) = lookup(input, &constants) {
        Ok(Number(constant))
    } else if input.try_parse(Parser::expect_parenthesis_block).is_ok() {
        input.parse_nested_block(|input| sum(input, cx))
    } else {
        Ok(quantity(input, cx)?.0)
    }
}

fn scale(value: Quantity, factor: f32) -> Quantity {
    match value {
        Number(number) => Number(number * factor),
        Degrees(degrees) => Degrees(degrees * factor),
        Quantity::Length(length) => Quantity::Length(length * factor),
    }
}

fn combine(
    a: Quantity,
    b: Quantity,
    cx: &Context,
    numbers: fn(f32, f32) -> f32,
    lengths: fn(Length, Length) -> Length,
) -> Parsed<Quantity> {
    Ok(match (a, b) {
        (Number(a), Number(b)) => Number(numbers(a, b)),
        (Degrees(a), Degrees(b)) => Degrees(numbers(a, b)),
        (Quantity::Length(a), Quantity::Length(b)) => Quantity::Length(length::within_limit(lengths(a, b), cx)),
        _ => return invalid(),
    })
}
