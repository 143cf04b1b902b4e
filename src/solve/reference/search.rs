//! The first time at which a curve is down to a level, from jumps of 2^k steps.

use dashu_base::BitTest;
use dashu_int::UBig;

use crate::error::Result;
use crate::interrupt::checkpoint;
use crate::number::{Scalar, Wide};

/// The windows that [`first_time`] may split, for each bit of precision.
const SPLITS_PER_BIT: usize = 100;

/// Where a curve is, for all its error.
pub enum Side {
    /// Above the level, by at least this much.
    Above(Wide),
    Unclear,
    AtOrBelow,
}

/// Something that is measured on a chain as it moves.
pub trait Curve {
    /// What the curve is measured on at one time.
    type Point: Clone;

    /// The point 2^`octave` steps after `point`, or after time 0.
    fn after(&self, point: Option<&Self::Point>, octave: usize) -> Result<Self::Point>;
    /// Whether the point at 2^`octave` stands for all later ones.
    fn is_final(&self, octave: usize) -> Result<bool>;
    /// The side of `point`, or of time 0.
    fn side(&self, point: Option<&Self::Point>) -> Side;
}

/// The steps after which a curve first is at or below its level.
#[derive(Debug, PartialEq)]
pub enum Crossing {
    Never,
    /// At least `earliest`, and at most `latest`. Without that, it may be never.
    Between {
        earliest: UBig,
        latest: Option<UBig>,
    },
}

/// For a curve that never rises. Each end is bisected to about `bits` leading bits.
pub fn lasting_time<C: Curve>(curve: &C, bits: usize) -> Result<Crossing> {
    let (above, unclear) = bisect(curve, bits, |side| matches!(side, Side::Above(_)))?;
    if unclear.is_none() {
        return Ok(Crossing::Never);
    }
    let (_, latest) = bisect(curve, bits, |side| !matches!(side, Side::AtOrBelow))?;
    Ok(Crossing::Between { earliest: above.map_or(UBig::ZERO, |above| above + UBig::ONE), latest })
}

/// The last time seen at which the curve `is_early`, and the first at which it is not.
fn bisect<C: Curve>(curve: &C, bits: usize, is_early: impl Fn(Side) -> bool) -> Result<(Option<UBig>, Option<UBig>)> {
    if !is_early(curve.side(None)) {
        return Ok((None, Some(UBig::ZERO)));
    }
    let (mut point, mut early, mut top) = (None, UBig::ZERO, 0);
    while let Some(later) = Some(curve.after(None, top)?).filter(|later| is_early(curve.side(Some(later)))) {
        if curve.is_final(top)? {
            return Ok((Some(early), None));
        }
        (point, early, top) = (Some(later), UBig::ONE << top, top + 1);
    }
    let mut late = UBig::ONE << top;
    for octave in (top.saturating_sub(bits)..top.saturating_sub(1)).rev() {
        checkpoint()?;
        let (middle, time) = (curve.after(point.as_ref(), octave)?, &early + (UBig::ONE << octave));
        if is_early(curve.side(Some(&middle))) { (point, early) = (Some(middle), time) } else { late = time }
    }
    Ok((Some(early), Some(late)))
}

/// For the mean under μ^t of a function, which may rise again. `change` bounds the difference that the distance
/// between two laws can make to it.
///
/// A step never moves two laws apart. So the change d_k between μ^t and μ^{t+2^k} bounds that at every later t,
/// and over a window of 2^j steps the mean moves by at most d_0 + … + d_{j−1}. Windows in which that could reach
/// the level are halved, in the order of time.
pub fn first_time<C: Curve>(curve: &C, bits: usize, change: impl Fn(&C::Point, &C::Point) -> Wide) -> Result<Crossing> {
    if !matches!(curve.side(None), Side::Above(_)) {
        return first_shown(curve, bits, None, UBig::ZERO);
    }
    // Each d_k, with the time at which it was measured.
    let (mut changes, mut splits): (Vec<(Wide, UBig)>, usize) = (Vec::new(), 0);
    for top in 0.. {
        let first = curve.after(None, top)?;
        if curve.is_final(top)? {
            let is_above = matches!(curve.side(Some(&first)), Side::Above(_));
            return if is_above {
                Ok(Crossing::Never)
            } else {
                first_shown(curve, bits, Some(first), UBig::ONE << top)
            };
        }
        let mut windows = vec![(first, UBig::ONE << top, top)];
        while let Some((point, time, octave)) = windows.pop() {
            checkpoint()?;
            let Side::Above(margin) = curve.side(Some(&point)) else {
                return first_shown(curve, bits, Some(point), time);
            };
            changes.resize(top, (margin, UBig::ZERO));
            let mut movement = Wide::ZERO;
            for (k, (known, measured)) in changes[..octave].iter_mut().enumerate() {
                if measured.is_zero()
                    || (*known * Wide::count(4 * top) > margin && &*measured + (&*measured >> 2) < time)
                {
                    (*known, *measured) = (change(&point, &curve.after(Some(&point), k)?), time.clone());
                }
                movement += *known;
            }
            if movement * Wide::from_f64(1.001) < margin {
                continue;
            }
            splits += 1;
            if splits > SPLITS_PER_BIT * bits + 8 * top || octave + bits < top {
                return first_shown(curve, bits, Some(point), time);
            }
            let half = octave - 1;
            windows.push((curve.after(Some(&point), half)?, &time + (UBig::ONE << half), half));
            windows.push((point, time, half));
        }
    }
    unreachable!("the octaves never end")
}

/// The curve is above its level before `earliest`. Looks ever further from there for a time at which it is not.
fn first_shown<C: Curve>(curve: &C, bits: usize, point: Option<C::Point>, earliest: UBig) -> Result<Crossing> {
    let is_met = |point: Option<&C::Point>| matches!(curve.side(point), Side::AtOrBelow);
    let (mut latest, mut octave) =
        (is_met(point.as_ref()).then(|| earliest.clone()), earliest.bit_len().saturating_sub(bits));
    while latest.is_none() {
        latest = is_met(Some(&curve.after(point.as_ref(), octave)?)).then(|| &earliest + (UBig::ONE << octave));
        if curve.is_final(octave)? {
            break;
        }
        octave += 1;
    }
    Ok(Crossing::Between { earliest, latest })
}
