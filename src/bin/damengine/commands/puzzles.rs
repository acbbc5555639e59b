//! `damengine puzzles`.

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::{Result, anyhow};
use damengine::pdn::{Ply, Record};
use damengine::{Color, Game, Limits, Notation, Position};
use rayon::prelude::*;
use serde_json::json;

use super::options::{Effort, Presets, every_core, on_threads, with_usual_tables};
use crate::input::{Decoding, FileSummary, check_output};
use crate::output::{print, print_json, progress, warn};
use damengine::analysis::analyst::{Analyst, Line};
use damengine::analysis::review::players::player_name;
use damengine::analysis::wording::men;
use damengine::files::appender::Appender;

const NODES: u64 = 500_000;
const TT_SIZE: u32 = 20;
/// A first look at every position has this many nodes, and passes those with half the chance on.
const SCREENING_NODES: u64 = 30_000;
/// The chances of a win that the solution needs, and that no other move may have.
const WINS: f64 = 0.85;
const DOES_NOT_WIN: f64 = 0.35;
/// A win that takes no longer is shown to its end.
const SHORT_WIN: u32 = 21;

/// Find the positions of games in which one move alone wins
#[derive(clap::Args)]
#[command(
    after_help = "Unless a limit is named, each search of a likely position gets 500,000 nodes."
)]
pub(super) struct Puzzles {
    /// PDN files of games; - is the standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Save the puzzles here [default: print them]
    #[arg(long, value_name = "OUT")]
    pdn: Option<PathBuf>,
    /// Replace that file if it exists
    #[arg(long, requires = "pdn")]
    overwrite: bool,
    /// Only positions in which a player is to move who has this in their name
    #[arg(long, value_name = "TEXT")]
    player: Option<String>,
    /// Only those in which the win was missed
    #[arg(long)]
    missed: bool,
    #[command(flatten)]
    decoding: Decoding,
    #[command(flatten)]
    effort: Effort,
    /// Print one JSON object for each puzzle, one a line
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    presets: Presets,
}

impl Puzzles {
    pub(super) fn run(self) -> Result<()> {
        let mut options = with_usual_tables();
        (options.threads, options.tt_size) = (every_core(), TT_SIZE);
        let options = self.presets.applied_to(options)?;
        self.pdn.iter().try_for_each(|path| check_output(path, &self.files, self.overwrite))?;
        let analyst =
            Analyst::new(&options, self.effort.limits().unwrap_or(Limits::new().nodes(NODES)));
        let variant = self.presets.names_rules().then_some(options.variant);
        let (mut out, mut seen, mut summaries, mut found) = (None, HashSet::new(), Vec::new(), 0);
        for file in &self.files {
            let bar = progress("Searching", file.metadata().map_or(0, |metadata| metadata.len()));
            let mut summary = FileSummary::new(file);
            for game in self.decoding.games(file, variant) {
                let Some(record) = summary.take(game) else { break };
                if let (None, Some(path)) = (&out, &self.pdn) {
                    out = Some(Appender::create(path, self.overwrite)?);
                }
                bar.set_position(record.offset());
                for (ply, line) in
                    on_threads(options.threads, || self.in_game(&record, &analyst, &mut seen))?
                {
                    found += 1;
                    bar.suspend(|| self.write(&record, &ply, &line, found, &mut out))?;
                }
            }
            drop(bar);
            if summary.games == 0 && summary.line().is_some() {
                summary.take(Err(anyhow!("{} has no games", file.display())));
            }
            summary.warn_of_guesses();
            summaries.push(summary);
        }
        out.iter_mut().try_for_each(Appender::begin)?;
        let games: u64 = summaries.iter().map(|summary| summary.games).sum();
        match (&self.pdn, self.json) {
            (Some(path), false) if games > 0 => {
                print(format_args!("{}: {found} puzzles from {games} games", path.display()))?
            }
            (None, false) if found == 0 && games > 0 => {
                warn(format_args!("{games} games hold no puzzle"))
            }
            _ => {}
        }
        FileSummary::verdict(&summaries)
    }

