//! Scales, the display list, and the devices that draw it.

pub mod display;
