//! The `coord_` functions.

use crate::eval::{Builtin, Call};
use crate::packages::scales::settings::Settings;
use crate::value::{Result, Value};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "coord_cartesian(xlim = NULL, ylim = NULL, expand = TRUE, default = FALSE, clip = \"on\", \
         reverse = \"none\", ratio = NULL)",
        |call| declare(call, "CoordCartesian"),
    )
    .help("Zooms in without dropping data.")
    .example("ggplot(cars, aes(speed, dist)) + geom_point() + coord_cartesian(xlim = c(10, 20))"),
    Builtin::new("coord_flip(xlim = NULL, ylim = NULL, expand = TRUE, clip = \"on\")", |call| {
        declare(call, "CoordFlip")
    })
    .help("Puts x up the page and y across it.")
    .example("ggplot(chickwts, aes(feed, weight)) + geom_boxplot() + coord_flip()"),
    Builtin::new(
        "coord_fixed(ratio = 1, xlim = NULL, ylim = NULL, expand = TRUE, clip = \"on\")",
        |call| declare(call, "CoordFixed"),
    )
    .help("Makes a unit of y a fixed multiple of a unit of x on the page.")
    .example("ggplot(cars, aes(speed, dist)) + geom_point() + coord_fixed(0.2)"),
    Builtin::new(
        "coord_equal(ratio = 1, xlim = NULL, ylim = NULL, expand = TRUE, clip = \"on\")",
        |call| declare(call, "CoordFixed"),
    )
    .help("The same as coord_fixed.")
    .example("ggplot(cars, aes(speed, dist)) + geom_point() + coord_equal()"),
    Builtin::new("coord_polar(theta = \"x\", start = 0, direction = 1, clip = \"on\")", |call| {
        declare(call, "CoordPolar")
    })
    .help("Takes one of x and y as an angle, as in a pie chart.")
    .example("ggplot(mtcars, aes(\"\", fill = factor(cyl))) + geom_bar() + coord_polar(\"y\")"),
    Builtin::new(
        "coord_transform(x = \"identity\", y = \"identity\", xlim = NULL, ylim = NULL, \
         clip = \"on\", expand = TRUE)",
        |call| declare(call, "CoordTransform"),
    )
    .help("Transforms the axes after statistics are computed.")
    .example("ggplot(cars, aes(speed, dist)) + geom_point() + coord_transform(y = \"log10\")"),
    Builtin::new(
        "coord_trans(x = \"identity\", y = \"identity\", xlim = NULL, ylim = NULL, \
         clip = \"on\", expand = TRUE)",
        |call| declare(call, "CoordTransform"),
    )
    .help("The older name of coord_transform.")
    .example("ggplot(cars, aes(speed, dist)) + geom_point() + coord_trans(y = \"sqrt\")"),
];

fn declare(call: &mut Call, class: &str) -> Result<Value> {
    Ok(Settings::with_defaults(call)?.into_object(&[class, "Coord", "gg"]))
}