    /// `seen` has the positions of earlier puzzles and of their solutions, which make no new ones.
    fn in_game(
        &self,
        record: &Record,
        analyst: &Analyst,
        seen: &mut HashSet<Position>,
    ) -> Result<Vec<(Ply, Line)>> {
        let is_wanted = |side| {
            let name = player_name(record, side).to_lowercase();
            self.player.as_ref().is_none_or(|wanted| name.contains(&wanted.to_lowercase()))
        };
        let mut plies = record.plies();
        plies.retain(|ply| is_wanted(ply.before.turn()) && !seen.contains(ply.before.position()));
        let look = |ply: &Ply| only_win(&ply.before.restarted(), analyst);
        let lines: Vec<_> = plies.par_iter().with_max_len(1).map(look).collect::<Result<_>>()?;
        let mut puzzles = Vec::new();
        for (ply, line) in plies.into_iter().zip(lines).filter_map(|(ply, line)| Some((ply, line?)))
        {
            let (is_new, mut game) = (seen.insert(*ply.before.position()), ply.before.clone());
            for &played in &line.moves {
                game.play(played)?;
                seen.insert(*game.position());
            }
            if is_new && !(self.missed && ply.played == line.moves[0]) {
                puzzles.push((ply, line));
            }
        }
        Ok(puzzles)
    }

    fn write(
        &self,
        source: &Record,
        ply: &Ply,
        line: &Line,
        number: u64,
        out: &mut Option<Appender>,
    ) -> Result<()> {
        let (start, notation) = (ply.before.restarted(), Notation::printed(ply.before.variant()));
        let (played, is_missed) =
            (notation.write_path(&start, ply.played), ply.played != line.moves[0]);
        let names = [Color::White, Color::Black].map(|side| player_name(source, side));
        let solved = line.moves.iter().fold(start.clone(), |game, &next| game.after(next));
        let mut record = Record::new(&format!("Puzzle {number}"), names, &solved);
        for (tag, own) in [("Site", "Site"), ("Date", "Date"), ("Event", "SourceEvent")] {
            source.tag(tag).into_iter().for_each(|value| record.set_tag(own, value));
        }
        record.set_tag("FEN", start.fen());
        record.set_tag("Played", format_args!("{} {played}", ply.number));
        record.set_winner(Some(start.turn()));
        out.iter_mut().try_for_each(|file| file.append_record(&record))?;
        if self.json {
            let moves = notation.write_line(&start, &line.moves);
            print_json(json!({
                "fen": start.fen(),
                "variant": start.variant().name(),
                "moves": moves,
                "score": men(line.score),
                "white": source.player(Color::White),
                "black": source.player(Color::Black),
                "played": played,
                "missed": is_missed,
            }))?;
        } else if out.is_none() {
            print(record.to_pdn(None).unwrap_or_default().trim_end().to_owned() + "\n")?;
        }
        Ok(())
    }
}

/// The solution, if one of several moves wins and the others do not.
fn only_win(game: &Game, analyst: &Analyst) -> Result<Option<Line>> {
    let wins = |line: &Line| line.chances(game).win;
    if game.legal_moves().len() < 2 || game.position().is_mid_turn() {
        return Ok(None);
    }
    let is_likely = analyst.with(|searcher, limits| {
        searcher.options.multi_pv = 2;
        let lines = searcher.search(game, limits.nodes(SCREENING_NODES))?.lines;
        Ok(wins(&lines[0].clone().into()) >= WINS / 2.0 && wins(&lines[1].clone().into()) < WINS)
    })?;
    let Some(best) =
        is_likely.then(|| analyst.best_line(game)).transpose()?.filter(|best| wins(best) >= WINS)
    else {
        return Ok(None);
    };
    if analyst
        .best_other(game, &best.moves[..1])?
        .is_some_and(|second| wins(&second) > DOES_NOT_WIN)
    {
        return Ok(None);
    }
    let is_short = best.score.plies_to_end().is_some_and(|plies| plies <= SHORT_WIN);
    let mut moves = best.calm_part(if is_short { usize::MAX } else { 3 }).to_vec();
    // The solver has the last word, unless the game ends.
    let mut end = moves.iter().fold(game.clone(), |game, &next| game.after(next));
    while end.outcome().is_none() && end.turn() == game.turn() && moves.len() > 1 {
        end.undo();
        moves.pop();
    }
    Ok(Some(Line { moves, ..best }))
}
