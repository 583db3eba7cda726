//! The command as a user meets it: what it writes, and what it refuses.

mod amd;
mod refusals;
mod results;
mod sandbox;
