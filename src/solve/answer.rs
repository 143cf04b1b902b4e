//! A value with its error, the ground for believing it, and how it was found.

use std::fmt;

use crate::number::{Interval, Real, Scalar};

/// What a chain answers to a question.
#[derive(Clone, Debug)]
pub struct Answer<T> {
    /// The number, or the list of them.
    pub value: T,
    /// A bound on its error; for a list, on that of every entry.
    pub error: ErrorBound,
    /// The ground for that bound.
    pub basis: Basis,
    /// The methods and the precision.
    pub trace: Trace,
}

/// How far a value may be from the truth.
#[derive(Clone, Debug)]
pub enum ErrorBound {
    /// This part of the value.
    Relative(Real),
    /// This much.
    Absolute(Real),
    /// The truth lies in this interval.
    Within(Interval),
}

/// The ground for an error bound.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Basis {
    /// It follows from a model of the rounding, and from what the computation measured.
    Estimated,
    /// It rests on a randomised test of an identity.
    Probable {
        /// The most that the chance of being wrong can be.
        failure: f64,
    },
    /// It follows from exact or outward-rounded arithmetic.
    Proved,
}

impl Basis {
    /// The basis of what is derived from two answers.
    #[must_use]
    pub fn weakest(self, other: Self) -> Self {
        match (self, other) {
            (Self::Estimated, _) | (_, Self::Estimated) => Self::Estimated,
            (Self::Probable { failure }, Self::Probable { failure: more }) => {
                Self::Probable { failure: failure + more }
            }
            (Self::Proved, basis) | (basis, Self::Proved) => basis,
        }
    }

    /// The name in results.
    pub fn name(self) -> &'static str {
        match self {
            Self::Estimated => "estimated",
            Self::Probable { .. } => "probable",
            Self::Proved => "proved",
        }
    }
}

impl ErrorBound {
    /// The bound for `value`, as an amount.
    pub fn absolute(&self, value: &Real) -> Real {
        match self {
            Self::Relative(part) => (Interval::point(value.abs()) * Interval::point(part.clone())).upper().clone(),
            Self::Absolute(error) => error.clone(),
            Self::Within(interval) => (interval.clone() - Interval::point(value.clone())).abs().upper().clone(),
        }
    }

    /// Where the truth behind `value` lies.
    pub fn around(&self, value: &Real) -> Interval {
        match self {
            Self::Within(interval) => interval.clone(),
            _ => Interval::around(value, &self.absolute(value)),
        }
    }
}

impl<T> Answer<T> {
    /// The same answer in another form.
    pub fn map<U>(self, function: impl FnOnce(T) -> U) -> Answer<U> {
        Answer { value: function(self.value), error: self.error, basis: self.basis, trace: self.trace }
    }
}

impl Answer<Real> {
    /// Where the truth lies.
    pub fn interval(&self) -> Interval {
        self.error.around(&self.value)
    }
}

macro_rules! solvers {
    ($($solver:ident: $name:literal,)*) => {
        /// A method of computing.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Solver {
            $(#[doc = concat!("In results, `", $name, "`.")] $solver,)*
        }

        const SOLVERS: &[(Solver, &str)] = &[$((Solver::$solver, $name),)*];
    };
}

solvers! {
    Formula: "formula",
    GaussSeidel: "Gauss–Seidel",
    Elimination: "GTH elimination",
    Lanczos: "Lanczos",
    InverseLanczos: "Lanczos on the inverse",
    ShiftedLanczos: "shift-and-invert Lanczos",
    BlockLanczos: "block Lanczos on resolvents",
    Schur: "QR algorithm",
    AllCuts: "all cuts",
    FlowTree: "tree of greatest flows",
    Evolution: "time evolution",
    Steps: "sparse steps",
    ResolventSeries: "resolvent series",
    Squaring: "repeated squaring",
    Wells: "chain on the wells",
    RandomProbes: "random probes",
    Subtraction: "subtraction",
    Perturbation: "perturbation solve",
    Identity: "modular identity test",
    Dense: "dense reference",
    Intervals: "interval arithmetic",
    Balance: "detailed balance",
    Multigrid: "aggregation multigrid",
}

/// A set of [`Solver`]s.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Solvers(u32);

impl Solvers {
    /// Whether `solver` is one of them.
    pub fn contains(self, solver: Solver) -> bool {
        self.0 & Self::from(solver).0 != 0
    }
}

impl From<Solver> for Solvers {
    fn from(solver: Solver) -> Self {
        Self(1 << solver as u32)
    }
}

impl<Other: Into<Self>> std::ops::BitOr<Other> for Solvers {
    type Output = Self;

    fn bitor(self, other: Other) -> Self {
        Self(self.0 | other.into().0)
    }
}

/// How an answer was found. It prints as the `method` of a result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Trace {
    /// Every method that had a part in it.
    pub solvers: Solvers,
    /// The most bits of precision that were used.
    pub bits: usize,
}

impl Trace {
    /// One `solver` at `bits`.
    pub fn new(solver: Solver, bits: usize) -> Self {
        Self { solvers: solver.into(), bits }
    }

    /// The trace of what is derived from two answers.
    #[must_use]
    pub fn and(self, other: Self) -> Self {
        Self { solvers: self.solvers | other.solvers, bits: self.bits.max(other.bits) }
    }
}

impl fmt::Display for Trace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let used = SOLVERS.iter().filter(|(solver, _)| self.solvers.contains(*solver));
        let names: Vec<&str> = used.map(|(_, name)| *name).collect();
        write!(f, "{} in {} bits", if names.is_empty() { "formula".into() } else { names.join(", ") }, self.bits)
    }
}
