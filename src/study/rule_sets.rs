//! The rule sets that `playtest` compares, and the evaluation that plays each of them.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::learning::learn;
use crate::engine::Options;
use crate::error::Error;
use crate::eval::Net;
use crate::rules::Variant;

const PAPER_RULE_SETS: [&str; 4] = ["continental", "hill=28", "hill=23,28", "promotion-rows=2"];
const DEFAULT_LEARNING_TIME: Duration = Duration::from_secs(300);

/// Whether a parameter is a house rule other than the two in the paper.
fn is_other_house_rule(name: &str) -> bool {
    Variant::HOUSE_RULES.contains(&name) && !["hill", "promotion-rows"].contains(&name)
}

/// The game to which the parameters with these names apply if the user names none. The paper's
/// house rules apply to its game, and all others to `normal`.
pub fn default_variant<'a>(mut parameters: impl Iterator<Item = &'a str>) -> Variant {
    if parameters.any(is_other_house_rule) { Variant::NORMAL } else { Variant::CONTINENTAL }
}

/// The rule sets to compare if the user lists none. Plain `continental` gives those of the paper,
/// and a game with house rules is compared with the same game without them.
pub fn default_rule_sets(variant: Variant) -> Vec<Variant> {
    if variant == Variant::CONTINENTAL {
        PAPER_RULE_SETS.map(|label| Variant::from_label(label).expect("the label is valid")).into()
    } else if variant.house_rules().is_empty() {
        vec![variant]
    } else {
        vec![variant.base(), variant]
    }
}

/// A label without `continental`, which the paper's rule sets all share.
pub fn short_label(label: &str) -> &str {
    label.strip_prefix("continental ").unwrap_or(label)
}

/// A rule set, with the options that play it.
pub struct RuleSet {
    pub(super) options: Options,
    /// Where its evaluation comes from, in words.
    pub(super) evaluation: String,
}

/// How to get a net for rules that have no built-in one.
pub struct Learning<'a> {
    /// How long to train. Zero borrows the net of the nearest game.
    pub time: Option<Duration>,
    /// Where trained nets are kept for later runs.
    pub folder: PathBuf,
    /// Whether to train a net even if the folder has one.
    pub relearn: bool,
    /// Gets the time that has passed and the time in all, while a net is being trained.
    pub report: &'a (dyn Fn(Duration, Duration) + Sync),
}

impl RuleSet {
    /// Chooses the evaluation for `rules`, and trains a net if one is needed. `is_listed` says that
    /// the user has named these rules, so that it is an error if the user's net does not fit them.
    pub fn prepare(
        given: &Options,
        rules: Variant,
        is_listed: bool,
        learning: &Learning,
    ) -> Result<Self> {
        let mut options = Options { variant: rules, ..given.clone() };
        // If the user's net is for the house rules, the plain game beside them uses its built-in net.
        if options.check(rules).is_err() && !is_listed && rules != given.variant {
            options.net = None;
        }
        options.check(rules)?;
        let nearest = rules.nearest_with_net();
        let is_in_paper = rules.base() == Variant::CONTINENTAL
            && !rules.house_rules().iter().any(|(name, _)| is_other_house_rule(name));
        let time = learning.time.unwrap_or(if is_in_paper {
            Duration::ZERO
        } else {
            DEFAULT_LEARNING_TIME
        });
        let evaluation = match (options.rating, &options.net) {
            (Some(rating), _) => rating.to_string(),
            (_, Some(net)) => format!("your net for {}", net.variant().label()),
            _ if nearest == Some(rules) || time.is_zero() => nearest
                .map_or("basic".into(), |nearest| {
                    format!("the built-in net of {}", nearest.label())
                }),
            _ => {
                let (net, path) = learning.load_or_train(&options, time)?;
                options.net = Some(net);
                format!("the learnt net {}", path.display())
            }
        };
        Ok(Self { options, evaluation })
    }
}

impl Learning<'_> {
    fn load_or_train(&self, options: &Options, time: Duration) -> Result<(Net, PathBuf)> {
        let path = self.folder.join(options.variant.label().replace([' ', '=', ','], "-") + ".net");
        if path.exists() && !self.relearn {
            let net = Net::load(&path)
                .context("the net from an earlier run cannot be read, and --relearn replaces it")?;
            ensure!(
                net.variant() == options.variant,
                "{} is for {}",
                path.display(),
                net.variant().label()
            );
            return Ok((net, path));
        }
        std::fs::create_dir_all(&self.folder)
            .map_err(|error| Error::io("create", &self.folder, error))?;
        Ok((learn(options, time, &path, &|passed| (self.report)(passed, time))?, path))
    }
}
