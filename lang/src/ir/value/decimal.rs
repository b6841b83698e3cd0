//! Exact decimals: a signed count of 10^-scale, of 64 bits or of any size.

use std::fmt;

use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Decimal {
    pub count: i64,
    pub scale: u8,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct BigDecimal {
    pub count: IBig,
    pub scale: u8,
}

impl Decimal {
    /// With one more place, the count of 1 would not fit.
    pub const MAX_SCALE: u8 = 18;

    /// The count that stands for 1 at this scale.
    pub fn unit(scale: usize) -> IBig {
        IBig::from(10).pow(scale)
    }

    pub fn value(self) -> RBig {
        BigDecimal::from(self).value()
    }

    /// Any count with exactly `scale` places, and no point when there are none.
    pub fn text(count: impl fmt::Display, scale: u8) -> String {
        let (count, places) = (count.to_string(), usize::from(scale));
        let (sign, digits) = count.split_at(usize::from(count.starts_with('-')));
        let digits = format!("{digits:0>width$}", width = places + 1);
        let (whole, fraction) = digits.split_at(digits.len() - places);
        format!("{sign}{whole}{}{fraction}", if places == 0 { "" } else { "." })
    }
}

impl fmt::Display for Decimal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&Decimal::text(self.count, self.scale))
    }
}

impl BigDecimal {
    /// `None` if a digit would be lost.
    pub fn exactly(value: &RBig, scale: u8) -> Option<BigDecimal> {
        let count = Some(value * RBig::from(Decimal::unit(scale.into()))).filter(RBig::is_int)?;
        Some(BigDecimal { count: count.trunc(), scale })
    }

    /// Reads `-?[0-9]+(\.[0-9]+)?` with at most `scale` places, be the extra ones zeros or not.
    pub fn parse(text: &str, scale: u8) -> Option<BigDecimal> {
        let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
        let (whole, places) = text.split_once('.').map_or((text, None), |(whole, rest)| (whole, Some(rest)));
        let width = usize::from(scale);
        if !is_digits(whole.strip_prefix('-').unwrap_or(whole))
            || places.is_some_and(|places| !is_digits(places) || places.len() > width)
        {
            return None;
        }
        let places = places.unwrap_or_default();
        Some(BigDecimal { count: format!("{whole}{places:0<width$}").parse().ok()?, scale })
    }

    pub fn value(&self) -> RBig {
        RBig::from_parts(self.count.clone(), UBig::from(10u8).pow(self.scale.into()))
    }

    /// `None` if the count does not fit 64 bits.
    pub fn narrowed(&self) -> Option<Decimal> {
        Some(Decimal { count: (&self.count).try_into().ok()?, scale: self.scale })
    }
}

impl From<Decimal> for BigDecimal {
    fn from(Decimal { count, scale }: Decimal) -> Self {
        Self { count: count.into(), scale }
    }
}

impl fmt::Display for BigDecimal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&Decimal::text(&self.count, self.scale))
    }
}
