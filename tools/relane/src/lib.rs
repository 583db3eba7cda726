//! Translates GPU machine code through declarative rules.
