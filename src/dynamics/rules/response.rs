//! Best and better response, with mutations. They see only the order of the utilities, and ties are exact.

use crate::dynamics::choice::mix_with_uniform;
use crate::dynamics::{Beta, Choice, Guarantees, Protocol, Revision, RuleSpec};
use crate::error::Result;
use crate::number::{Exact, IntoExact, Scalar};
use crate::param::{Domain, Fallback, Param, Range};

/// [`BestResponse`].
pub static BEST_RESPONSE: &RuleSpec = &RuleSpec {
    has_beta: |_| false,
    ..RuleSpec::built_in("best-response", &[&MUTATION], |_, values| {
        Ok(Protocol::anonymous(BestResponse::new(values.number(&MUTATION)?)?).trusted())
    })
};

/// [`BetterResponse`].
pub static BETTER_RESPONSE: &RuleSpec = &RuleSpec {
    has_beta: |_| false,
    ..RuleSpec::built_in("better-response", &[&MUTATION, &INERTIA], |_, values| {
        Ok(Protocol::anonymous(BetterResponse::new(values.number(&MUTATION)?, values.number(&INERTIA)?)?).trusted())
    })
};

/// The chance of a mutation.
pub const MUTATION: Param = Param {
    key: "mutation",
    symbol: "mutation",
    doc: "Chance of taking an action at random",
    domain: Domain::Number(Range::Unit),
    default: Fallback::Value("0"),
};

/// The inertia λ of [`BETTER_RESPONSE`].
pub const INERTIA: Param = Param {
    key: "inertia",
    symbol: "λ",
    doc: "Chance of staying although an action is better",
    domain: Domain::Number(Range::Unit),
    default: Fallback::Value("0"),
};

/// With the chance `mutation` the player draws any action uniformly, her own included. Otherwise she draws one of her
/// best actions uniformly.
#[derive(Clone, Debug)]
pub struct BestResponse {
    mutation: Exact,
}

/// With the chance `mutation` the player draws any action uniformly, her own included. Otherwise she stays with the
/// chance `inertia`, or else draws uniformly among the actions that are strictly better, if there are any.
#[derive(Clone, Debug)]
pub struct BetterResponse {
    mutation: Exact,
    inertia: Exact,
}

fn chance(param: &Param, value: impl IntoExact) -> Result<Exact> {
    let value = value.into_exact().map_err(|error| error.at(param.symbol))?;
    Range::Unit.require(param.symbol, &value).map(|()| value)
}

/// The `total`, shared evenly among the actions whose utility `is_wanted`. `None` if there are none.
fn shared<S: Scalar>(total: &Exact, at: &Revision<'_, S>, is_wanted: impl Fn(&Exact) -> bool) -> Option<Vec<S>> {
    let wanted: Vec<bool> = at.utilities.iter().map(|utility| is_wanted(utility)).collect();
    let count = Some(wanted.iter().filter(|&&is_so| is_so).count()).filter(|&count| count > 0)?;
    let each = S::from_exact(total, at.bits) / S::count(count);
    Some(wanted.into_iter().map(|is_so| if is_so { each.clone() } else { S::zero() }).collect())
}

impl BestResponse {
    /// The choice with a `mutation` in [0, 1].
    pub fn new(mutation: impl IntoExact) -> Result<Self> {
        Ok(Self { mutation: chance(&MUTATION, mutation)? })
    }
}

impl BetterResponse {
    /// The choice with a `mutation` and an `inertia` in [0, 1].
    pub fn new(mutation: impl IntoExact, inertia: impl IntoExact) -> Result<Self> {
        Ok(Self { mutation: chance(&MUTATION, mutation)?, inertia: chance(&INERTIA, inertia)? })
    }
}

impl Choice for BestResponse {
    fn rationality(&self) -> Option<&Beta> {
        None
    }

    fn chances<S: Scalar>(&self, at: &Revision<'_, S>) -> Result<Vec<S>> {
        let best = at.utilities.iter().copied().max();
        let law = shared(&Exact::ONE, at, |utility| Some(utility) == best).unwrap_or_default();
        Ok(mix_with_uniform(law, S::mutation(&self.mutation, at.bits)))
    }

    fn guarantees(&self) -> Guarantees {
        Guarantees { explores: !self.mutation.is_zero(), memoryless: true, ..Guarantees::default() }
    }

    fn sees_levels(&self) -> bool {
        false
    }
}

impl Choice for BetterResponse {
    fn rationality(&self) -> Option<&Beta> {
        None
    }

    fn chances<S: Scalar>(&self, at: &Revision<'_, S>) -> Result<Vec<S>> {
        let (mut law, stays) = match shared(&(Exact::ONE - &self.inertia), at, |u| u > at.utilities[at.current]) {
            Some(law) => (law, &self.inertia),
            None => (vec![S::zero(); at.utilities.len()], &Exact::ONE),
        };
        law[at.current] = S::from_exact(stays, at.bits);
        Ok(mix_with_uniform(law, S::mutation(&self.mutation, at.bits)))
    }

    fn guarantees(&self) -> Guarantees {
        Guarantees { explores: !self.mutation.is_zero(), ..Guarantees::default() }
    }

    fn sees_levels(&self) -> bool {
        false
    }
}
