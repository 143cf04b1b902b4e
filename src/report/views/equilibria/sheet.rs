//! Equilibria as CSV: a row for each profile, or for mixed each action, that an equilibrium plays.

use std::collections::HashMap;

use super::parts::{describe_breach, payoff_columns, rounded};
use crate::number::{Real, Scalar};
use crate::report::views::columns;
use crate::report::{Cell, Column, Table};
use crate::study::{Concept, Equilibria};

/// What every row of one equilibrium repeats.
#[derive(Default)]
struct Facts<'a> {
    payoffs: &'a [Real],
    potential: Option<&'a Real>,
    efficient: Option<bool>,
    broken_by: Option<String>,
    /// The most that a player gains by deviating from the probabilities as they are written.
    regret: Option<&'a Real>,
}

/// The player whose action it is, if it is not a whole profile; what is played; and its probability.
type Play = (Option<usize>, String, Cell);

pub(super) fn sheet(result: &Equilibria) -> Table<'_> {
    let (players, mut rows) = (result.source.shape().players(), Vec::new());
    let mut add = |concept: Concept, name: Cell, welfare: &Real, facts: Facts<'_>, plays: Vec<Play>| {
        let prices = result.prices.iter().find(|prices| prices.concept == concept);
        let mut repeated: Vec<Cell> = (0..players).map(|player| facts.payoffs.get(player).into()).collect();
        repeated.extend([facts.potential.into(), facts.efficient.into(), facts.broken_by.into(), facts.regret.into()]);
        repeated.push(prices.and_then(|prices| prices.stability.as_ref()).into());
        repeated.push(prices.and_then(|prices| prices.anarchy.as_ref()).into());
        for (player, played, chance) in plays {
            let own = [concept.to_string().into(), name.clone(), welfare.into(), player.into(), played.into(), chance];
            rows.push(own.iter().chain(&repeated).cloned().collect());
        }
    };
    let breaches: HashMap<_, _> = result.not_strong.iter().flatten().map(|breach| (&breach.profile, breach)).collect();
    for concept in [Concept::Pure, Concept::Strong] {
        let details = result.pure_details.iter().flatten();
        let listed = details.filter(|row| concept == Concept::Pure || row.strong == Some(true));
        for (number, row) in (1usize..).zip(listed.filter(|_| concept == Concept::Strong || result.pure.is_some())) {
            let facts = Facts {
                payoffs: &row.payoffs,
                potential: row.potential.as_ref(),
                efficient: Some(row.efficient),
                broken_by: breaches.get(&row.profile).map(|breach| describe_breach(breach)),
                regret: None,
            };
            add(concept, number.into(), &row.welfare, facts, vec![(None, row.profile.join(","), 1usize.into())]);
        }
    }
    let details = result.mixed_details.iter().flatten().zip(result.mixed_payoffs.iter().flatten());
    for (number, (strategies, (detail, payoffs))) in
        (1usize..).zip(result.mixed.iter().flatten().flatten().zip(details))
    {
        let plays = strategies.iter().enumerate().flat_map(|(player, chances)| {
            result.played(player, chances).map(move |(action, chance)| (Some(player + 1), action, rounded(chance)))
        });
        let facts = Facts { payoffs, regret: Some(&detail.regret), ..Facts::default() };
        add(Concept::Mixed, number.into(), &detail.welfare, facts, plays.collect());
    }
    for (concept, end, found) in result.laws() {
        let used = found.law.iter().enumerate().filter(|(_, mass)| !mass.is_zero());
        let plays = used.map(|(profile, mass)| (None, result.source.profile_names(profile).join(","), mass.into()));
        let facts = Facts { regret: Some(&found.violation), ..Facts::default() };
        add(concept, end.into(), &found.welfare, facts, plays.collect());
    }
    let mut heads = columns(&["concept", "equilibrium", "welfare", "player", "plays", "probability"]);
    heads.extend(payoff_columns(players));
    heads.extend(columns(&["potential", "efficient", "broken_by", "regret", "price_of_stability", "price_of_anarchy"]));
    Table::from_rows(heads, rows).with_facts(vec![(Column::new("optimal_welfare"), (&result.optimal_welfare).into())])
}
