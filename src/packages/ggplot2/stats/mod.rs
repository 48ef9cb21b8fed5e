//! Statistics: each turns a panel's rows into the rows that a geom draws.

mod bins;
mod densities;
pub mod extensions;
mod penalised;
mod quantiles;
mod regression_quantiles;
mod smooth;
mod surfaces;

crate::builtin_modules! {
    files {
        mod summaries;
    }
}

use super::built_layer::Orientation::{self, Across, Along, Fixed, OneVariable};
use super::scales::Scale;
use super::table::Table;
use crate::eval::conditions::Handler;
use crate::eval::{Call, component};
use crate::packages::scales::settings::Settings;
use crate::value::{Jump, Result, Vector};
use crate::{args, error};

/// What a statistic has besides its rows. In a flipped layer, x and y are exchanged for it.
pub struct Job<'a, 'call> {
    pub call: &'a mut Call<'call>,
    pub params: &'a Settings,
    pub scales: [Option<&'a Scale>; 2],
}

type Compute = fn(&mut Job, &Table) -> Result<Table>;

pub struct Stat {
    pub name: &'static str,
    pub required: &'static str,
    parameters: &'static str,
    /// The aesthetics that it maps to its results, unless the layer maps them.
    pub supplies: &'static [(&'static str, &'static str)],
    /// Titles for axes along which it puts results directly.
    pub titles: &'static [(&'static str, &'static str)],
    pub orientation: Orientation,
    /// Checks the whole layer and settles its parameters. It is told whether x has levels.
    pub prepare: fn(&mut Call, &mut Settings, &Table, bool) -> Result<()>,
    pub compute: Option<Compute>,
}

const IDENTITY: Stat = Stat {
    name: "identity",
    required: "",
    parameters: "",
    supplies: &[],
    titles: &[],
    orientation: Fixed,
    prepare: |_, _, _, _| Ok(()),
    compute: None,
};

const fn stat(
    name: &'static str,
    required: &'static str,
    orientation: Orientation,
    parameters: &'static str,
    compute: Compute,
) -> Stat {
    Stat { name, required, orientation, parameters, compute: Some(compute), ..IDENTITY }
}

const BINNING: &str = "weight binwidth bins center boundary closed pad breaks drop";
const CONTOURS: &str = "z bins binwidth breaks contour contour_var h adjust n";
const SUMMARY: &str =
    "fun.data fun fun.min fun.max fun.args fun.y fun.ymin fun.ymax bins binwidth breaks width";
const QUANTILES: &str = "sample distribution dparams line.p fullrange quantiles";
const COUNT_ON_Y: &[(&str, &str)] = &[("y", "count")];

static STATS: &[Stat] = &[
    IDENTITY,
    stat("align", "x y", Along, "", summaries::align),
    Stat {
        supplies: COUNT_ON_Y,
        prepare: bins::prepare,
        ..stat("bin", "x", OneVariable, BINNING, |job, it| job.by_group(it, bins::histogram))
    },
    Stat {
        supplies: COUNT_ON_Y,
        prepare: |call, params, table, is_discrete| {
            params.fill("pad", true);
            bins::prepare(call, params, table, is_discrete)
        },
        ..stat("padded_bin", "x", OneVariable, BINNING, |job, it| job.by_group(it, bins::histogram))
    },
    Stat {
        supplies: &[("fill", "count")],
        ..stat("bin2d", "x y", Fixed, BINNING, |job, it| job.by_group(it, bins::rectangles))
    },
    Stat {
        supplies: &[("fill", "count")],
        ..stat("binhex", "x y", Fixed, BINNING, |job, it| job.by_group(it, bins::hexagons))
    },
    Stat {
        supplies: COUNT_ON_Y,
        ..stat(
            "bindot",
            "x",
            Fixed,
            "binwidth binaxis method binpositions origin right drop",
            bins::dots,
        )
    },
    Stat {
        prepare: summaries::prepare_boxes,
        ..stat("boxplot", "y", Across, "coef width quantile.type", |job, it| {
            job.by_group(it, summaries::boxplot)
        })
    },
    stat("contour", "x y z", Fixed, CONTOURS, |job, it| surfaces::contours(job, it, false)),
    Stat {
        supplies: &[("fill", "level")],
        ..stat("contour_filled", "x y z", Fixed, CONTOURS, |job, it| {
            surfaces::contours(job, it, true)
        })
    },
    Stat {
        supplies: COUNT_ON_Y,
        prepare: bins::prepare_counts,
        ..stat("count", "x", OneVariable, "weight width", |job, it| job.by_group(it, bins::counts))
    },
    Stat {
        supplies: &[("y", "density")],
        ..stat("density", "x", OneVariable, "weight bw adjust kernel n trim bounds", |job, it| {
            job.by_group(it, densities::curve)
        })
    },
    stat("density_2d", "x y", Fixed, CONTOURS, |job, it| surfaces::density(job, it, false)),
    Stat {
        supplies: &[("fill", "level")],
        ..stat("density_2d_filled", "x y", Fixed, CONTOURS, |job, it| {
            surfaces::density(job, it, true)
        })
    },
    Stat {
        supplies: &[("y", "ecdf")],
        ..stat("ecdf", "x", OneVariable, "weight n pad", |job, it| {
            job.by_group(it, quantiles::cumulative)
        })
    },
    stat("ellipse", "x y", Fixed, "type level segments", |job, it| {
        job.by_group(it, surfaces::ellipse)
    }),
    Stat { prepare: extensions::prepare, ..stat("extension", "", Fixed, "", extensions::compute) },
    Stat {
        titles: &[("x", "x"), ("y", "y")],
        ..stat("function", "", Fixed, "fun xlim n args", |job, it| {
            job.by_group(it, smooth::function)
        })
    },
    Stat {
        supplies: &[("x", "theoretical"), ("y", "sample")],
        ..stat("qq", "sample", Fixed, QUANTILES, |job, it| job.by_group(it, quantiles::points))
    },
    Stat {
        titles: &[("x", "x"), ("y", "y")],
        ..stat("qq_line", "sample", Fixed, QUANTILES, |job, it| job.by_group(it, quantiles::line))
    },
    stat("quantile", "x y", Fixed, "weight quantiles formula method", |job, it| {
        job.by_group(it, regression_quantiles::lines)
    }),
    stat("qq_band", "sample", Fixed, "level", |job, it| job.by_group(it, quantiles::band)),
    Stat {
        prepare: smooth::prepare,
        ..stat(
            "smooth",
            "x y",
            Along,
            "weight method formula se n span fullrange xseq level method.args",
            |job, it| job.by_group(it, smooth::curve),
        )
    },
    Stat { supplies: &[("size", "n")], ..stat("sum", "x y", Fixed, "weight", bins::pairs) },
    Stat {
        prepare: summaries::prepare,
        ..stat("summary", "x y", Along, SUMMARY, |job, it| job.by_group(it, summaries::at_each_x))
    },
    Stat {
        prepare: summaries::prepare,
        ..stat("summary_bin", "x y", Along, SUMMARY, |job, it| job.by_group(it, summaries::in_bins))
    },
    stat("unique", "", Fixed, "", |_, it| it.distinct()),
    stat(
        "ydensity",
        "x y",
        Across,
        "weight bw adjust kernel trim scale drop bounds quantiles draw_quantiles width",
        densities::violins,
    ),
];

impl Stat {
    pub fn named(name: &str) -> Result<&'static Self> {
        let spelled = match name {
            "bin_2d" => "bin2d",
            "density2d" => "density_2d",
            other => other,
        };
        STATS
            .iter()
            .find(|stat| stat.name == spelled)
            .ok_or_else(|| error!("Can't find stat called \"{name}\"."))
    }

