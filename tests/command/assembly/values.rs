//! The list of values in a directive.

use super::setup::Setup;
use anyhow::{Context, Result, bail, ensure};
use half::f16;
use std::fmt;

/// From the loosest to the tightest, as in Rust.
const OPERATORS: [&[&str]; 7] =
    [&["==", "!=", "<=", ">=", "<", ">"], &["|"], &["^"], &["&"], &["<<", ">>"], &["+", "-"], &["*", "/", "%"]];

#[derive(Clone, Copy)]
pub struct Value {
    pub bits: u64,
    test: Test,
}

/// The floats have their width.
#[derive(Clone, Copy)]
enum Test {
    Equal,
    Anything,
    AnyNan(u32),
    Near(u32),
}

impl Value {
    pub fn accepts(&self, found: u64) -> bool {
        match self.test {
            Test::Equal => found == self.bits,
            Test::Anything => true,
            Test::AnyNan(width) => float(found, width).is_nan(),
            Test::Near(width) => {
                let (found, wanted) = (float(found, width), float(self.bits, width));
                (found - wanted).abs() <= wanted.abs() * if width == 16 { 2e-3 } else { 1e-6 }
            }
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.test {
            Test::AnyNan(_) => write!(f, "a NaN"),
            Test::Near(_) => write!(f, "near {:#x}", self.bits),
            _ => write!(f, "{:#x}", self.bits),
        }
    }
}

fn float(bits: u64, width: u32) -> f64 {
    match width {
        16 => f16::from_bits(bits as u16).to_f64(),
        32 => f32::from_bits(bits as u32).into(),
        _ => f64::from_bits(bits),
    }
}

/// A value of `width` bits for each lane. The list repeats until all have one.
pub fn parse(list: &str, width: u32, setup: &Setup) -> Result<Vec<Value>> {
    let mut items = Vec::new();
    for item in list.split(',') {
        let (item, times) = item.split_once(" x ").unwrap_or((item, "1"));
        items.extend(std::iter::repeat_n(item.trim(), integer(times.trim())? as usize));
    }
    ensure!((1..=setup.threads()).contains(&items.len()), "{} values for {} threads", items.len(), setup.threads());
    let lanes = (0..setup.lanes()).zip(items.into_iter().cycle());
    lanes.map(|(lane, item)| value(item, width, Scope { lane: lane as i128, wave: setup.wave as i128 })).collect()
}

fn value(text: &str, width: u32, scope: Scope) -> Result<Value> {
    if text == "_" {
        return Ok(Value { bits: 0, test: Test::Anything });
    }
    let number = text.trim_start_matches('~');
    let (number, float_width) = number.strip_suffix('h').map_or((number, width), |number| (number, 16));
    if let (true, Ok(real)) = (number.contains(['.', 'n']), number.parse::<f64>()) {
        let bits = match float_width {
            16 => f16::from_f64(real).to_bits().into(),
            32 => number.parse::<f32>()?.to_bits().into(),
            _ => real.to_bits(),
        };
        let inexact = if text.starts_with('~') { Test::Near(float_width) } else { Test::Equal };
        return Ok(Value { bits, test: if real.is_nan() { Test::AnyNan(float_width) } else { inexact } });
    }
    let mut rest = text;
    let result = scope.expression(&mut rest, 0)?;
    ensure!(rest.trim().is_empty(), "cannot read `{rest}`");
    ensure!((-(1 << width)..1 << width).contains(&result), "{result:#x} has more than {width} bits");
    Ok(Value { bits: result as u64 & u64::MAX >> (64 - width), test: Test::Equal })
}

pub fn integer(text: &str) -> Result<u64> {
    let digits = text.replace('_', "");
    let (digits, radix) = match digits.split_at_checked(2) {
        Some(("0x", rest)) => (rest, 16),
        Some(("0b", rest)) => (rest, 2),
        _ => (digits.as_str(), 10),
    };
    u64::from_str_radix(digits, radix).with_context(|| format!("`{text}` is not a number"))
}

#[derive(Clone, Copy)]
struct Scope {
    lane: i128,
    wave: i128,
}

impl Scope {
    fn expression(self, rest: &mut &str, level: usize) -> Result<i128> {
        let Some(operators) = OPERATORS.get(level) else { return self.operand(rest) };
        let mut left = self.expression(rest, level + 1)?;
        while let Some(&operator) = operators.iter().find(|operator| take(rest, operator)) {
            let right = self.expression(rest, level + 1)?;
            left = match operator {
                "==" => (left == right).into(),
                "!=" => (left != right).into(),
                "<=" => (left <= right).into(),
                ">=" => (left >= right).into(),
                "<" => (left < right).into(),
                ">" => (left > right).into(),
                "|" => left | right,
                "^" => left ^ right,
                "&" => left & right,
                "<<" => left << right,
                ">>" => left >> right,
                "+" => left + right,
                "-" => left - right,
                "*" => left * right,
                "/" => left / right,
                _ => left % right,
            };
        }
        Ok(left)
    }

    fn operand(self, rest: &mut &str) -> Result<i128> {
        if take(rest, "-") {
            return Ok(-self.operand(rest)?);
        }
        if take(rest, "(") {
            let inner = self.expression(rest, 0)?;
            return if take(rest, ")") { Ok(inner) } else { bail!("a `)` is missing") };
        }
        let word;
        (word, *rest) = rest.split_at(rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(rest.len()));
        Ok(match word {
            "lane" => self.lane,
            "wave" => self.wave,
            number => integer(number)?.into(),
        })
    }
}

/// Skips spaces, and then `token` if it comes next.
fn take(rest: &mut &str, token: &str) -> bool {
    *rest = rest.trim_start();
    rest.strip_prefix(token).map(|after| *rest = after).is_some()
}
