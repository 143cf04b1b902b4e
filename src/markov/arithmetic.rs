//! The three arithmetics that chains are solved in.

use super::source::{AnySource, SourceIn};
use crate::linalg::Kernel;
use crate::number::{Big, Wide};

/// Doubles, doubles with wide exponents, or arbitrary precision.
pub trait Arithmetic: Kernel {
    /// The arithmetic of the same precision in which nothing underflows.
    type Wider: Arithmetic;
    const NAME: &str;
    const UNDERFLOWS: bool = false;
    fn source(source: &dyn AnySource) -> &dyn SourceIn<Self>;
}

macro_rules! arithmetic {
    ($type:ty, $wider:ty, $name:literal $(, $underflows:item)?) => {
        impl Arithmetic for $type {
            type Wider = $wider;
            const NAME: &str = $name;
            $($underflows)?
            fn source(source: &dyn AnySource) -> &dyn SourceIn<Self> {
                source
            }
        }
    };
}

arithmetic!(f64, Wide, "doubles", const UNDERFLOWS: bool = true;);
arithmetic!(Wide, Wide, "doubles with wide exponents");
arithmetic!(Big, Big, "arbitrary precision");
