//! The e-graph engine of relane.