    pub fn takes(&self, parameter: &str) -> bool {
        self.name == "extension" || self.parameters.split(' ').any(|name| name == parameter)
    }
}

impl Job<'_, '_> {
    /// Computes for each group. Its result keeps the columns that are constant in the group.
    fn by_group(&mut self, panel: &Table, compute: Compute) -> Result<Table> {
        let results = panel
            .split("group")
            .into_iter()
            .map(|group| Ok(compute(self, &group)?.inheriting(&group)));
        Table::bind(results.collect::<Result<_>>()?)
    }

    /// As in ggplot2, an error in the R code that `work` calls is a warning, and leaves no rows.
    pub fn attempt(
        &mut self,
        what: &str,
        work: &dyn Fn(&mut Job) -> Result<Table>,
    ) -> Result<Table> {
        let position = self.call.session.handlers.len();
        self.call.session.handlers.push(Handler { class: "error".into(), calling: None });
        let outcome = work(self);
        self.call.session.handlers.truncate(position);
        outcome.or_else(|error| {
            let cause: String = component(&error.land(&Jump::Handler(position))?, "message")?;
            self.call.warn(format!("{what}: {cause}")).map(|()| Table::default())
        })
    }

    /// The range of the scale of x (direction 0) or y (1).
    fn extent(&mut self, direction: usize) -> Result<[f64; 2]> {
        self.scales[direction].map_or(Ok([0.0, 1.0]), |scale| scale.extent(self.call))
    }

    fn is_discrete(&self, direction: usize) -> bool {
        self.scales[direction].is_some_and(Scale::is_discrete)
    }

    /// A parameter that says how many points to compute.
    fn count(&self, name: &str, usual: usize) -> Result<usize> {
        match self.params.read(name)?.unwrap_or(usual) {
            count @ 1..=1_000_000 => Ok(count),
            _ => Err(error!("`{name}` must be a whole number from 1 to 1,000,000.")),
        }
    }

    fn quantiles(&mut self, sample: &Vector<f64>, shares: &[f64]) -> Result<Vector<f64>> {
        let kind = self.params.number("quantile.type").unwrap_or(7.0);
        self.call
            .invoke(
                "quantile",
                args![sample.clone(), shares.to_vec(), "names" => false, "type" => kind],
            )?
            .into_vector()
    }
}

fn weights(table: &Table) -> Vector<f64> {
    if table.has("weight") { table.numbers("weight") } else { vec![1.0; table.rows()].into() }
}

fn divided(numbers: &[f64], by: f64) -> crate::value::Value {
    numbers.iter().map(|x| x / by).collect()
}

/// Numbers as shares of the largest.
fn normalised(numbers: &[f64]) -> crate::value::Value {
    divided(numbers, numbers.iter().fold(0.0, |most, x| x.abs().max(most)))
}

fn message(call: &mut Call, text: &str) -> Result<()> {
    call.invoke("message", args![text]).map(drop)
}
