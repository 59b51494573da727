//! One spelling for each JSON value, so that values can be compared and hashed. Stored digests
//! depend on it: a change here is a new digest formula.

use super::scan::{Scan, Scanner};
use super::{Kind, string};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Numbers {
    /// `1` and `1.0` differ, as they do to a server written in Python.
    AsSpelt,
    /// `1`, `1.0` and `10e-1` are the same.
    ByValue,
}

pub(super) fn write(scanner: &mut Scanner<'_>, numbers: Numbers, out: &mut String) -> Scan {
    match scanner.kind()? {
        Kind::Object => {
            let mut members = Vec::new();
            scanner.object(|scanner, key| {
                let mut member = String::new();
                string::respell(key.raw(), &mut member);
                member.push(':');
                write(scanner, numbers, &mut member)?;
                members.push(member);
                Ok(())
            })?;
            members.sort_unstable();
            out.push('{');
            out.push_str(&members.join(","));
            out.push('}');
        }
        Kind::Array => {
            out.push('[');
            let start = out.len();
            scanner.array(|scanner| {
                if out.len() > start {
                    out.push(',');
                }
                write(scanner, numbers, out)
            })?;
            out.push(']');
        }
        Kind::String => string::respell(scanner.value()?.raw(), out),
        Kind::Number if numbers == Numbers::ByValue => number(scanner.value()?.raw(), out),
        Kind::Number | Kind::Boolean | Kind::Null => out.push_str(scanner.value()?.raw()),
    }
    Ok(())
}

/// Writes the shortest plain decimal, or digits and a power of ten, without rounding.
fn number(token: &str, out: &mut String) {
    let (mantissa, exponent) = token.split_once(['e', 'E']).unwrap_or((token, "0"));
    let Ok(exponent) = exponent.parse::<i32>() else { return out.push_str(token) };
    let unsigned = mantissa.trim_start_matches('-');
    let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
    let digits = [whole, fraction].concat();
    let trimmed = digits.trim_end_matches('0');
    let power = i64::from(exponent) + whole.len() as i64 - trimmed.len() as i64;
    match trimmed.trim_start_matches('0') {
        "" => out.push('0'),
        significant => {
            out.push_str(&mantissa[..mantissa.len() - unsigned.len()]);
            match power {
                0..=20 => out.extend(significant.chars().chain((0..power).map(|_| '0'))),
                -20..0 => {
                    let decimals = power.unsigned_abs() as usize;
                    let padded = format!("{significant:0>width$}", width = decimals + 1);
                    let (whole, fraction) = padded.split_at(padded.len() - decimals);
                    out.push_str(&format!("{whole}.{fraction}"));
                }
                _ => out.push_str(&format!("{significant}e{power}")),
            }
        }
    }
}
