//! Intervals as a scalar, so that a chain can give its moves with proved bounds.

use std::any::Any;
use std::cell::Cell;
use std::cmp::Ordering;
use std::sync::Arc;

use super::{Exact, Interval, Real, Scalar};
use crate::error::{Error, Result};

thread_local! {
    /// Whether the outcome of some comparison was not certain. An operator has no other way to say so.
    static UNDECIDED: Cell<bool> = const { Cell::new(false) };
}

/// An [`Interval`] around a number. A rule may branch on order, so compute within [`Enclosed::decided`].
#[derive(Clone, Debug)]
pub struct Enclosed {
    pub interval: Interval,
    /// x, if the number is known to be e^x. Weights are compared by it, so that ties in payoffs are exact.
    logarithm: Option<Arc<Exact>>,
}

impl Enclosed {
    /// The result of `job`, unless a comparison may have sent it down the wrong branch.
    pub fn decided<T: Send>(job: impl FnOnce() -> Result<T> + Send) -> Result<Option<T>> {
        // A pool of one new thread, so that it sees every comparison of this job, and none of another's.
        let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build();
        let pool = pool.map_err(|error| Error::Limit(format!("a thread could not be started: {error}")))?;
        let decide = || {
            let result = job();
            (!UNDECIDED.get()).then_some(result).transpose()
        };
        // A worker of another pool would take on other jobs while it waits, each on top of the last, until its stack overflows.
        std::thread::scope(|scope| scope.spawn(|| pool.install(decide)).join())
            .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }

    fn with_logarithm(interval: Interval, logarithm: Option<Exact>) -> Self {
        let is_one = logarithm.as_ref().is_some_and(Exact::is_zero);
        let interval = if is_one { Interval::exact(&Exact::ONE, interval.bits()) } else { interval };
        Self { interval, logarithm: logarithm.map(Arc::new) }
    }

    fn logarithms<'a>(&'a self, other: &'a Self) -> Option<(&'a Exact, &'a Exact)> {
        self.logarithm.as_deref().zip(other.logarithm.as_deref())
    }

    fn plus(&self, other: &Self) -> Self {
        (&self.interval + &other.interval).into()
    }

    fn times(&self, other: &Self) -> Self {
        Self::with_logarithm(&self.interval * &other.interval, self.logarithms(other).map(|(a, b)| a + b))
    }

    fn over(&self, other: &Self) -> Self {
        Self::with_logarithm(&self.interval / &other.interval, self.logarithms(other).map(|(a, b)| a - b))
    }

    fn negated(&self) -> Self {
        (-self.interval.clone()).into()
    }
}

operators!(Enclosed);

impl From<Interval> for Enclosed {
    fn from(interval: Interval) -> Self {
        Self { interval, logarithm: None }
    }
}

impl PartialEq for Enclosed {
    fn eq(&self, other: &Self) -> bool {
        self.partial_cmp(other) == Some(Ordering::Equal)
    }
}

impl PartialOrd for Enclosed {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        let order = self.logarithms(other).map(|(a, b)| a.cmp(b)).or_else(|| self.interval.compare(&other.interval));
        order.or_else(|| {
            UNDECIDED.set(true);
            // A guess, so that the job ends as it would in any other arithmetic.
            self.interval.midpoint().partial_cmp(&other.interval.midpoint())
        })
    }
}

/// `value` itself if `T` is its own type, which a way through [`Real`] would round.
pub(super) fn same_or_converted<S: Scalar, T: Scalar>(value: &S) -> T {
    (value as &dyn Any).downcast_ref::<T>().cloned().unwrap_or_else(|| T::from_real(value.clone().into_real()))
}

impl Scalar for Enclosed {
    type Ranged = Self;

    fn from_f64(value: f64) -> Self {
        Exact::try_from(value).map_or_else(|_| Interval::whole(), |value| Interval::exact(&value, 0)).into()
    }
    fn from_exact(value: &Exact, bits: usize) -> Self {
        Interval::exact(value, bits).into()
    }
    fn exp_of_product(a: &Exact, b: &Exact, bits: usize) -> Self {
        let exponent = a * b;
        let power = if exponent.is_zero() {
            Interval::exact(&Exact::ONE, bits)
        } else {
            Interval::rounded(&exponent, bits).exp()
        };
        Self::with_logarithm(power, Some(exponent))
    }
    fn one_minus_exp_of_product(a: &Exact, b: &Exact, bits: usize) -> Self {
        (-Interval::rounded(&(a * b), bits).exp_m1()).into()
    }
    /// What comes from another arithmetic was rounded there, so its last 8 bits are not believed.
    fn from_real(value: Real) -> Self {
        let bits = Interval::point(value.clone()).bits();
        Interval::around(&value, &value.abs().times_power_of_two(8 - bits as i64)).into()
    }
    fn into_real(self) -> Real {
        self.interval.midpoint()
    }
    fn times_power_of_two(&self, power: i64) -> Self {
        (&self.interval * Interval::from(2).powi(power)).into()
    }
    fn sqrt(&self) -> Self {
        self.interval.sqrt().into()
    }
    fn ln(&self) -> Self {
        self.interval.ln().into()
    }
    fn exp(&self) -> Self {
        Self::with_logarithm(self.interval.exp(), self.interval.to_exact())
    }
    fn abs(&self) -> Self {
        self.interval.abs().into()
    }
    fn convert<T: Scalar>(&self) -> T {
        same_or_converted(self)
    }
}
