//! Distributions, generators and tests, on plain numbers.
