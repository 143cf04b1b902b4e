//! The chain that a rule makes on the profiles of a game.

use super::choice::Choice;
use super::dissection::dissection;
use crate::chain::{Facts, Source, Sparse};
use crate::error::Result;
use crate::game::{Game, Line};
use crate::number::{Exact, Scalar, Wide};

pub(super) struct GameChain<R> {
    game: Game,
    rule: R,
    facts: Facts,
}

impl<R: Choice> GameChain<R> {
    pub fn new(game: Game, rule: R) -> Result<Self> {
        let (shape, guarantees) = (game.shape(), rule.guarantees());
        let states = shape.profiles();
        let lines: usize = shape.counts().iter().map(|actions| states / actions).sum();
        // A potential that is only within rounding of the payoffs does not give their law.
        let potential = game.potential().ok().filter(|potential| guarantees.gibbs && potential.defect().is_zero());
        let gibbs = potential.map(|potential| (rule.beta().value().clone(), potential.values().clone()));
        let reversible = gibbs.is_some();
        rule.beta().require_range(&game.payoff_range())?;
        let facts = Facts {
            states,
            moves: states * (1 + shape.counts().iter().map(|actions| actions - 1).sum::<usize>()),
            inner_states: (guarantees.memoryless && lines < states).then_some(lines),
            continuous: false,
            ergodic: guarantees.explores,
            reversible,
            positive_spectrum: reversible && guarantees.positive_spectrum,
            gibbs,
        };
        Ok(Self { game, rule, facts })
    }

    /// Refuses a rule whose choice is somewhere no probability law.
    pub fn require_laws(&self) -> Result<()> {
        let (shape, weights) = (self.game.shape(), self.rule.beta().weight_tables::<Wide>(&self.game, 0));
        for player in 0..shape.players() {
            for line in shape.lines(player) {
                let on_line: Vec<Wide> =
                    line.profiles().map(|profile| weights[player % weights.len()][profile]).collect();
                for (current, profile) in line.profiles().enumerate() {
                    self.rule.require_law(&on_line, current).map_err(|error| {
                        let actions: Vec<String> = shape.actions(profile).iter().map(|a| (a + 1).to_string()).collect();
                        error.at(format_args!("player {} at the profile {}", player + 1, actions.join(",")))
                    })?;
                }
            }
        }
        Ok(())
    }

    /// `choice(player, line, current)`: the rule's choice, from weights that are computed once.
    fn chooser<S: Scalar>(&self, bits: usize) -> impl FnMut(usize, Line, usize) -> Vec<S> {
        let (weights, mut on_line) = (self.rule.beta().weight_tables::<S>(&self.game, bits), Vec::new());
        move |player, line, current| {
            on_line.clear();
            on_line.extend(line.profiles().map(|profile| weights[player % weights.len()][profile].clone()));
            self.rule.choose(&on_line, current, bits)
        }
    }

    /// `[player][profile]`: the chance of a step to `profile` by `player`, from anywhere on her line.
    fn arrivals<S: Scalar>(&self, bits: usize) -> Vec<Vec<S>> {
        let shape = self.game.shape();
        let (mut choice, share) = (self.chooser::<S::Ranged>(bits), self.player_share::<S::Ranged>(bits));
        let of_player = |player: usize| {
            let mut chances = vec![S::zero(); shape.profiles()];
            for line in shape.lines(player) {
                line.profiles()
                    .zip(choice(player, line, 0))
                    .for_each(|(next, chance)| chances[next] = (chance * &share).convert());
            }
            chances
        };
        (0..shape.players()).map(of_player).collect()
    }

    /// P, from the `steps(profile, player, line)` that have a chance.
    fn gather<S: Scalar, Steps>(&self, mut steps: impl FnMut(usize, usize, Line) -> Steps) -> Sparse<S>
    where
        Steps: Iterator<Item = (usize, S)>,
    {
        let (shape, Facts { states, moves, .. }) = (self.game.shape(), &self.facts);
        let matrix = Sparse::from_rows(*states, *states, *moves, |profile, entries| {
            let mut staying = None;
            for player in 0..shape.players() {
                for (next, chance) in steps(profile, player, shape.line(profile, player)) {
                    if next == profile {
                        *staying.get_or_insert_with(S::zero) += chance;
                    } else {
                        entries.push((next, chance));
                    }
                }
            }
            entries.extend(staying.map(|chance| (profile, chance)));
        });
        matrix.with_dissection(dissection(shape))
    }

    fn player_share<S: Scalar>(&self, bits: usize) -> S {
        S::from_exact(&(Exact::ONE / Exact::from(self.game.shape().players())), bits)
    }
}

impl<R: Choice> Source for GameChain<R> {
    fn facts(&self) -> Facts {
        self.facts.clone()
    }

    fn moves<S: Scalar>(&self, bits: usize) -> Result<Sparse<S>> {
        let guarantees = self.rule.guarantees();
        if guarantees.memoryless && guarantees.explores {
            let arrivals = &self.arrivals::<S>(bits);
            return Ok(
                self.gather(|_, player, line| line.profiles().map(move |next| (next, arrivals[player][next].clone())))
            );
        }
        let (mut choice, share) = (self.chooser::<S::Ranged>(bits), &self.player_share::<S::Ranged>(bits));
        Ok(self.gather(|profile, player, line| {
            let chances = line.profiles().zip(choice(player, line, self.game.shape().action(profile, player)));
            chances.filter(|(_, chance)| !chance.is_zero()).map(|(next, chance)| (next, (chance * share).convert()))
        }))
    }

    /// U draws a player, and so a line of profiles; V draws a profile on that line.
    fn factors<S: Scalar>(&self, bits: usize) -> Result<Option<[Sparse<S>; 2]>> {
        let Some(line_count) = self.facts.inner_states else { return Ok(None) };
        let (shape, states) = (self.game.shape(), self.facts.states);
        let players = shape.players();
        let mut lines = (0..players).flat_map(|player| shape.lines(player).map(move |line| (player, line)));
        let (mut choice, mut lines_through) = (self.chooser::<S::Ranged>(bits), vec![0; states * players]);
        let draw_profile = Sparse::from_rows(line_count, states, states * players, |index, entries| {
            let Some((player, line)) = lines.next() else { return };
            for (profile, chance) in line.profiles().zip(choice(player, line, 0)) {
                lines_through[profile * players + player] = index;
                if !chance.is_zero() {
                    entries.push((profile, chance.convert()));
                }
            }
        });
        let share: S = self.player_share(bits);
        let draw_line = Sparse::from_rows(states, line_count, states * players, |profile, entries| {
            entries.extend(lines_through[profile * players..][..players].iter().map(|&line| (line, share.clone())));
        });
        Ok(Some([draw_line, draw_profile]))
    }

    fn weights<S: Scalar>(&self, bits: usize) -> Option<Vec<S>> {
        self.facts.gibbs.as_ref().map(|(_, potential)| self.rule.beta().weights(potential, bits))
    }
}
