//! The interpreter of relane.
