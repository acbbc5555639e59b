//! The jobs of `benchmark_interfaces.py`, through the Rust library: `benchmark_jobs JOB INPUT`.

use std::error::Error;
use std::fs::{File, read_to_string};

use damengine::analysis::Analyst;
use damengine::pdn::Reader;
use damengine::tablebase::Tablebase;
use damengine::{Game, Limits, Options, Searcher, Variant};

const NODES: u64 = 20_000;

fn main() -> Result<(), Box<dyn Error>> {
    let [_, job, input] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("give a job and its input".into());
    };
    Tablebase::cache_built_in_for_user();
    let (start, mut options) = (Game::new(Variant::NORMAL), Options::default());
    let records = || File::open(input).map(|file| Reader::new(file, None, None));
    options.tt_size = 20;
    let analyst = Analyst::new(&options, Limits::new().nodes(NODES));
    match job.as_str() {
        "perft" => println!("{}", start.perft(input.parse()?)?),
        "search" => {
            let answer =
                Searcher::new(options)?.search(&start, Limits::new().nodes(input.parse()?))?;
            println!("{}", answer.info.score);
        }
        "read" => records()?.try_for_each(|record| record.map(drop))?,
        "rewrite" => {
            for record in records()? {
                println!("{}", record?.to_pdn(None)?);
            }
        }
        "review" => {
            for record in records()? {
                analyst.review(&record?)?;
            }
        }
        "solve" => {
            for fen in read_to_string(input)?.lines() {
                analyst.solve(&Game::from_fen(Variant::NORMAL, fen)?)?;
            }
        }
        _ => return Err(format!("there is no job {job}").into()),
    }
    Ok(())
}
