//! The built-in dialects, rules and host profiles of relane.
