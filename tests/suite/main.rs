//! Tests of the program and the library from the outside, in one binary so that they link once.

#![cfg(feature = "cli")]

mod analysis;
mod bad_input;
mod book;
mod coaching;
mod command_line;
mod compact_tables;
mod dxp;
mod endgames;
mod experiments;
mod fastchess;
mod house_rules;
mod hub;
mod interleavings;
mod kept_data;
mod library;
mod manual;
#[cfg(unix)]
mod misbehaving_engines;
mod misreads;
mod openings;
mod pdn;
mod play;
mod problems;
mod referee;
mod reference_data;
mod rule_traps;
#[cfg(unix)]
mod scripts;
mod skill;
mod support;
mod tactics;
mod training;
mod variants;
mod verdicts;
