//! The finding of a claim with variables: that of their worst values.

use super::claim::Claim;
use super::finding::{Finding, Verdict};
use super::variable::combinations;
use crate::error::{Error, Result};
use crate::interrupt;
use crate::number::{Real, Scalar};

impl Claim {
    /// What `find` makes of the instance that is furthest from holding, and that instance.
    /// Instances that are not applicable count only if all are.
    pub(super) fn worst(&self, find: impl Fn(&Self) -> Result<Finding>) -> Result<(Finding, Self)> {
        let (mut worst, mut first_skipped): (Option<(Finding, Self)>, _) = (None, None);
        let (mut count, mut skipped, mut all_certified) = (0, 0, true);
        for point in combinations(self.variables()) {
            interrupt::checkpoint()?;
            let instance = self.at(&point);
            let place = point.into_iter().map(|(name, value)| (name.into(), value.clone().into()));
            let finding = Finding { place: Some(place.collect()), ..find(&instance)? };
            count += 1;
            if finding.verdict == Verdict::NotApplicable {
                skipped += 1;
                first_skipped.get_or_insert_with(|| finding.clone());
            } else {
                all_certified &= finding.certified;
            }
            if worst.as_ref().is_none_or(|(worst, _)| strain(&finding) > strain(worst)) {
                worst = Some((finding, instance));
            }
        }
        let (mut finding, instance) =
            worst.ok_or_else(|| Error::Input(format!("a variable of {} has no value", self.id)))?;
        // One violation proves the verdict, but it takes all the values to prove that the claim holds.
        finding.certified &= all_certified || finding.verdict == Verdict::Violated;
        if let Some(first) = first_skipped.filter(|_| skipped < count) {
            let (place, why) = (first.place_in_words().unwrap_or_default(), first.reason.unwrap_or_default());
            let remark = format!("not applicable at {skipped} of {count} values, first at {place}: {why}");
            finding.reason = Some(finding.reason.map_or(remark.clone(), |reason| format!("{reason}; {remark}")));
        }
        Ok((finding, instance))
    }
}

/// The larger, the further from holding: by verdict, by slack, and where the sides have no ratio by their difference.
fn strain(finding: &Finding) -> (u8, Option<Real>, Option<Real>) {
    let rank = match finding.verdict {
        Verdict::NotApplicable => 0,
        Verdict::Holds => 1,
        Verdict::Undecided => 2,
        Verdict::Violated => 3,
    };
    let distance = finding.measured.as_ref().zip(finding.bound.as_ref()).map(|(left, right)| (left - right).abs());
    let excess = distance.map(|distance| if finding.verdict == Verdict::Violated { distance } else { -distance });
    (rank, finding.slack.clone().map(|slack| -slack), excess)
}
