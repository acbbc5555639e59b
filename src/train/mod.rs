//! Makes a net: [`SelfPlay`] has the engine play games against itself, and [`Trainer`] fits weights
//! to them. Both run on the threads of rayon's pool, and can resume after being interrupted.
//!
//! ```
//! use damengine::train::{SelfPlay, Trainer, games_files, read_games};
//! use damengine::{Net, Options, Variant};
//!
//! let (folder, mut options) = (tempfile::tempdir()?, Options::default());
//! (options.variant, options.tt_size) = (Variant::ENGLISH, 12);
//! let self_play = SelfPlay::new(&options, folder.path(), 4, 20);
//! assert_eq!(self_play.run(&|_games| {})?.games, self_play.own_games());
//! let files = games_files(&[folder.path().into()])?;
//! assert_eq!(read_games(&files[0])?.len(), 4);
//!
//! let (mut trainer, out) = (Trainer::default(), folder.path().join("my.net"));
//! trainer.epochs = 1;
//! let samples = trainer.read(&files, &|_files| {})?;
//! trainer.fit(&samples, &out, &|_samples| {}, &mut |epoch| assert!(epoch.training_error < 1.0))?;
//! assert_eq!((Net::load(&out)?.variant(), samples.games), (samples.variant, 4));
//! assert!(samples.positions() > 4);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod branches;
mod checkpoint;
mod fit;
mod games;
mod gradient;
mod model;
mod opening;
mod optimiser;
mod sample;
mod samples;
mod selfplay;

pub use fit::{Epoch, Trainer};
pub use games::{ScoredGame, games_files, read_games, read_scored_games};
pub use samples::Samples;
pub use selfplay::{Played, SelfPlay};
