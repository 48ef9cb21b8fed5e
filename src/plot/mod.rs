//! Scales, the display list, and the devices that draw it.
//!
//! A [`canvas::Canvas`] places shapes on a [`display::Page`], and each file of [`devices`] turns
//! pages into bytes.

pub mod canvas;
pub mod colour;
pub mod contour;
pub mod devices;
pub mod display;
pub mod font;
pub mod geometry;
pub mod lab;
pub mod label;
pub mod pretty;
pub mod scale;
mod symbols;
