//! The spec language of relane: its compiler and its evaluator.
