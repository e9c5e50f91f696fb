//! Turns a syntax fault into its one safe patch, or a refusal.
