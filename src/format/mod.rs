//! Files in, files and plots out.

pub mod plot;
