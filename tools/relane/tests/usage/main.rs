//! The command as a user meets it: what it writes, and what it refuses.

mod refusals;
mod results;
mod sandbox;
